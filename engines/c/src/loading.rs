//! Opens, reloads and closes runtimes, and reads their logs.

use std::ffi::c_char;

use tickwright_runtime::{FileKind, LogKind, Project, Runtime, Sources, Watcher};

use crate::boundary::{In, Out, Result, Text, guarded};
use crate::handles::Handle;
use crate::host::{APIS, Instance, RUNTIMES, UserData, with_runtime};
use crate::values::lend_text;

const MOST_LINES: usize = 1000;
const LOG_RELOAD: i32 = 3;

#[repr(C)]
struct File {
    path: Text,
    bytes: In<u8>,
    size: usize,
}

#[repr(C)]
struct CProject {
    folder: Text,
    files: In<File>,
    file_count: usize,
}

#[repr(C)]
struct Options {
    project: CProject,
    game: UserData,
    threads: u32,
    watches: u8,
}

impl CProject {
    fn read(&self) -> Result<Sources> {
        let folder = self.folder.optional("folder")?;
        let mut sources = folder.map_or(Ok(Sources::new()), Sources::read)?;
        // SAFETY: the count came with it.
        for file in unsafe { self.files.slice(self.file_count, "files") }? {
            let path = file.path.get("path")?;
            // SAFETY: the size came with it.
            let bytes = unsafe { file.bytes.slice(file.size, "bytes") }?;
            if !path.ends_with(".pack") {
                sources.try_insert(path, bytes)?;
                continue;
            }
            let packed = Sources::from_pack(path, bytes)?;
            for (path, text) in FileKind::ALL.iter().flat_map(|&kind| packed.files(kind)) {
                sources.insert(path, text.map_err(Clone::clone)?);
            }
        }
        Ok(sources)
    }
}

impl Instance {
    fn reload(&mut self, sources: &Sources) -> Result<String> {
        let project = Project::compile(sources, self.api.manifest());
        Ok(self.runtime.reload(&project, &mut self.host)?.to_string())
    }

    /// Reloads its folder, if that is watched and has changed.
    pub fn follow_folder(&mut self) {
        let Some(change) = self.watcher.as_ref().and_then(Watcher::poll) else { return };
        let note = match change.map_err(Into::into).and_then(|sources| self.reload(&sources)) {
            Ok(report) => format!("reloaded: {report}"),
            Err(why) => format!("the last good version plays on: {why}"),
        };
        self.gather_log();
        self.log.push_back((LOG_RELOAD, note));
    }

    /// Takes over the runtime's log, which can only be taken whole.
    fn gather_log(&mut self) {
        let number = |kind| {
            [LogKind::Print, LogKind::Refusal].iter().take_while(|&&other| other != kind).count()
                as i32
        };
        self.log.extend(self.runtime.drain_log().map(|line| (number(line.kind), line.text)));
        self.log.drain(..self.log.len().saturating_sub(MOST_LINES));
    }
}

#[unsafe(no_mangle)]
extern "C" fn tw_open(api: Handle, options: In<Options>, out: Out<Handle>) -> bool {
    guarded(|| {
        let options = options.get("options")?;
        let api = APIS.with(api, |api| Ok(api.clone()))?;
        let mut watcher = None;
        if options.watches != 0 {
            let folder = options
                .project
                .folder
                .optional("folder")?
                .filter(|_| options.project.file_count == 0);
            watcher = Some(
                Watcher::start(
                    folder.ok_or(
                        "only a project that is a folder, with no other files, can be watched",
                    )?,
                    || {},
                )?
                .0,
            );
        }
        let project = Project::compile(&options.project.read()?, api.manifest());
        let runtime = Runtime::with_threads(&api, &project, options.threads.max(1) as usize)?;
        out.put(
            RUNTIMES.insert(Instance { watcher, ..Instance::new(api, runtime, options.game) })?,
        );
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn tw_close(runtime: Handle) -> bool {
    guarded(|| RUNTIMES.remove(runtime, Instance::check_own))
}

#[unsafe(no_mangle)]
extern "C" fn tw_reload(runtime: Handle, project: In<CProject>) -> bool {
    guarded(|| {
        with_runtime(runtime, |instance| {
            instance.reload(&project.get("project")?.read()?).map(drop)
        })
    })
}

#[unsafe(no_mangle)]
extern "C" fn tw_update(runtime: Handle) -> bool {
    guarded(|| {
        with_runtime(runtime, |instance| {
            instance.follow_folder();
            if let Some(link) = &mut instance.link {
                link.exchange(&mut instance.runtime, &mut instance.host);
            }
            Ok(())
        })
    })
}

#[unsafe(no_mangle)]
extern "C" fn tw_next_log(
    runtime: Handle,
    out_kind: Out<i32>,
    out_text: Out<*const c_char>,
) -> bool {
    guarded(|| {
        let line = with_runtime(runtime, |instance| {
            instance.gather_log();
            Ok(instance.log.pop_front())
        })?;
        out_kind.put(line.as_ref().map_or(0, |(kind, _)| *kind));
        out_text.put(lend_text(line.as_ref().map(|(_, text)| text.as_str())));
        Ok(())
    })
}
