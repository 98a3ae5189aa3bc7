//! The forms in which a tree leaves the project, for the File menu and the command line alike.

use std::path::Path;

use tickwright_runtime::{Document, Sources};

use super::diagrams;
use super::svg::{self, Look};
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

impl Format {
    /// Going by a file's extension.
    pub fn of(file: &Path) -> Option<Self> {
        Some(match file.extension()?.to_ascii_lowercase().to_str()? {
            "svg" => Self::Svg,
            "xml" => Self::Btcpp,
            "dot" | "gv" => Self::Dot,
            "mmd" | "mermaid" => Self::Mermaid,
            _ => return None,
        })
    }

    /// The text, and what has no equivalent in it.
    pub fn write(
        self,
        path: &str,
        document: &Document,
        sources: &Sources,
        look: Look,
    ) -> (String, Vec<String>) {
        match self {
            Self::Svg => (svg::draw(path, document, look), Vec::new()),
            Self::Btcpp => exchange::to_btcpp(path, sources, &project::arena(sources).manifest()),
            Self::Dot => (diagrams::graphviz(path, document, look.top_down), Vec::new()),
            Self::Mermaid => (diagrams::mermaid(document, look.top_down), Vec::new()),
        }
    }
}
