//! A project as it was at a git revision. The working tree is not touched.

use std::path::Path;
use std::process::Command;

use tickwright_runtime::{FileKind, Sources};

fn git(folder: &Path, arguments: &[&str]) -> Result<Vec<u8>, String> {
    let output = Command::new("git")
        .arg("-C")
        .arg(folder)
        .args(arguments)
        .output()
        .map_err(|error| format!("git cannot be run: {error}"))?;
    if output.status.success() {
        Ok(output.stdout)
    } else {
        Err(String::from_utf8_lossy(&output.stderr).trim().to_owned())
    }
}

pub fn sources_at(folder: &Path, revision: &str) -> Result<Sources, String> {
    let commit = git(
        folder,
        &[
            "rev-parse",
            "--verify",
            "--quiet",
            "--end-of-options",
            &format!("{revision}^{{commit}}"),
        ],
    )
    .map_err(|why| match why {
        _ if why.is_empty() => format!("git has no revision `{revision}` here"),
        _ => format!(
            "the revision `{revision}` cannot be read: {}",
            why.trim_start_matches("fatal: ")
        ),
    })?;
    let listing = git(
        folder,
        &[
            "ls-tree",
            "-r",
            "-z",
            String::from_utf8_lossy(&commit).trim(),
            "--",
            "trees",
            "scripts",
            "data",
        ],
    )?;
    let mut sources = Sources::new();
    for entry in String::from_utf8_lossy(&listing).split('\0') {
        let Some((about, path)) =
            entry.split_once('\t').filter(|(_, path)| FileKind::of(path).is_some())
        else {
            continue;
        };
        match about.split(' ').collect::<Vec<_>>()[..] {
            ["120000", ..] => {
                return Err(format!(
                    "{path} was a link at `{revision}`; check that revision out, and compare with its folder"
                ));
            }
            [_, "blob", id] => sources.insert(path, git(folder, &["cat-file", "blob", id])?),
            _ => {}
        }
    }
    if sources.files(FileKind::Tree).next().is_none() {
        return Err(format!(
            "this project had no trees at `{revision}`; have they been committed?"
        ));
    }
    Ok(sources)
}
