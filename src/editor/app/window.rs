//! Opens the native window, or says plainly why it cannot.

use std::path::PathBuf;

use crate::editor::App;
use crate::editor::prefs::APP_ID;
use crate::editor::ui::{Extensions, allow_system_dialogs};

#[cfg(target_os = "linux")]
const LIBRARIES: &str = "On Debian or Ubuntu: sudo apt install libx11-6 libx11-xcb1 libxcursor1 libxi6 libxkbcommon-x11-0 libgl1";
#[cfg(not(target_os = "linux"))]
const LIBRARIES: &str = "Updating the graphics driver may help.";

/// Returns when the window is closed. The error is a message with its cure.
pub fn open_window(
    extensions: Extensions,
    project: Option<PathBuf>,
    file: Option<String>,
) -> Result<(), String> {
    #[cfg(target_os = "linux")]
    check_desktop()?;
    #[cfg(windows)]
    close_own_console();
    let viewport = egui::ViewportBuilder::default()
        .with_app_id(APP_ID)
        .with_inner_size([1440.0, 860.0])
        .with_min_inner_size([900.0, 560.0]);
    let options = eframe::NativeOptions { viewport, ..Default::default() };
    let opened = eframe::run_native(
        "Tickwright",
        options,
        Box::new(|creation| {
            allow_system_dialogs(&creation.egui_ctx);
            Ok(Box::new(App::with_extensions(extensions, creation, project, file)))
        }),
    );
    // The libraries' own messages hold paths of their source code, and no cure.
    opened.map_err(|error| match error {
        eframe::Error::Winit(_) | eframe::Error::WinitEventLoop(_) => {
            format!("cannot open a window: the display does not answer, or a system library is missing.\n{LIBRARIES}")
        }
        _ => format!("cannot open a window: OpenGL is not available.\n{LIBRARIES}"),
    })
}

/// One program is both the command line and the editor, so Windows gives it a console when it is started by a
/// double-click. That one is closed. A terminal that it was started from is shared with the shell, and is kept.
#[cfg(windows)]
#[allow(unsafe_code)]
fn close_own_console() {
    use windows_sys::Win32::System::Console::{FreeConsole, GetConsoleProcessList};

    let mut processes = [0; 2];
    // SAFETY: the list has room for as many as it is said to.
    unsafe {
        if GetConsoleProcessList(processes.as_mut_ptr(), 2) == 1 {
            FreeConsole();
        }
    }
}

/// Catches what winit would otherwise panic on.
#[cfg(target_os = "linux")]
fn check_desktop() -> Result<(), String> {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    let on_wayland = is_set("WAYLAND_DISPLAY") || is_set("WAYLAND_SOCKET");
    if !on_wayland && !is_set("DISPLAY") {
        return Err("cannot open a window: there is no display.\nRun it from a desktop session, or over SSH with `ssh -X`.".to_owned());
    }
    if xkbcommon_dl::xkbcommon_option().is_none()
        || (!on_wayland && xkbcommon_dl::x11::xkbcommon_x11_option().is_none())
    {
        return Err(format!(
            "cannot open a window: the keyboard library libxkbcommon-x11 is missing.\n{LIBRARIES}"
        ));
    }
    Ok(())
}
