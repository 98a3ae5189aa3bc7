//! The watcher, on a real disk.

use std::fs;
use std::path::Path;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use tickwright_runtime::{Sources, Watcher};

struct Watching {
    watcher: Watcher,
    woken: Receiver<()>,
}

impl Watching {
    fn start(folder: &Path) -> (Self, Sources) {
        let (wake, woken) = channel();
        let (watcher, first) = Watcher::start(folder, move || wake.send(()).unwrap_or(())).unwrap();
        (Self { watcher, woken }, first)
    }

    /// The limit is only there to end a failing test.
    #[track_caller]
    fn until(&self, done: impl Fn(std::io::Result<Sources>) -> bool) {
        while !self.watcher.poll().is_some_and(&done) {
            self.woken.recv_timeout(Duration::from_secs(60)).unwrap();
        }
    }

    #[track_caller]
    fn sees(&self, text: &str) {
        self.until(|read| read.is_ok_and(|sources| sources.get("scripts/a.lua") == Some(Ok(text))));
    }
}

#[test]
fn it_follows_every_way_of_saving() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    let (watching, first) = Watching::start(folder.path());
    assert_eq!(first, Sources::new());
    fs::create_dir(path("scripts")).unwrap();
    fs::write(path("scripts/a.lua"), "-- new").unwrap();
    watching.sees("-- new");
    for text in ["-- renamed once", "-- renamed twice"] {
        fs::write(path("scripts/a.tmp"), text).unwrap();
        fs::rename(path("scripts/a.tmp"), path("scripts/a.lua")).unwrap();
        watching.sees(text);
    }
    fs::write(path("scripts/a.lua"), "-- in place").unwrap();
    watching.sees("-- in place");
}

#[test]
fn it_survives_a_subfolder_being_removed_and_made_again() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    fs::create_dir(path("scripts")).unwrap();
    fs::write(path("scripts/a.lua"), "-- first").unwrap();
    let (watching, _) = Watching::start(folder.path());

    fs::remove_dir_all(path("scripts")).unwrap();
    fs::create_dir(path("scripts")).unwrap();
    for text in ["-- checked out", "-- in place"] {
        fs::write(path("scripts/a.lua"), text).unwrap();
        watching.sees(text);
    }
}

#[cfg(unix)]
#[test]
fn it_follows_a_chain_of_links_to_a_file_elsewhere() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    for name in ["project/scripts", "shared", "vendor"] {
        fs::create_dir_all(path(name)).unwrap();
    }
    fs::write(path("vendor/a.lua"), "-- first").unwrap();
    std::os::unix::fs::symlink("../vendor/a.lua", path("shared/a.lua")).unwrap();
    std::os::unix::fs::symlink("../../shared/a.lua", path("project/scripts/a.lua")).unwrap();
    let (watching, _) = Watching::start(&path("project"));

    fs::write(path("vendor/a.lua"), "-- in place").unwrap();
    watching.sees("-- in place");
    fs::write(path("vendor/a.tmp"), "-- renamed").unwrap();
    fs::rename(path("vendor/a.tmp"), path("vendor/a.lua")).unwrap();
    watching.sees("-- renamed");
    fs::remove_file(path("shared/a.lua")).unwrap();
    fs::write(path("shared/a.lua"), "-- no longer a link").unwrap();
    watching.sees("-- no longer a link");
}

#[test]
fn it_survives_its_folder_being_removed_and_made_again() {
    let folder = tempfile::tempdir().unwrap();
    let project = folder.path().join("project");
    fs::create_dir_all(project.join("scripts")).unwrap();
    let (watching, _) = Watching::start(&project);

    fs::remove_dir_all(&project).unwrap();
    watching.until(|read| read.is_err());
    fs::create_dir_all(project.join("scripts")).unwrap();
    for text in ["-- cloned again", "-- and edited"] {
        fs::write(project.join("scripts/a.lua"), text).unwrap();
        watching.sees(text);
    }
}
