//! The manual, which is built into the program, and the places in it that the editor can point at.

use std::ops::Range;

use include_dir::{Dir, include_dir};

pub static PAGES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/docs");
/// The page that lists all the others.
pub const CONTENTS: &str = "README.md";

/// A page, and perhaps one entry on it.
#[derive(Clone, Debug, PartialEq)]
pub struct Topic {
    /// A file's name in `docs/`.
    pub page: String,
    /// The bytes of a heading, or of a table's row.
    entry: Option<Range<usize>>,
}

impl Topic {
    /// Follows a link such as `nodes.md#guard`. One that begins with `#` stays on the page `from`.
    pub fn linked(link: &str, from: &str) -> Option<Self> {
        let (page, anchor) = link.split_once('#').unwrap_or((link, ""));
        let page = if page.is_empty() { from } else { page };
        let is_wanted = |line: &str| heading(line).is_some_and(|title| anchor_of(title) == anchor);
        let entry = lines(text_of(page)?).find(|(_, line)| is_wanted(line)).map(|(bytes, _)| bytes);
        Some(Self { page: page.to_owned(), entry })
    }

    pub fn of_kind(kind: &str) -> Option<Self> {
        Self::linked(&format!("nodes.md#{}", anchor_of(kind)), "")
    }

    /// Finds a method of `ctx.world` in a built-in world.
    pub fn of_call(name: &str, world: &str) -> Option<Self> {
        Self::in_reference(world, |row| row.starts_with(&format!("| `{name}(")))
    }

    /// Finds the first of a built-in world's records that has a field.
    pub fn of_field(name: &str, world: &str) -> Option<Self> {
        let spellings = [format!("<br>`{name}: "), format!("<br>`{name}?: ")];
        Self::in_reference(world, |row| {
            let is_call = row.split(" | ").next().is_some_and(|first| first.contains('('));
            !is_call && spellings.iter().any(|spelling| row.contains(spelling))
        })
    }

    fn in_reference(world: &str, is_wanted: impl Fn(&str) -> bool) -> Option<Self> {
        let page = "lua-reference.md";
        let mut is_in_world = false;
        for (bytes, line) in lines(text_of(page)?) {
            if let Some(worlds) = heading(line) {
                is_in_world = worlds.split(", ").any(|listed| listed == world);
            } else if is_in_world && is_wanted(line) {
                return Some(Self { page: page.to_owned(), entry: Some(bytes) });
            }
        }
        None
    }

    /// Finds a member of `ctx`, or a function that every script has.
    pub fn of_member(name: &str) -> Option<Self> {
        let page = "lua.md";
        let spellings = ["`ctx.", "`ctx:", "`"]
            .map(|start| [format!("{start}{name}`"), format!("{start}{name}(")]);
        let first_cell = |line: &'static str| line.strip_prefix("| ")?.split(" | ").next();
        let entry = spellings.iter().find_map(|spellings| {
            let names_it = |cell: &str| spellings.iter().any(|spelling| cell.contains(spelling));
            lines(text_of(page)?).find(|(_, line)| first_cell(line).is_some_and(names_it))
        })?;
        Some(Self { page: page.to_owned(), entry: Some(entry.0) })
    }

    pub fn text(&self) -> &'static str {
        text_of(&self.page).unwrap_or_default()
    }

    /// Gives the page before the entry, the entry, and the rest, each as whole Markdown.
    ///
    /// A table becomes a list, since the viewer wraps no cell and the window is narrow.
    pub fn parts(&self) -> [String; 3] {
        let entry = self.entry.clone().unwrap_or_default();
        let mut parts: [String; 3] = Default::default();
        let mut header: Option<Vec<String>> = None;
        let mut is_in_code = false;
        for (bytes, line) in lines(self.text()) {
            let part = &mut parts
                [usize::from(bytes.start >= entry.start) + usize::from(bytes.start >= entry.end)];
            is_in_code ^= line.trim_start().starts_with("```");
            if is_in_code || !line.starts_with('|') {
                header = None;
                part.push_str(line);
                part.push('\n');
            } else if let Some(header) = &header {
                if !line.starts_with("|--") {
                    part.push_str(&list_item(header, &cells(line)));
                }
            } else {
                header = Some(cells(line));
            }
        }
        parts
    }
}

