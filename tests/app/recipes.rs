//! The trees of docs/recipes.md, which are kept and tested as the project in examples/recipes.

use std::fs;
use std::path::{Path, PathBuf};

use crate::cli::tickwright;
use crate::docs::blocks;

/// The recipes' trees, in the order of the page.
const RECIPES: [&str; 5] =
    ["patrol_and_chase", "interrupt_and_resume", "pick_a_target", "squad_alert", "boss_phases"];

fn project() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/recipes")
}

/// Runs a command in the recipes' project, checks that it succeeds, and returns its standard output.
#[track_caller]
fn run(arguments: &str) -> String {
    let output = tickwright(&project(), arguments);
    let out = String::from_utf8(output.stdout).unwrap();
    let err = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success(), "{arguments}\n{out}\n{err}");
    out
}

#[test]
fn the_recipes_check_with_no_warning() {
    let report = run("check");
    let expected = format!("Checked {} trees: 0 errors, 0 warnings.", RECIPES.len());
    assert!(report.contains(&expected), "{report}");
}

#[test]
fn every_recipe_has_scenarios_and_they_pass() {
    let report = run("test");
    for recipe in RECIPES {
        assert!(report.contains(&format!("{recipe}/")), "{recipe} has no scenario:\n{report}");
    }
}

#[test]
fn the_page_shows_each_tree_as_its_file_has_it() {
    let mut shown = blocks("ron");
    shown.retain(|(page, _)| page.ends_with("recipes.md"));
    assert_eq!(shown.len(), RECIPES.len());
    for ((_, block), recipe) in shown.iter().zip(RECIPES) {
        let file = fs::read_to_string(project().join(format!("trees/{recipe}.ron"))).unwrap();
        assert_eq!(block.trim(), file.trim(), "{recipe}");
    }
}
