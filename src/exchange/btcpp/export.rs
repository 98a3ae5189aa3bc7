//! A tree and its subtrees as BehaviorTree.CPP 4's XML, with the node model that Groot2 needs.

use std::collections::{BTreeMap, BTreeSet};

use tickwright_runtime::{
    Arity, Document, FileKind, Key, Kind, Literal, Manifest, Node, Param, ParamType, Scope,
    Sources, Value, tree_name,
};

use super::built_in::{self, NODES};
use super::keys::named_by;
use super::xml::Element;
use crate::exchange::leaves::OUTPUT;
use crate::exchange::place::Place;
use crate::text::words::xml_escaped;

/// Stands on the third line of an export, so that a later one knows that it may replace the file.
pub const EXPORT_MARK: &str =
    "<!-- Exported by Tickwright. The next export replaces this file. -->";

/// Gives the XML, and what has no equivalent there.
pub fn export(path: &str, sources: &Sources, manifest: &Manifest) -> (String, Vec<String>) {
    let files: BTreeMap<_, _> =
        sources.files(FileKind::Tree).map(|(path, text)| (tree_name(path), (path, text))).collect();
    let main = tree_name(path);
    let mut writer = Writer {
        manifest,
        file: path,
        keys: Vec::new(),
        called: vec![main.clone()],
        models: BTreeMap::new(),
        warnings: Vec::new(),
    };
    let mut root =
        element("root", &[("BTCPP_format", "4"), ("main_tree_to_execute", &main)], Vec::new());
    let mut written = BTreeSet::new();
    while let Some(name) = writer.called.pop() {
        if !written.insert(name.clone()) {
            continue;
        }
        match files
            .get(&name)
            .and_then(|&(path, text)| Some((path, Document::parse(path, text.ok()?).ok()?)))
        {
            Some((path, document)) => {
                root.children.push(writer.tree(&name, path, &document, name != main))
            }
            None => writer.warnings.push(format!(
                "the subtree `{name}` is missing or does not parse, and is left out"
            )),
        }
    }
    root.children.push(element("TreeNodesModel", &[], writer.models.into_values().collect()));
    let mut xml = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n".to_owned();
    print(&root, 0, &mut xml);
    // The declaration and `<root>` take a line each.
    let third_line = xml.match_indices('\n').nth(1).map_or(xml.len(), |(end, _)| end + 1);
    xml.insert_str(third_line, &format!("  {EXPORT_MARK}\n"));
    (xml, writer.warnings)
}

fn element(tag: &str, attributes: &[(&str, &str)], children: Vec<Element>) -> Element {
    Element::new(tag, attributes, children, &Place { file: "".into(), line: 0 })
}

fn print(element: &Element, depth: usize, xml: &mut String) {
    let indent = "  ".repeat(depth);
    let tag = &element.tag;
    let attribute = |(name, value): &(String, String)| {
        format!(" {name}=\"{}\"", xml_escaped(value).replace('\n', "&#10;").replace('\t', "&#9;"))
    };
    *xml +=
        &format!("{indent}<{tag}{}", element.attributes.iter().map(attribute).collect::<String>());
    match (&element.children[..], element.text.as_str()) {
        ([], "") => *xml += "/>\n",
        ([], text) => *xml += &format!(">{}</{tag}>\n", xml_escaped(text)),
        (children, _) => {
            *xml += ">\n";
            children.iter().for_each(|child| print(child, depth + 1, xml));
            *xml += &format!("{indent}</{tag}>\n");
        }
    }
}

/// As XML and BehaviorTree.CPP allow a port to be called.
fn port_name(name: &str) -> String {
    let plain: String = name
        .chars()
        .map(|c| {
            if c.is_ascii_alphanumeric() || ('À'..='ö').contains(&c) && c != '×' {
                c
            } else {
                '_'
            }
        })
        .collect();
    if plain.starts_with(char::is_alphabetic) && !matches!(&*plain, "name" | "ID" | "xmlns") {
        plain
    } else {
        format!("port_{plain}")
    }
}

