//! Runs git.

use std::path::{Path, PathBuf};
use std::process::Command;

/// A folder in which git is run. An error is what git said.
#[derive(Clone)]
pub struct Repository {
    top: PathBuf,
    is_submodule: bool,
}

impl Repository {
    pub fn at(folder: &Path) -> Self {
        Self { top: folder.to_owned(), is_submodule: false }
    }

    pub fn submodule(folder: &Path) -> Self {
        Self { top: folder.to_owned(), is_submodule: true }
    }

    pub fn git(&self, arguments: &[&str]) -> Result<Vec<u8>, String> {
        let mut command = Command::new("git");
        // Otherwise a console would open for it, since the editor has none. The number is `CREATE_NO_WINDOW`.
        #[cfg(windows)]
        std::os::windows::process::CommandExt::creation_flags(&mut command, 0x0800_0000);
        // A hook is given these for its own folder. With no working tree named too, git would take ours for the top.
        if self.is_submodule || std::env::var_os("GIT_WORK_TREE").is_none() {
            for name in ["GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE"] {
                command.env_remove(name);
            }
        }
        let output = command.arg("-C").arg(&self.top).args(arguments).output();
        let output = output.map_err(|error| format!("git cannot be run: {error}"))?;
        if output.status.success() {
            Ok(output.stdout)
        } else {
            Err(String::from_utf8_lossy(&output.stderr).trim().to_owned())
        }
    }

    pub fn line(&self, arguments: &[&str]) -> Result<String, String> {
        Ok(String::from_utf8_lossy(&self.git(arguments)?).trim_end_matches(['\r', '\n']).to_owned())
    }
}

/// Gives a file as git has it under a name such as `HEAD`, or `:1` for the ancestor in a merge. Links are followed.
pub fn version_of(file: &Path, name: &str) -> Result<Vec<u8>, String> {
    let file = file.canonicalize().map_err(|_| "it has not been saved yet".to_owned())?;
    let repository = Repository::at(file.parent().unwrap_or(&file));
    repository.git(&["rev-parse", "--git-dir"]).map_err(|why| {
        if why.starts_with("git cannot be run") {
            why
        } else {
            "it is in no git repository".to_owned()
        }
    })?;
    let wanted = format!("{name}:./{}", file.file_name().unwrap_or_default().to_string_lossy());
    repository
        .git(&["cat-file", "blob", &wanted])
        .map_err(|_| "it has not been committed yet".to_owned())
}