fn cells(row: &str) -> Vec<String> {
    // A bar that is escaped is part of a cell, so it is put aside while the row is split.
    let row = row.replace("\\|", "\0");
    row.split('|').skip(1).map(|cell| cell.trim().replace('\0', "|")).collect()
}

/// Writes a table's row with each cell on a line. Where there are more than two, each after the first has its heading.
fn list_item(header: &[String], cells: &[String]) -> String {
    const LINE_BREAK: &str = "\\\n  ";
    let has_headings = header.iter().skip(1).filter(|title| !title.is_empty()).count() > 1;
    let mut lines = Vec::new();
    for (place, (title, cell)) in header.iter().zip(cells).enumerate() {
        let cell = cell.replace("<br>", LINE_BREAK);
        if cell.is_empty() {
            continue;
        }
        lines.push(if has_headings && place > 0 { format!("*{title}:* {cell}") } else { cell });
    }
    format!("- {}\n", lines.join(LINE_BREAK))
}

fn text_of(page: &str) -> Option<&'static str> {
    PAGES.get_file(page)?.contents_utf8()
}

/// Gives each line with its bytes.
fn lines(text: &str) -> impl Iterator<Item = (Range<usize>, &str)> {
    let mut end = 0;
    text.split_inclusive('\n').map(move |line| {
        end += line.len();
        (end - line.len()..end, line.trim_end())
    })
}

fn heading(line: &str) -> Option<&str> {
    line.strip_prefix('#')?.trim_start_matches('#').strip_prefix(' ')
}

/// Gives what a link to a heading has after its `#`.
fn anchor_of(title: &str) -> String {
    let kept = title.chars().filter(|&c| c.is_alphanumeric() || " -_".contains(c));
    kept.collect::<String>().to_lowercase().replace(' ', "-")
}

#[cfg(test)]
mod tests {
    use tickwright_runtime::Kind;

    use super::*;

    #[test]
    fn every_kind_of_node_has_its_entry() {
        for kind in Kind::ALL {
            let [_, entry, _] = Topic::of_kind(kind.name).unwrap().parts();
            assert_eq!(entry.trim(), format!("### {}", kind.name));
        }
    }

    #[test]
    fn every_link_between_pages_leads_to_a_page_and_a_heading() {
        let mut broken = Vec::new();
        for file in PAGES.files() {
            let page = file.path().to_str().unwrap();
            let prose = file.contents_utf8().unwrap().split("```").step_by(2);
            let links = prose.flat_map(|prose| prose.split("](").skip(1));
            for link in links.filter_map(|rest| rest.split(')').next()) {
                let leads_somewhere = match Topic::linked(link, page) {
                    Some(topic) => topic.entry.is_some() || !link.contains('#'),
                    None => {
                        let file = link.split('#').next().unwrap();
                        let docs = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("docs");
                        link.contains("://") || docs.join(file).exists()
                    }
                };
                if !leads_somewhere {
                    broken.push(format!("{page}: {link}"));
                }
            }
        }
        assert_eq!(broken, [""; 0]);
    }

    #[test]
    fn a_tables_row_is_an_item_of_a_list() {
        let [before, entry, after] = Topic::of_call("hand", "markets").unwrap().parts();
        assert!(
            entry.starts_with("- `hand()`") && entry.contains("*Meaning:* The cards"),
            "{entry}"
        );
        assert!(before.contains("- `me()`") && after.starts_with("- `") && !after.contains("<br>"));
        assert_eq!(Topic::of_call("hand", "nim"), None);
        assert!(Topic::of_member("wait").unwrap().parts()[1].contains("`ctx:wait("));

        let [_, record, _] = Topic::of_field("stake", "pig").unwrap().parts();
        assert!(
            record.starts_with("- `Position`") && record.contains(r#""won"|"lost""#),
            "{record}"
        );
    }
}