fn port(name: &str, is_output: bool, ty: Option<&str>, default: &Value, doc: &str) -> Element {
    let default = Some(Literal::from(default))
        .filter(|_| !default.is_nil())
        .map(|default| constant(&default));
    let attributes = [
        Some(("name", &*port_name(name))),
        ty.map(|ty| ("type", ty)),
        default.as_deref().map(|default| ("default", default)),
    ]
    .map(|attribute| attribute.map(|(name, value)| (name.to_owned(), value.to_owned())));
    let tag = if is_output { "output_port" } else { "input_port" };
    Element {
        attributes: attributes.into_iter().flatten().collect(),
        text: doc.trim().to_owned(),
        ..element(tag, &[], Vec::new())
    }
}

fn leaf_port(param: &Param) -> Element {
    let ty = match param.ty {
        ParamType::Bool => Some("bool"),
        ParamType::Number => Some("double"),
        ParamType::Integer => Some("int"),
        ParamType::Text => Some("std::string"),
        _ => None,
    };
    match param.doc.strip_prefix(OUTPUT) {
        Some(doc) => port(&param.name, true, None, &Value::Nil, doc),
        None => port(&param.name, false, ty, &param.default, &param.doc),
    }
}

fn constant(value: &Literal) -> String {
    match value {
        Literal::Text(text) => text.clone(),
        Literal::List(items) => items.values().map(constant).collect::<Vec<_>>().join(";"),
        _ if let Some(axes) = value.to_value().as_ref().and_then(Value::as_vector) => {
            axes.iter().map(f64::to_string).collect::<Vec<_>>().join(";")
        }
        other => other.to_string(),
    }
}

struct Writer<'a> {
    manifest: &'a Manifest,
    /// Of the tree being written.
    file: &'a str,
    keys: Vec<Key>,
    called: Vec<String>,
    models: BTreeMap<String, Element>,
    warnings: Vec<String>,
}

