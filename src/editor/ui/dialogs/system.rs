//! The system's own dialog for choosing a folder or a file. It is waited for on another thread, so the window goes on.

use std::path::{Path, PathBuf};
use std::pin::Pin;
use std::sync::mpsc::{Receiver, channel};

use crate::editor::action::{Purpose, Wants};

const ALLOWED: &str = "system dialogs";

/// Lets dialogs open the system's own file chooser. Only the real window calls this, so no test opens one.
pub fn allow_system_dialogs(context: &egui::Context) {
    context.data_mut(|data| data.insert_temp(egui::Id::unique(ALLOWED), true));
}

pub struct SystemDialog(Receiver<Option<PathBuf>>);

impl SystemDialog {
    /// Whether the system is sure to have a dialog. On Linux it comes with a desktop and may be missing, which looks
    /// like Cancel.
    pub const IS_CERTAIN: bool = cfg!(any(windows, target_os = "macos"));

    pub fn is_likely(context: &egui::Context) -> bool {
        let is_allowed =
            context.data(|data| data.get_temp(egui::Id::unique(ALLOWED)).unwrap_or(false));
        is_allowed && (Self::IS_CERTAIN || std::env::var_os("XDG_CURRENT_DESKTOP").is_some())
    }

    pub fn open(context: &egui::Context, purpose: Purpose, start: &Path) -> Self {
        let dialog = rfd::AsyncFileDialog::new().set_title(purpose.title).set_directory(start);
        let choice: Pin<Box<dyn Future<Output = _> + Send>> = match purpose.wants {
            Wants::File(extensions) => {
                Box::pin(dialog.add_filter(extensions.join(", "), extensions).pick_file())
            }
            _ => Box::pin(dialog.pick_folder()),
        };
        let (sender, receiver) = channel();
        let context = context.clone();
        std::thread::spawn(move || {
            sender.send(pollster::block_on(choice).map(PathBuf::from)).ok();
            context.request_repaint();
        });
        Self(receiver)
    }

    /// Gives `None` while the dialog is open, and then what was chosen, if anything.
    pub fn poll(&self) -> Option<Option<PathBuf>> {
        self.0.try_recv().ok()
    }
}
