//! The line above the table while the story is being played.

use egui::{RichText, Ui};

use super::Cx;
use super::widgets::primary;
use crate::editor::action::Action;
use crate::editor::state::story::Story;
use crate::text::words::capitalised;

pub fn ui(ui: &mut Ui, cx: &mut Cx<'_>, story: &Story) {
    let rival = capitalised(&story.rival);
    // An NPC's file opens with a comment that says what it is like.
    let file = cx.editor.live.npcs.get(&story.rival);
    let about = file
        .and_then(|file| file.text.lines().next()?.strip_prefix("//"))
        .unwrap_or_default()
        .trim();
    let (words, button) = match story.has_won {
        None => (format!("{rival}. {about}"), None),
        Some(true) if story.is_finished() => {
            ("You have beaten them all.".to_owned(), Some("Begin again"))
        }
        Some(true) => (format!("You have beaten {rival}."), Some("Next rival")),
        Some(false) => (format!("{rival} is still unbeaten."), Some("Try again")),
    };
    ui.horizontal_wrapped(|ui| {
        let (chapter, chapters) = story.chapter;
        ui.label(RichText::new(format!("Chapter {chapter} of {chapters}")).color(cx.theme.amber()));
        ui.label(words);
        if let Some(label) = button
            && ui.add(primary(label, cx.theme)).clicked()
        {
            cx.push(Action::Story(story.person.clone()));
        }
    });
}
