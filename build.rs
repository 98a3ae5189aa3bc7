//! Has cargo embed the starter project and the templates again whenever one of their files changes.

fn main() {
    for folder in ["trees", "scripts", "data", "templates"] {
        println!("cargo::rerun-if-changed={folder}");
    }
}
