//! Builds and prints the elements of an export.

use crate::exchange::btcpp::xml::Element;
use crate::exchange::place::Place;
use crate::text::words::xml_escaped;

pub fn element(tag: &str, attributes: &[(&str, &str)], mut children: Vec<Element>) -> Element {
    // Since version 4.7, a ReactiveSequence refuses `<Action ID="Foo"/>`, and wants `<Foo/>`.
    if tag == "ReactiveSequence" {
        for child in children.iter_mut().filter(|child| child.id() != child.tag) {
            child.tag = child.id().to_owned();
            child.attributes.retain(|(name, _)| name != "ID");
        }
    }
    Element::new(tag, attributes, children, &Place { file: "".into(), line: 0 })
}

pub fn leaf(tag: &str, attributes: &[(&str, &str)]) -> Element {
    element(tag, attributes, Vec::new())
}

/// Has `steps` run before a node, in a parent of this `tag`. With no steps, it gives the node itself.
pub fn after(tag: &str, mut steps: Vec<Element>, node: Element) -> Element {
    if steps.is_empty() {
        return node;
    }
    steps.push(node);
    element(tag, &[], steps)
}

/// Gives a whole file, with a comment as its third line.
pub fn document(root: &Element, comment: &str) -> String {
    let mut xml = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n".to_owned();
    print(root, 0, &mut xml);
    // The declaration and `<root>` take a line each.
    let third_line = xml.match_indices('\n').nth(1).map_or(xml.len(), |(end, _)| end + 1);
    xml.insert_str(third_line, &format!("  {comment}\n"));
    xml
}

fn print(element: &Element, depth: usize, xml: &mut String) {
    let indent = "  ".repeat(depth);
    let tag = &element.tag;
    *xml += &format!("{indent}<{tag}");
    for (name, value) in &element.attributes {
        let value = xml_escaped(value).replace('\n', "&#10;").replace('\t', "&#9;");
        *xml += &format!(" {name}=\"{value}\"");
    }
    match (&element.children[..], element.text.as_str()) {
        ([], "") => *xml += "/>\n",
        ([], text) => *xml += &format!(">{}</{tag}>\n", xml_escaped(text)),
        (children, _) => {
            *xml += ">\n";
            for child in children {
                print(child, depth + 1, xml);
            }
            *xml += &format!("{indent}</{tag}>\n");
        }
    }
}
