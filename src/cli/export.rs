//! `export`

use std::path::PathBuf;

use super::Passed;
use super::context::{Context, say};
use crate::editor::svg::{self, Look};
use crate::save;

/// Draws a tree as a picture
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tickwright export starter --out starter.svg")]
pub struct Args {
    /// The tree's name or path
    pub tree: String,
    /// What to write
    #[arg(long, value_enum, default_value_t = Format::Svg)]
    format: Format,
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

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Svg,
}

pub fn run(args: &Args, context: &Context) -> anyhow::Result<Passed> {
    let (_, path, document) = context.document(&args.tree)?;
    let text = match args.format {
        Format::Svg => {
            svg::draw(&path, &document, Look { top_down: args.top_down, dark: args.dark })
        }
    };
    match &args.out {
        Some(file) => save::write(file, &text)?,
        None => say(text.trim_end())?,
    }
    Ok(true)
}
