//! Opens the editor, which is what `tickwright` does when it is given no command.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use clap::CommandFactory;

use super::context::{WrongCall, current_project, not_a_project, program_name};
use super::{Cli, Passed};
use crate::disk::{self, recordings, replays};
use crate::lab::study;
use crate::{editor, project};

pub fn run(
    extensions: editor::Extensions,
    open: Option<PathBuf>,
    named: Option<PathBuf>,
) -> Result<Passed> {
    let (folder, file) = match open.or(named.clone()) {
        Some(file) if study::is_study(&file) => {
            study::Study::read(&file)?;
            (None, Some(file.display().to_string()))
        }
        Some(file) if disk::can_be_watched(&file) => {
            if recordings::is_recording(&file) {
                recordings::read(&file)?;
            } else {
                replays::read(replays::follow(&file).0)?;
            }
            let file = std::path::absolute(file)?;
            let near = file
                .ancestors()
                .map(Path::to_owned)
                .find(|folder| project::is_project(folder))
                .or_else(current_project);
            let no_project = || {
                WrongCall("a replay or a recording opens in a project, and this one lies in none; name any with --project".to_owned())
            };
            (Some(named.or(near).ok_or_else(no_project)?), Some(file.display().to_string()))
        }
        None => (current_project(), None),
        Some(folder)
            if folder.is_dir()
                && let Some(project) = project::around(&folder) =>
        {
            (Some(project), None)
        }
        Some(path) => project::locate(&path)
            .map(|(folder, file)| (Some(folder), Some(file)))
            .ok_or_else(|| unopenable(&path))?,
    };
    editor::open_window(extensions, folder, file).map_err(|cause| {
        let program = program_name();
        anyhow!(
            "{cause}\n\nThese commands need no window:\n  \
             {program} simulate starter random   plays 1,000 games\n  \
             {program} play starter greedy       tells one game\n  \
             {program} check                     checks a project\n  \
             {program} --help                    lists the rest"
        )
    })?;
    Ok(true)
}

fn unopenable(path: &Path) -> WrongCall {
    let cli = Cli::command();
    let commands: Vec<_> = cli.get_subcommands().map(clap::Command::get_name).collect();
    match tickwright_runtime::suggest(&path.to_string_lossy(), commands) {
        _ if path.is_file() => WrongCall(format!(
            "{} is not under the trees, scripts or worlds folder of a project",
            path.display()
        )),
        Some(hint) if !path.exists() && path.components().count() == 1 => {
            WrongCall(format!("`{}` is neither a folder nor a command; {hint}", path.display()))
        }
        _ => not_a_project(path),
    }
}
