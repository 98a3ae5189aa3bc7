//! Has cargo embed the starter project, the templates and the manual again whenever one of their files changes.

fn main() {
    for folder in ["trees", "scripts", "data", "templates", "docs", "assets/fallback"] {
        println!("cargo::rerun-if-changed={folder}");
    }
}
