//! Saved games, and the flight recorder.

use std::ffi::c_char;

use tickwright_runtime::Keep;

use crate::agents::{Agent, with_agent};
use crate::boundary::{Out, Text, duration, guarded};
use crate::handles::Handle;
use crate::host::{Instance, with_runtime};
use crate::values::lend_text;

#[unsafe(no_mangle)]
extern "C" fn tw_save(runtime: Handle, out: Out<*const c_char>) -> bool {
    guarded(|| {
        let saved = with_runtime(runtime, |instance| Ok(instance.runtime.save_all()))?;
        out.put(lend_text(Some(&serde_json::to_string(&saved)?)));
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn tw_restore(runtime: Handle, saved: Text) -> bool {
    guarded(|| {
        let saved = serde_json::from_str(saved.get("saved")?)
            .map_err(|why| format!("this save cannot be read: {why}"))?;
        with_runtime(runtime, |instance| {
            instance.runtime.restore_all(&saved)?;
            instance.find_agents();
            Ok(())
        })
    })
}

#[unsafe(no_mangle)]
extern "C" fn tw_record(runtime: Handle, seconds: f64, bytes: usize, only_chosen: bool) -> bool {
    let record = |instance: &mut Instance| {
        let keep = Keep::last(duration(seconds)?).within_bytes(bytes);
        if seconds == 0.0 {
            instance.runtime.stop_recording();
        } else {
            instance.runtime.start_recording(if only_chosen { keep.only_chosen() } else { keep });
        }
        Ok(())
    };
    guarded(|| with_runtime(runtime, record))
}

#[unsafe(no_mangle)]
extern "C" fn tw_set_recorded(agent: Agent, is_recorded: bool) -> bool {
    with_agent(agent, |instance, id| Ok(instance.runtime.set_recorded(id, is_recorded)?))
}

#[unsafe(no_mangle)]
extern "C" fn tw_write_recording(
    runtime: Handle,
    folder: Text,
    name: Text,
    only_after_fault: bool,
    out: Out<*const c_char>,
) -> bool {
    guarded(|| {
        let folder = folder.get("folder")?;
        let name = name.get("name")?;
        let recording = with_runtime(runtime, |Instance { runtime, .. }| {
            if only_after_fault {
                return Ok(runtime.recording_after_fault());
            }
            Ok(Some(
                runtime.recording().ok_or("nothing is being recorded; call `tw_record` first")?,
            ))
        })?;
        let written = recording.map(|recording| recording.save_in(folder, name)).transpose();
        let path = written.map_err(|why| format!("cannot write a recording in {folder}: {why}"))?;
        out.put(lend_text(path.as_ref().map(|path| path.to_string_lossy()).as_deref()));
        Ok(())
    })
}
