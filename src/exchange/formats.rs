//! Knows the files of other behaviour-tree tools that we do not read, so as to refuse them by name.

use std::path::Path;

/// How many bytes of a file are looked at.
const LOOKED_AT: usize = 4096;

/// Each format, with texts that are all near the top of such a file.
const MARKS: &[(&str, &[&str])] = &[
    ("a Godot resource, as LimboAI saves its trees", &["[gd_resource"]),
    ("a Godot scene, as Beehave saves its trees", &["[gd_scene"]),
    ("a Unity asset", &["%YAML", "unity3d.com"]),
    ("text copied from Unreal's editor", &["Begin Object", "Class=/Script/"]),
    ("a behaviac tree", &["<behavior ", "agenttype="]),
    ("a behaviac tree", &["<Behavior ", "Behaviac."]),
    ("a behaviac tree", &["\"behavior\"", "\"agenttype\""]),
    ("a NodeCanvas graph", &["NodeCanvas."]),
    ("a Behavior Designer tree", &["BehaviorDesigner."]),
    ("a py_trees tree", &["import py_trees"]),
];

/// Each format, with what such a file begins with.
const BEGINNINGS: &[(&str, &[u8])] = &[
    ("an Unreal asset", b"\xC1\x83\x2A\x9E"),
    ("a binary Godot resource", b"RSRC"),
    ("a binary Godot resource", b"RSCC"),
    ("a Groot2 log", b"BTCPP4-FileLogger"),
    ("a ZIP archive", b"PK\x03\x04"),
    ("a Mistreevous tree", b"root {"),
    ("a Panda BT script", b"tree(\""),
    ("a Panda BT script", b"tree \""),
    ("a gdx-ai tree", b"root\n"),
    ("a gdx-ai tree", b"root\r"),
];

/// Each format, with the extension that tells it when nothing in the file does.
const EXTENSIONS: &[(&str, &str)] = &[
    ("RON, like a tree of ours, which you can copy into `trees/`", "ron"),
    ("a gdx-ai tree", "tree"),
    ("a Mistreevous tree", "mdsl"),
    ("YAML", "yaml"),
    ("YAML", "yml"),
];

/// Names the format of a file that could not be imported, if it is a known one.
pub fn name_of(file: &Path) -> Option<&'static str> {
    let bytes = crate::disk::first_bytes(file, LOOKED_AT).ok()?;
    let top = String::from_utf8_lossy(&bytes);
    let extension = file.extension().unwrap_or_default();
    let begun = BEGINNINGS.iter().find(|(_, start)| bytes.starts_with(start));
    let marked = MARKS.iter().find(|(_, marks)| marks.iter().all(|mark| top.contains(mark)));
    let named = EXTENSIONS.iter().find(|(_, known)| extension.eq_ignore_ascii_case(known));
    begun.map(|found| found.0).or(marked.map(|found| found.0)).or(named.map(|found| found.0))
}
