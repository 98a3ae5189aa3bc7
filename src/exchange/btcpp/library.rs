//! The trees and node models of a file, and of all that it includes.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use anyhow::{Result, ensure};
use tickwright_runtime::Literal;

use super::xml::{self, Element};
use crate::exchange::draft::{Draft, MOST_PORTS};
use crate::exchange::input::Input;
use crate::exchange::leaves::{Port, Type};
use crate::exchange::nodes::inferred;

const DEEPEST_INCLUDE: usize = 32;
/// A file that gives no version is of version 3, unless it has any of these.
const SINCE_4: [&str; 9] = [
    "SequenceWithMemory",
    "Script",
    "ScriptCondition",
    "_autoremap",
    "_while",
    "_skipIf",
    "_successIf",
    "_failureIf",
    "success_count",
];

#[derive(Default)]
pub struct Library {
    /// Each `<BehaviorTree>`, with whether it is of version 3. The main one is first.
    pub trees: Vec<(Element, bool)>,
    pub models: BTreeMap<String, Model>,
    read: BTreeSet<PathBuf>,
}

pub struct Model {
    /// `Action`, `Condition`, `Control`, `Decorator` or `SubTree`.
    pub category: String,
    pub doc: String,
    pub ports: BTreeMap<String, Port>,
}

impl Library {
    pub fn of(input: &Input, draft: &mut Draft) -> Result<Self> {
        let mut library = Self::default();
        library.add(&[input], None, draft)?;
        Ok(library)
    }

    /// Adds the last file of a chain of includes.
    fn add(
        &mut self,
        chain: &[&Input],
        includer_is_3: Option<bool>,
        draft: &mut Draft,
    ) -> Result<()> {
        let Some(input) = chain.last() else { return Ok(()) };
        let root = xml::parse(input, draft)?;
        ensure!(
            root.tag == "root",
            root.place.error(format!(
                "this is not a BehaviorTree.CPP file: it begins with <{}>, not <root>",
                root.tag
            ))
        );
        let is_new = |element: &Element| {
            SINCE_4.iter().any(|name| element.tag == *name || element.get(name).is_some())
        };
        let is_3 = match root.get("BTCPP_format").map(str::trim) {
            None => includer_is_3.unwrap_or(true) && !root.descendants().any(is_new),
            Some("3") => true,
            Some("4") => false,
            Some(other) => {
                return Err(root.place.error(format!(
                    "this file has BTCPP_format {other}, and only 3 and 4 are read"
                )));
            }
        };
        let main = root.get("main_tree_to_execute").map(str::to_owned);
        let first = self.trees.len();
        let mut includes = Vec::new();
        for child in root.children {
            match child.tag.as_str() {
                "BehaviorTree" => self.trees.push((child, is_3)),
                "TreeNodesModel" => {
                    child.children.iter().try_for_each(|model| self.add_model(model, draft))?
                }
                "include" => includes.push(child),
                other => draft.warn(
                    &child.place,
                    format!("<{other}> is no tree, model or include, and is left out"),
                ),
            }
        }
        if let Some((tree, _)) = self.trees.get_mut(first) {
            tree.comments.splice(..0, root.comments);
        }
        includes.iter().try_for_each(|include| self.include(include, chain, is_3, draft))?;
        if let Some(main) = main.filter(|_| chain.len() == 1) {
            match self.trees.iter().position(|(tree, _)| tree.get("ID") == Some(&main)) {
                Some(place) => self.trees[..=place].rotate_right(1),
                None => draft.warn(&root.place, format!("the main tree, `{main}`, is not there")),
            }
        }
        Ok(())
    }

    fn include(
        &mut self,
        include: &Element,
        chain: &[&Input],
        is_3: bool,
        draft: &mut Draft,
    ) -> Result<()> {
        let written = include.get("path").unwrap_or_default();
        let place = &include.place;
        let found = chain
            .last()
            .and_then(|input| input.folder().join(written.replace('\\', "/")).canonicalize().ok());
        let Some(path) = found.filter(|path| path.is_file()) else {
            let package =
                include.get("ros_pkg").map(|package| format!(" of the ROS package `{package}`"));
            draft.warn(
                place,
                format!(
                    "the include `{written}`{} is missing, so its trees are too",
                    package.unwrap_or_default()
                ),
            );
            return Ok(());
        };
        if let Some(start) = chain.iter().position(|input| input.path == path) {
            let ring: Vec<_> =
                chain[start..].iter().chain([&chain[start]]).map(|input| &*input.name).collect();
            return Err(place
                .error(format!("these files include each other in a cycle: {}", ring.join(", "))));
        }
        ensure!(
            chain.len() < DEEPEST_INCLUDE,
            place.error(format!("includes are limited to a depth of {DEEPEST_INCLUDE}"))
        );
        if self.read.insert(path.clone()) {
            let input = Input::read(&path, chain.first().copied(), draft)?;
            self.add(&[chain, &[&input]].concat(), Some(is_3), draft)?;
        }
        Ok(())
    }

    fn add_model(&mut self, model: &Element, draft: &mut Draft) -> Result<()> {
        let Some(id) = model.get("ID").filter(|id| !id.is_empty()) else {
            draft.warn(&model.place, "this model has no ID, and is left out");
            return Ok(());
        };
        draft.admit(&model.place, 0)?;
        ensure!(
            model.children.len() <= MOST_PORTS,
            model.place.error(format!("a node is limited to {MOST_PORTS} ports"))
        );
        let descriptions = model
            .children
            .iter()
            .filter(|child| child.tag == "description")
            .map(|child| child.text.as_str());
        let docs = model
            .comments
            .iter()
            .map(String::as_str)
            .chain(descriptions)
            .chain(model.get("description"));
        let doc = docs
            .map(str::trim)
            .filter(|doc| doc.contains(char::is_alphanumeric))
            .collect::<Vec<_>>()
            .join("\n");
        let ports = model
            .children
            .iter()
            .filter_map(|child| Some((child.get("name")?.to_owned(), port(child))))
            .collect();
        self.models.entry(id.to_owned()).or_insert(Model {
            category: model.tag.clone(),
            doc,
            ports,
        });
        Ok(())
    }
}

fn port(element: &Element) -> Port {
    let is_output =
        matches!(element.tag.as_str(), "output_port" | "inout_port" | "bidirectional_port");
    let written = element.get("type").unwrap_or_default();
    let holds = match written.trim_start_matches("std::").trim_start_matches("unsigned ") {
        "string" => Type::Text,
        "bool" => Type::Bool,
        "int" | "unsigned" | "long" | "short" | "size_t" => Type::Whole,
        sized if sized.ends_with("_t") && sized.contains("int") => Type::Whole,
        "float" | "double" => Type::Real,
        _ => Type::Unknown,
    };
    let mut port = Port {
        doc: element.text.split_whitespace().collect::<Vec<_>>().join(" "),
        holds,
        is_output,
        ..Port::default()
    };
    port.default = element.get("default").map(|default| constant(default, Some(&port)));
    port
}

/// Gives the value of an attribute that names no key.
pub fn constant(text: &str, port: Option<&Port>) -> Literal {
    match (port.map(Port::given_type), text.trim().to_ascii_lowercase().as_str()) {
        (Some(Type::Text), _) => text.into(),
        (Some(Type::Bool), "true" | "1") => Literal::Bool(true),
        (Some(Type::Bool), "false" | "0") => Literal::Bool(false),
        _ => inferred(text),
    }
}
