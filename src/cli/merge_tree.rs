//! `tickwright merge-tree` merges two versions of a tree, node by node.

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, anyhow};
use tickwright_runtime::merge::{Base, Picks, Side, merge};
use tickwright_runtime::{Diagnostic, Document, MAX_FILE_BYTES, decode};

use super::Passed;
use super::batches::quoted_for_posix;
use super::context::{WrongCall, current_project, not_a_project, remark, report, say};
use crate::disk::git::Repository;
use crate::disk::{first_bytes, save};
use crate::project;
use crate::text::conflicts;
use crate::text::words::{clipped, count};

/// The line of a project's `.gitattributes` that has git use the driver.
const ATTRIBUTE: &str = "trees/**/*.ron merge=tickwright";

/// Merges two versions of a tree, node by node, and writes the result over OURS
///
/// Exits with 0 if they merge, and with 1 if they conflict. OURS then holds both sides between git's markers, and the editor can open it.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  tickwright merge-tree --install\n  tickwright merge-tree base.ron ours.ron theirs.ron"
)]
pub struct Args {
    /// The version that both began as, our version, and their version
    #[arg(value_names = ["BASE", "OURS", "THEIRS"], num_args = 3, required_unless_present = "install")]
    files: Vec<PathBuf>,
    /// Have git merge this project's trees with this command. Each clone needs it once
    #[arg(long, conflicts_with_all = ["files", "for_git"])]
    install: bool,
    /// Act as git's driver for the tree at this path: name it in messages, and merge it by lines if a version does not parse
    #[arg(long, value_name = "PATH", allow_hyphen_values = true)]
    for_git: Option<String>,
}

pub fn run(args: &Args, project: Option<PathBuf>) -> Result<Passed> {
    let [base, ours, theirs] = &args.files[..] else { return install(project) };
    let name = args.for_git.clone().unwrap_or_else(|| ours.display().to_string());
    let read = |file: &Path, whose: &str| {
        let bytes = first_bytes(file, MAX_FILE_BYTES + 1)
            .map_err(|error| WrongCall(format!("cannot read {}: {error}", file.display())))?;
        let own_name = args.for_git.as_ref().map(|path| format!("{path} ({whose})"));
        anyhow::Ok(Version { name: own_name.unwrap_or_else(|| file.display().to_string()), bytes })
    };
    let versions = [read(base, "base")?, read(ours, "ours")?, read(theirs, "theirs")?];
    match merge_versions(&versions, &name) {
        Ok((text, is_clean)) => {
            if let Some(text) = text {
                save::write(ours, &text)?;
            }
            Ok(is_clean)
        }
        Err(unreadable) if args.for_git.is_some() => {
            remark!(
                "note: {name} is merged by lines, since {}: {}",
                unreadable.file(),
                unreadable.message()
            );
            merge_by_lines([base, ours, theirs])
        }
        Err(unreadable) => {
            report(&unreadable);
            Err(WrongCall(format!("nothing was merged, and {name} is as it was")).into())
        }
    }
}

struct Version {
    name: String,
    bytes: Vec<u8>,
}

impl Version {
    fn document(&self) -> Result<Document, Diagnostic> {
        Document::parse(&self.name, &decode(&self.name, &self.bytes)?)
    }

    /// Git gives an empty base for a file that both sides have added, and one with markers if it could not merge two bases.
    fn ancestor(&self) -> Result<Option<Document>, Diagnostic> {
        let text = decode(&self.name, &self.bytes)?;
        let is_none = text.trim().is_empty() || conflicts::split(&text).is_some();
        if is_none { Ok(None) } else { self.document().map(Some) }
    }
}

/// Gives the new text of OURS, unless that stays as it is, and whether there was no conflict.
fn merge_versions(
    [base, ours, theirs]: &[Version; 3],
    name: &str,
) -> Result<(Option<String>, Passed), Diagnostic> {
    let ancestor = base.ancestor()?;
    let our_tree = ours.document()?;
    let their_tree = theirs.document()?;
    let base = ancestor.as_ref().map_or(Base::Unknown, Base::Ancestor);
    let [with_ours, with_theirs] =
        Side::BOTH.map(|side| merge(base, &our_tree, &their_tree, &Picks::all(side)));
    let found = &with_ours.conflicts;
    for conflict in found {
        let [in_ours, in_theirs] = conflict.sides.each_ref().map(|side| clipped(side, 200));
        remark!(
            "conflict in {name}: {}\n  ours:   {in_ours}\n  theirs: {in_theirs}",
            conflict.about
        );
    }
    if !found.is_empty() {
        let conflicts = count(found.len(), "conflict");
        remark!("{name} has {conflicts}, and holds both sides. Open it in the editor to pick.");
    }
    // A side that needs no change keeps its own layout.
    let text = if found.is_empty() && with_ours.document == our_tree {
        return Ok((None, true));
    } else if found.is_empty() && with_ours.document == their_tree {
        decode(&theirs.name, &theirs.bytes)?
    } else {
        let sides = [&with_ours, &with_theirs].map(|merged| merged.document.to_ron());
        conflicts::join([&sides[0], &sides[1]], ["ours", "theirs"])
    };
    Ok((Some(text), found.is_empty()))
}

/// Does what git would have done without a driver, so that their side is not missing from the file.
fn merge_by_lines([base, ours, theirs]: [&Path; 3]) -> Result<Passed> {
    let mut git = std::process::Command::new("git");
    git.args(["merge-file", "-L", "ours", "-L", "base", "-L", "theirs", "--"])
        .args([ours, base, theirs]);
    Ok(git.status().context("git cannot be run")?.success())
}

fn install(project: Option<PathBuf>) -> Result<Passed> {
    let folder = project.or_else(current_project).unwrap_or_else(|| ".".into());
    if !project::is_project(&folder) {
        return Err(not_a_project(&folder).into());
    }
    let repository = Repository::at(&folder);
    repository.git(&["rev-parse", "--git-dir"]).map_err(|why| {
        anyhow!("{} is in no git repository that can be used: {why}", folder.display())
    })?;
    // Git runs a driver with `sh` on every system, and takes `%` for the start of a placeholder.
    let program = std::env::current_exe()?.to_string_lossy().replace('%', "%%");
    let program = if cfg!(windows) { program.replace('\\', "/") } else { program };
    let driver = format!("{} merge-tree %O %A %B --for-git %P", quoted_for_posix(&program));
    for (setting, value) in [("name", "Tickwright's merge of trees, by node"), ("driver", &driver)]
    {
        repository
            .git(&["config", "--local", &format!("merge.tickwright.{setting}"), value])
            .map_err(|why| anyhow!("git's settings cannot be changed: {why}"))?;
    }
    let file = folder.join(".gitattributes");
    let is_new =
        add_attribute(&file).with_context(|| format!("cannot add to {}", file.display()))?;
    say("Git now merges this project's trees by node, in this clone.")?;
    if is_new {
        say("Commit .gitattributes, and have each of your team run this command once.")?;
    }
    Ok(true)
}

/// Adds the attribute to a file, and says whether it was missing.
fn add_attribute(file: &Path) -> Result<bool> {
    let text = if file.exists() { std::fs::read_to_string(file)? } else { String::new() };
    if text.lines().any(|line| line.split_whitespace().eq(ATTRIBUTE.split_whitespace())) {
        return Ok(false);
    }
    let lines: String = text.lines().chain([ATTRIBUTE]).map(|line| format!("{line}\n")).collect();
    save::write(file, &lines)?;
    Ok(true)
}