impl<'a> Writer<'a> {
    fn warn(&mut self, message: &str) {
        let warning = format!("{}: {message}", self.file);
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    fn tree(&mut self, name: &str, file: &'a str, document: &Document, is_called: bool) -> Element {
        (self.file, self.keys) = (file, document.keys());
        let (given, own): (Vec<_>, Vec<_>) =
            document.keys().into_iter().partition(|key| is_called && key.scope == Scope::Param);
        if is_called {
            let ports = given
                .iter()
                .map(|key| port(&key.name, false, None, &key.default, &key.doc))
                .collect();
            self.models.insert(name.to_owned(), element("SubTree", &[("ID", name)], ports));
        }
        for key in own.iter().filter(|key| !key.default.is_nil()) {
            self.warn(&format!(
                "a key has no default there; set `{}` to {} on the blackboard",
                key.name, key.default
            ));
        }
        for key in own.iter().filter(|key| key.scope == Scope::Group) {
            self.warn(&format!("there are no groups there, so `{}` is each agent's own", key.name));
        }
        let root = document.root.iter().map(|root| self.node(root)).collect();
        element("BehaviorTree", &[("ID", name)], root)
    }

    fn key(&self, name: &str) -> String {
        match self.keys.iter().find(|key| key.name == name).map(|key| key.scope) {
            Some(Scope::Local) => name.to_owned(),
            Some(Scope::Param) => port_name(name),
            _ => format!("@{name}"),
        }
    }

    fn value(&mut self, value: &Literal) -> String {
        if let Some(key) = value.as_key() {
            return format!("{{{}}}", self.key(key));
        }
        let text = constant(value);
        if named_by("", &text).is_some() {
            self.warn(&format!("the text `{text}` will be taken for a key there"));
        }
        text
    }

    fn add_port(&mut self, element: &mut Element, name: &str, value: String) {
        let mut allowed = port_name(name);
        while element.get(&allowed).is_some() {
            allowed.push('_');
        }
        if allowed != name {
            self.warn(&format!("a port cannot be called `{name}` there, and is now `{allowed}`"));
        }
        element.attributes.push((allowed, value));
    }

    fn node(&mut self, node: &Node) -> Element {
        if node.is_disabled() {
            self.warn("a disabled node that holds a place is written as AlwaysFailure");
            return element("AlwaysFailure", &[], Vec::new());
        }
        let kind = Kind::named(node.kind());
        let keeps_places = kind.is_some_and(|kind| kind.arity != Arity::Many);
        let present: Vec<_> =
            node.children().iter().filter(|child| keeps_places || !child.is_disabled()).collect();
        if present.len() < node.children().len() {
            self.warn("disabled nodes are left out");
        }
        let children = present.iter().map(|child| self.node(child)).collect();
        let mut written = match self.equivalent(node, &present) {
            Some(equivalent) => filled(equivalent, node, children),
            None => self.custom(node, &present, children),
        };
        for (field, attribute) in [("name", "name"), ("note", "_description")] {
            written
                .attributes
                .extend(node.text(field).map(|text| (attribute.to_owned(), text.to_owned())));
        }
        written
    }

    /// Without the node's children.
    fn equivalent(&mut self, node: &Node, children: &[&Node]) -> Option<Element> {
        let milliseconds = || match node.field("seconds")? {
            Literal::Number(seconds) => Some((seconds * 1000.0).round().to_string()),
            _ => None,
        };
        let (id, _, _, ports) = match node.kind() {
            _ if ["up_to", "into"].iter().any(|field| node.field(field).is_some()) => return None,
            "Condition" | "Action" => return self.leaf(node, node.kind()),
            "Subtree" => return self.subtree(node),
            "UntilSuccess" => return Some(element("Inverter", &[], Vec::new())),
            "Guard" => {
                let tag = match node.field("abort").and_then(Literal::as_word).unwrap_or("Never") {
                    "Never" => "Sequence",
                    "Own" if node.field("watch").is_none() => "ReactiveSequence",
                    _ => return None,
                };
                return Some(element(tag, &[], vec![self.leaf(node, "Condition")?]));
            }
            "ForEach" => return None,
            "Switch" => NODES
                .iter()
                .find(|(id, ..)| *id == format!("Switch{}", children.len().saturating_sub(1)))?,
            "Set" if node.field("value").is_none() => {
                NODES.iter().rfind(|(_, kind, ..)| *kind == "Set")?
            }
            kind => NODES.iter().find(|(_, ours, ..)| *ours == kind)?,
        };
        let values = match node.kind() {
            "Repeat" | "Retry" => {
                vec![node.field("times").map_or("-1".to_owned(), |times| self.value(times))]
            }
            "Timeout" | "Delay" | "Wait" => {
                vec![milliseconds().filter(|time| time != "0" || node.kind() != "Timeout")?]
            }
            "Parallel" => Vec::from(["success", "failure"].map(|field| match node.field(field) {
                Some(count) if let Some(count) = count.unwrap_call("Count") => self.value(count),
                Some(any) if any.as_word() == Some("Any") => "1".to_owned(),
                _ => "-1".to_owned(),
            })),
            "Set" if node.field("lua").is_some() => return None,
            "Set" => [self.key(node.text("key")?)]
                .into_iter()
                .chain(node.field("value").map(|value| self.value(value)))
                .collect(),
            "Switch" => {
                let (_, cases) =
                    children.split_last().filter(|(default, _)| default.field("case").is_none())?;
                let variable = self.value(&Literal::key(node.text("key")?));
                [Some(variable)]
                    .into_iter()
                    .chain(cases.iter().map(|child| Some(self.value(child.field("case")?))))
                    .collect::<Option<_>>()?
            }
            _ => Vec::new(),
        };
        Some(element(
            id,
            &ports.iter().copied().zip(values.iter().map(String::as_str)).collect::<Vec<_>>(),
            Vec::new(),
        ))
    }

    fn leaf(&mut self, node: &Node, category: &str) -> Option<Element> {
        let name = node.text("leaf")?;
        if built_in::is_known(name) {
            self.warn(&format!(
                "the leaf `{name}` has the name of a built-in node there; rename it"
            ));
        }
        let signature = self.manifest.leaf(name).map(|leaf| &leaf.signature);
        let params = signature.map_or(&[][..], |signature| &signature.params);
        let mut leaf = element(category, &[("ID", name)], Vec::new());
        let description =
            signature.filter(|signature| !signature.doc.is_empty()).map(|signature| Element {
                text: signature.doc.clone(),
                ..element("description", &[], Vec::new())
            });
        let model = Element {
            children: params.iter().map(leaf_port).chain(description).collect(),
            ..leaf.clone()
        };
        self.models.entry(name.to_owned()).or_insert(model);
        for (name, value) in
            node.args().named().filter(|(_, value)| value.to_value() != Some(Value::Nil))
        {
            let is_output =
                params.iter().any(|param| param.name == name && param.doc.starts_with(OUTPUT));
            let key = value.as_text().filter(|key| is_output && !key.is_empty()).map(Literal::key);
            let value = self.value(key.as_ref().unwrap_or(value));
            self.add_port(&mut leaf, name, value);
        }
        self.model(&leaf);
        Some(leaf)
    }

    fn subtree(&mut self, node: &Node) -> Option<Element> {
        let name = tree_name(node.text("tree")?);
        let mut call = element("SubTree", &[("ID", &name)], Vec::new());
        for (name, value) in node.args().named() {
            let value = self.value(value);
            self.add_port(&mut call, name, value);
        }
        self.called.push(name);
        Some(call)
    }

    /// A node for the user to write in C++, with our fields as its ports.
    fn custom(&mut self, node: &Node, present: &[&Node], mut children: Vec<Element>) -> Element {
        let kind = Kind::named(node.kind());
        let id = kind.map_or(node.text("was").unwrap_or(node.kind()).to_owned(), |kind| {
            format!("Tickwright{}", kind.name)
        });
        let category = match (node.kind(), kind.map(|kind| kind.arity), children.len()) {
            ("Condition", ..) => "Condition",
            (_, Some(Arity::One), _) | (_, None, 1) => "Decorator",
            (_, Some(Arity::None), _) | (_, None, 0) => "Action",
            _ => "Control",
        };
        let what = if node.field("lua").is_some() {
            format!("inline Lua in `{}`", node.kind())
        } else {
            format!("`{}`, as used here,", node.kind())
        };
        self.warn(&format!(
            "{what} has no equivalent, and is written as a node `{id}` for you to supply"
        ));
        if let Some(field) = kind.and_then(|kind| kind.child_field) {
            for (child, written) in present.iter().zip(&mut children) {
                let value = child.field(field.name).map(|value| self.value(value));
                written.attributes.extend(value.map(|value| (format!("_{}", field.name), value)));
            }
        }
        self.called.extend(node.trees().map(tree_name));
        let mut custom = element(category, &[("ID", &id)], children);
        let args = node.args();
        let is_port = |name: &str| {
            !matches!(
                name,
                "id" | "name"
                    | "note"
                    | "disabled"
                    | "args"
                    | "was"
                    | "utility"
                    | "weight"
                    | "case"
            )
        };
        for (name, value) in
            node.fields().named().filter(|(name, _)| is_port(name)).chain(args.named())
        {
            let value = self.value(value);
            self.add_port(&mut custom, name, value);
        }
        self.model(&custom);
        custom
    }

    /// Adds to a node's model the ports that it is given here and lacks so far.
    fn model(&mut self, used: &Element) {
        let model = self
            .models
            .entry(used.id().to_owned())
            .or_insert_with(|| element(&used.tag, &[("ID", used.id())], Vec::new()));
        for (name, _) in used.ports() {
            if model.children.iter().all(|port| port.get("name") != Some(name)) {
                model.children.push(port(name, false, None, &Value::Nil, ""));
            }
        }
    }
}

fn filled(mut equivalent: Element, node: &Node, mut children: Vec<Element>) -> Element {
    if node.kind() == "UntilSuccess" {
        children =
            vec![element("KeepRunningUntilFailure", &[], vec![element("Inverter", &[], children)])];
    }
    equivalent.children.append(&mut children);
    equivalent
}
