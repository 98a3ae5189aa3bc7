//! XML as BehaviorTree.CPP reads it, which is looser than the standard: a bare `&` or `<` in a value is itself.

use anyhow::{Result, ensure};
use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};
use tickwright_runtime::MAX_DEPTH;

use crate::exchange::draft::{Draft, MOST_PORTS, too_deep};
use crate::exchange::input::Input;
use crate::exchange::place::Place;

/// The tags that leave a node's type to its `ID`.
const CATEGORIES: [&str; 4] = ["Action", "Condition", "Control", "Decorator"];

#[derive(Clone, Debug)]
pub struct Element {
    pub tag: String,
    pub attributes: Vec<(String, String)>,
    pub children: Vec<Element>,
    pub text: String,
    /// The comments before the element, and those within it that no child follows.
    pub comments: Vec<String>,
    pub place: Place,
}

impl Element {
    pub fn new(tag: &str, attributes: &[(&str, &str)], children: Vec<Self>, place: &Place) -> Self {
        Self {
            tag: tag.to_owned(),
            attributes: attributes
                .iter()
                .map(|&(name, value)| (name.to_owned(), value.to_owned()))
                .collect(),
            children,
            text: String::new(),
            comments: Vec::new(),
            place: place.clone(),
        }
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(own, _)| own == name).map(|(_, value)| value.as_str())
    }

    /// Adds an attribute, or replaces the one of that name.
    pub fn set(&mut self, name: &str, value: String) {
        self.attributes.retain(|(own, _)| own != name);
        self.attributes.push((name.to_owned(), value));
    }

    pub fn is_true(&self, name: &str) -> bool {
        self.get(name)
            .is_some_and(|value| value.trim() == "1" || value.trim().eq_ignore_ascii_case("true"))
    }

    /// Gives `Foo` for both `<Foo/>` and `<Action ID="Foo"/>`.
    pub fn id(&self) -> &str {
        self.get("ID")
            .filter(|id| !id.is_empty() && CATEGORIES.contains(&self.tag.as_str()))
            .unwrap_or(&self.tag)
    }

    /// Gives the attributes that are the node's own, not the engine's.
    pub fn ports(&self) -> impl Iterator<Item = (&str, &str)> {
        let all = self.attributes.iter().map(|(name, value)| (name.as_str(), value.as_str()));
        all.filter(|(name, _)| !matches!(*name, "ID" | "name") && !name.starts_with('_'))
    }

    /// Gives an attribute that holds a script, unless it is blank.
    pub fn script(&self, name: &str) -> Option<&str> {
        self.get(name).filter(|script| !script.trim().is_empty())
    }

    /// Gives all the elements below it.
    pub fn descendants(&self) -> impl Iterator<Item = &Self> {
        let mut waiting = Vec::from_iter(self.children.iter().rev());
        std::iter::from_fn(move || {
            let next = waiting.pop()?;
            waiting.extend(next.children.iter().rev());
            Some(next)
        })
    }
}

/// Gives the first outermost element. Any after it are left out with a warning, since BehaviorTree.CPP ignores them too.
pub fn parse(input: &Input, draft: &mut Draft) -> Result<Element> {
    let mut reader = Reader::from_str(&input.text);
    reader.config_mut().allow_dangling_amp = true;
    reader.config_mut().expand_empty_elements = true;
    let mut outer = Vec::new();
    let mut open = Element::new("", &[], Vec::new(), &input.place(0));
    let mut comments = Vec::new();
    loop {
        let start = reader.buffer_position() as usize;
        let place = input.place(start);
        let event = reader
            .read_event()
            .map_err(|error| input.place(reader.error_position() as usize).error(error))?;
        match event {
            Event::Start(tag) => {
                // A tree's nodes lie within <root> and <BehaviorTree>.
                ensure!(outer.len() < MAX_DEPTH + 2, too_deep(&place));
                let element =
                    Element { comments: std::mem::take(&mut comments), ..opened(&tag, &place)? };
                outer.push(std::mem::replace(&mut open, element));
            }
            Event::End(_) => {
                open.comments.append(&mut comments);
                let parent = outer.pop().ok_or_else(|| place.error("this closes nothing"))?;
                let closed = std::mem::replace(&mut open, parent);
                open.children.push(closed);
            }
            Event::Text(_) | Event::GeneralRef(_) => {
                open.text += &unescaped(
                    input.text.get(start..reader.buffer_position() as usize).unwrap_or_default(),
                );
            }
            Event::CData(text) => open.text += &String::from_utf8_lossy(&text),
            Event::Comment(text) => comments.push(String::from_utf8_lossy(&text).into_owned()),
            Event::DocType(text) if String::from_utf8_lossy(&text).contains("<!ENTITY") => {
                return Err(place.error(
                    "this file declares entities, which are refused: expanding them has no bound",
                ));
            }
            Event::Eof => break,
            _ => {}
        }
    }
    ensure!(outer.is_empty(), open.place.error(format!("<{}> is never closed", open.tag)));
    let mut elements = open.children.into_iter();
    let mut root = elements.next().ok_or_else(|| open.place.error("there is no <root> element"))?;
    root.comments.append(&mut comments);
    for spare in elements {
        let why = format!("<{}> comes after the end of <{}>, and is left out", spare.tag, root.tag);
        draft.warn(&spare.place, why);
    }
    Ok(root)
}

fn opened(tag: &BytesStart<'_>, place: &Place) -> Result<Element> {
    let mut element =
        Element::new(&String::from_utf8_lossy(tag.name().as_ref()), &[], Vec::new(), place);
    ensure!(!element.tag.is_empty(), place.error("this element has no name"));
    for attribute in tag.attributes() {
        let attribute =
            attribute.map_err(|error| place.error(format!("in <{}>, {error}", element.tag)))?;
        ensure!(
            element.attributes.len() < MOST_PORTS,
            place.error(format!("a node is limited to {MOST_PORTS} attributes"))
        );
        let name = String::from_utf8_lossy(attribute.key.as_ref()).into_owned();
        element.attributes.push((name, unescaped(&String::from_utf8_lossy(&attribute.value))));
    }
    Ok(element)
}

fn unescaped(text: &str) -> String {
    let mut parts = text.split('&');
    let mut plain = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let (name, rest) = part.split_once(';').unwrap_or_default();
        match quick_xml::escape::unescape(&format!("&{name};")) {
            Ok(character) => plain.extend([&*character, rest]),
            Err(_) => plain.extend(["&", part]),
        }
    }
    plain
}
