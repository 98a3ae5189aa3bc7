//! `tickwright export` writes a tree as a picture, a diagram or XML.

use std::path::PathBuf;

use super::Passed;
use super::context::{Context, WrongCall, remark, say};
use crate::editor::export::svg::Look;
use crate::editor::export::{self, Format};

/// Writes a tree as a picture, a diagram, or BehaviorTree.CPP's XML
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  tickwright export starter --out starter.svg\n  tickwright export starter --format mermaid"
)]
pub struct Args {
    /// The tree's name or path
    pub tree: String,
    /// What to write [default: by the extension of --out, else svg]
    #[arg(long, value_enum)]
    format: Option<Format>,
    /// Where to write it [default: standard output]
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Put the root at the top, not at the left
    #[arg(long)]
    top_down: bool,
    /// Use the dark theme
    #[arg(long)]
    dark: bool,
}

pub fn run(args: &Args, context: &Context) -> anyhow::Result<Passed> {
    let (sources, path, document) = context.document(&args.tree)?;
    let named = args
        .out
        .as_deref()
        .filter(|file| file.extension().is_some())
        .map_or(Some(Format::Svg), Format::of);
    let format = args.format.or(named).ok_or(WrongCall(
        "end the file's name in .svg, .xml, .dot or .mmd, or give --format".to_owned(),
    ))?;
    let (text, warnings) = format.write(
        &path,
        &document,
        &context.worlds,
        &sources,
        Look { top_down: args.top_down, dark: args.dark },
    );
    for warning in &warnings {
        remark!("warning: {warning}");
    }
    match &args.out {
        Some(file) => export::save(file, &text)?,
        None => say(text.trim_end())?,
    }
    Ok(true)
}
