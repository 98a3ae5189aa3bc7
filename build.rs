//! Has cargo embed the starter project again whenever one of its files changes.

fn main() {
    for folder in ["trees", "scripts", "data"] {
        println!("cargo::rerun-if-changed={folder}");
    }
}
