//! The forms in which a tree leaves the project, for the File menu and the command line alike.

mod diagrams;
pub mod svg;

use std::path::Path;

use tickwright_arena::Worlds;
use tickwright_runtime::{Document, Sources};

use self::svg::Look;
use crate::disk::save;
use crate::{exchange, project};

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Format {
    /// A picture
    Svg,
    /// BehaviorTree.CPP 4's XML, with subtrees and the node model
    #[value(alias = "xml")]
    Btcpp,
    /// Graphviz
    #[value(alias = "graphviz")]
    Dot,
    /// A Mermaid flowchart
    Mermaid,
}

/// Writes an export. It replaces an earlier one, in any of the formats, and no other file.
pub fn save(file: &Path, text: &str) -> anyhow::Result<()> {
    // Release 0.1.0 put no mark in its XML, so its export is known only while the tree is unchanged.
    let unmarked = text.replacen(&format!("  {}\n", exchange::EXPORT_MARK), "", 1);
    if save::replaced_start(file, unmarked.len() as u64 + 1)?
        .is_some_and(|old| old != unmarked.as_bytes())
    {
        save::check_replaceable(file, "an export", is_export)?;
    }
    save::write(file, text)
}

/// Tells an export by its opening lines. XML needs a mark, since ours opens just as the files that people write and
/// import do.
fn is_export(start: &str) -> bool {
    let mut lines = start.lines();
    let [first, second, third] = [(); 3].map(|()| lines.next().unwrap_or_default());
    let is_svg = first.starts_with("<svg ")
        && first.ends_with(r#" font-family="sans-serif">"#)
        && second.starts_with("<title>");
    let is_btcpp = third == format!("  {}", exchange::EXPORT_MARK);
    let is_dot =
        first.starts_with("digraph ") && third == r#"  node [shape=box, fontname="sans-serif"];"#;
    let is_mermaid = first.starts_with("flowchart ")
        && (second.is_empty() && third.is_empty() || second.starts_with("  n0"));
    is_svg || is_btcpp || is_dot || is_mermaid
}

impl Format {
    /// Gives the format that a file's extension stands for.
    pub fn of(file: &Path) -> Option<Self> {
        Some(match file.extension()?.to_ascii_lowercase().to_str()? {
            "svg" => Self::Svg,
            "xml" => Self::Btcpp,
            "dot" | "gv" => Self::Dot,
            "mmd" | "mermaid" => Self::Mermaid,
            _ => return None,
        })
    }

    /// Gives the exported text, and what in the tree has no equivalent in this format.
    pub fn write(
        self,
        path: &str,
        document: &Document,
        worlds: &Worlds,
        sources: &Sources,
        look: Look,
    ) -> (String, Vec<String>) {
        match self {
            Self::Svg => (svg::draw(path, document, look), Vec::new()),
            Self::Btcpp => {
                let arena = project::arena(worlds, sources);
                let errors = tickwright_arena::check(&arena).diagnostics;
                exchange::to_btcpp(path, sources, &arena.manifest(), &errors)
            }
            Self::Dot => (diagrams::graphviz(path, document, look.top_down), Vec::new()),
            Self::Mermaid => (diagrams::mermaid(document, look.top_down), Vec::new()),
        }
    }
}
