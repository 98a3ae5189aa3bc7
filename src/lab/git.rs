//! A project as it was at a git revision. The working tree is not touched.
//!
//! Links and submodules are followed as a checkout of that revision would follow them. Where git does not know what
//! one held, and it holds project files now, there is no old version to compare with, and that is an error.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;

use tickwright_runtime::{FileKind, Sources};

use crate::disk::git::Repository;
use crate::disk::walk;

pub fn sources_at(project: &Path, revision: &str) -> Result<Sources, String> {
    let unreadable = |why: String| match why {
        _ if why.is_empty() => format!("git has no revision `{revision}` here"),
        _ => format!(
            "the revision `{revision}` cannot be read: {}",
            why.trim_start_matches("fatal: ")
        ),
    };
    let here = Repository::at(project);
    let commit = format!("{revision}^{{commit}}");
    let commit = here
        .line(&["rev-parse", "--verify", "--quiet", "--end-of-options", &commit])
        .map_err(unreadable)?;
    let top = PathBuf::from(here.line(&["rev-parse", "--show-toplevel"])?);
    let prefix = here.line(&["rev-parse", "--show-prefix"])?;
    let root = Folder::open(Repository::at(&top), &commit, top)?;

    let mut reader = Reader { project, revision, sources: Sources::new(), open: Vec::new() };
    for top in ["trees", "scripts", "data", "worlds"] {
        reader.add(top, follow(vec![root.clone()], &Path::new(&prefix).join(top), &mut 0))?;
    }
    if reader.sources.files(FileKind::Tree).next().is_none() {
        return Err(format!(
            "this project had no trees at `{revision}`; have they been committed?"
        ));
    }
    Ok(reader.sources)
}

/// A folder as it was at the revision.
#[derive(Clone)]
struct Folder {
    repository: Repository,
    /// Where it is in the working tree, with no link in the way.
    on_disk: PathBuf,
    entries: Rc<BTreeMap<String, Entry>>,
}

struct Entry {
    mode: String,
    id: String,
}

impl Folder {
    fn open(repository: Repository, id: &str, on_disk: PathBuf) -> Result<Self, String> {
        let listing = repository.git(&["ls-tree", "-z", "--full-tree", id])?;
        let mut entries = BTreeMap::new();
        for line in String::from_utf8_lossy(&listing).split('\0') {
            if let Some((about, name)) = line.split_once('\t')
                && let [mode, _, id] = about.split(' ').collect::<Vec<_>>()[..]
            {
                entries.insert(name.to_owned(), Entry { mode: mode.to_owned(), id: id.to_owned() });
            }
        }
        Ok(Self { repository, on_disk, entries: Rc::new(entries) })
    }
}

/// What a path led to.
enum Found {
    Nothing,
    File {
        repository: Repository,
        id: String,
    },
    /// The folders from the top of the repository down to it.
    Folder(Vec<Folder>),
}

/// Follows a path from the last of some folders. `links` counts those followed so far. An error says what is not known.
fn follow(mut folders: Vec<Folder>, path: &Path, links: &mut usize) -> Result<Found, String> {
    const MOST_LINKS: usize = 40;
    let mut steps = path.components();
    while let (Some(step), Some(folder)) = (steps.next(), folders.last().cloned()) {
        let name = match step {
            Component::CurDir => continue,
            Component::ParentDir if folders.len() > 1 => {
                folders.pop();
                continue;
            }
            Component::Normal(name) => name.to_string_lossy(),
            _ => return Err("it links to a place outside the repository".to_owned()),
        };
        let Some(Entry { mode, id }) = folder.entries.get(&*name) else {
            return if *links == 0 {
                Ok(Found::Nothing)
            } else {
                Err("it links to a place that was not committed".to_owned())
            };
        };
        let on_disk = folder.on_disk.join(&*name);
        match mode.as_str() {
            "040000" => folders.push(Folder::open(folder.repository.clone(), id, on_disk)?),
            "160000" => {
                let submodule = Repository::submodule(&on_disk);
                let missing = |_| {
                    "it is in a submodule whose commit is not here; try `git submodule update`"
                        .to_owned()
                };
                folders.push(Folder::open(submodule, id, on_disk).map_err(missing)?);
            }
            "120000" if *links < MOST_LINKS => {
                *links += 1;
                let target = PathBuf::from(folder.repository.line(&["cat-file", "blob", id])?);
                let within = target.strip_prefix(&folders[0].on_disk).map(Path::to_owned);
                if within.is_ok() {
                    folders.truncate(1);
                }
                return follow(folders, &within.unwrap_or(target).join(steps.as_path()), links);
            }
            "120000" => return Err("its links go round in a circle".to_owned()),
            _ if steps.next().is_some() => return Ok(Found::Nothing),
            _ => return Ok(Found::File { repository: folder.repository.clone(), id: id.clone() }),
        }
    }
    Ok(Found::Folder(folders))
}

struct Reader<'a> {
    project: &'a Path,
    revision: &'a str,
    sources: Sources,
    /// The folders being read, so that a link back to one of them is not followed for ever.
    open: Vec<PathBuf>,
}

impl Reader<'_> {
    /// Adds what was found at a path within the project, and all under it.
    fn add(&mut self, path: &str, found: Result<Found, String>) -> Result<(), String> {
        match found {
            Ok(Found::File { repository, id }) if FileKind::of(path).is_some() => {
                self.sources.insert(path, repository.git(&["cat-file", "blob", &id])?);
            }
            Ok(Found::Folder(folders)) => {
                let Some(folder) =
                    folders.last().filter(|folder| !self.open.contains(&folder.on_disk))
                else {
                    return Ok(());
                };
                self.open.push(folder.on_disk.clone());
                for name in folder.entries.keys() {
                    self.add(
                        &format!("{path}/{name}"),
                        follow(folders.clone(), Path::new(name), &mut 0),
                    )?;
                }
                self.open.pop();
            }
            Err(why) if self.holds_files_now(path) => {
                return Err(format!(
                    "git does not know what {path} held at `{}`: {why}. Compare with a copy of the old project instead",
                    self.revision
                ));
            }
            Ok(Found::Nothing | Found::File { .. }) | Err(_) => {}
        }
        Ok(())
    }

    fn holds_files_now(&self, path: &str) -> bool {
        let files = walk::files_in(&self.project.join(path)).unwrap_or_default();
        let mut within = files.iter().filter_map(|file| file.strip_prefix(self.project).ok());
        within.any(|file| FileKind::of(&file.to_string_lossy().replace('\\', "/")).is_some())
    }
}
