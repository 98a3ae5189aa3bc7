//! Finds a card in its file, and changes it there in place.

use tickwright_arena::parse_data;
use tickwright_runtime::{Entries, FileKind, Literal, composed};

use super::{Files, file_path};
use crate::project::FALLBACK;

const FOLDER: &str = "data/cards/";

/// A card as its file has it.
#[derive(Clone)]
pub struct WrittenCard {
    /// The path of the project's file that holds the card. A card of the starter's has none.
    pub path: Option<String>,
    pub card: Literal,
}

/// Gives what decks call a card of this name.
pub fn id_for(name: &str) -> String {
    let words = name
        .split_whitespace()
        .map(|word| word.to_lowercase().replace(|c: char| !c.is_alphanumeric(), ""));
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_")
}

/// Looks in the project's files, and then in the starter's. A file that does not parse is passed over.
pub fn find(files: &Files, id: &str) -> Option<WrittenCard> {
    for (path, content) in files.iter().filter(|(path, _)| path.starts_with(FOLDER)) {
        if let Some(card) = find_in(path, &content.text(), id) {
            return Some(WrittenCard { path: Some(path.to_owned()), card });
        }
    }
    let mut starter = FALLBACK.files(FileKind::Data).filter(|(path, _)| path.starts_with(FOLDER));
    starter.find_map(|(path, text)| {
        Some(WrittenCard { path: None, card: find_in(path, text.ok()?, id)? })
    })
}

fn find_in(path: &str, text: &str, id: &str) -> Option<Literal> {
    let mut file = parse_data(path, text).ok()?.value().clone();
    card_in(file.entries_mut()?, id).cloned()
}

fn card_in<'a>(file: &'a mut Entries, id: &str) -> Option<&'a mut Literal> {
    let has_id = |fields: &Entries| {
        fields.get("id").and_then(Literal::as_text).is_some_and(|own| composed(own) == composed(id))
    };
    let mut cards = file.get_mut("cards")?.entries_mut()?.values_mut();
    cards.find(|card| matches!(card, Literal::Call(_, fields) if has_id(fields)))
}

/// Gives the path and text of a file with one new card.
pub(super) fn new_card(files: &Files, name: &str) -> Result<(String, String), String> {
    let id = id_for(name);
    if let Some(WrittenCard { path: Some(path), .. }) = find(files, &id) {
        return Err(format!("{path} already has a card of this name"));
    }
    let fields = format!("id: {}, name: {}", Literal::from(&*id), Literal::from(name));
    Ok(alone(&id, &format!("Company({fields}, cost: 3000, attack: 2, health: 3, sector: Tech)")))
}

fn alone(id: &str, card: &str) -> (String, String) {
    let text = format!("Cards(\n    format: 1,\n    cards: [\n        {card},\n    ],\n)\n");
    (file_path(FileKind::Data, &format!("cards/{id}")), text)
}

/// Gives the path and the new text of a card's file. A card of the starter's gets a file in the project.
pub(super) fn with_card(
    files: &Files,
    id: &str,
    card: Literal,
) -> Result<(String, String), String> {
    let written = find(files, id).ok_or_else(|| format!("there is no card `{id}`"))?;
    let Some(path) = written.path else {
        let (path, text) = alone(id, &card.to_string());
        return match files.content(&path) {
            Some(_) => Err(format!("{path} must be mended or renamed first")),
            None => Ok((path, text)),
        };
    };
    let text = files.content(&path).map(|content| content.text()).unwrap_or_default();
    let file = parse_data(&path, &text).map_err(|error| error.message().to_owned())?;
    let text = file.edited(|fields| {
        if let Some(old) = card_in(fields, id) {
            *old = card;
        }
    });
    Ok((path, text))
}
