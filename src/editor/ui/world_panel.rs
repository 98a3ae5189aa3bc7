//! The seam through which a world brings panels of its own to the editor.

use egui::{Color32, Ui};
use tickwright_arena::{MatchSetup, View};

use super::Cx;
use crate::editor::action::Action;
use crate::editor::live::Control;
use crate::editor::model::Edit;
use crate::editor::worker::Request;

/// A world's own part of the editor, for when a [picture](tickwright_world::picture) is not enough.
///
/// The card table, the deck builder and the yard's map painter are all such panels. Give one to
/// [`Application::panel`](crate::Application::panel). Its methods are called on the window's thread in every frame in
/// which they show, and must not block. It never touches the match: it reads a [`PanelContext`], and asks that for changes.
///
/// ```
/// use tickwright::{PanelContext, WorldPanel, egui};
///
/// struct Dice;
///
/// impl WorldPanel for Dice {
///     fn table(&mut self, ui: &mut egui::Ui, context: &mut PanelContext<'_, '_>) {
///         // This is whatever the world gives as its `scene`.
///         if let Some(pips) = context.view().and_then(|view| view.scene::<u8>()) {
///             ui.heading(format!("The die shows {pips}"));
///         }
///         if context.person_to_move().is_some() && ui.button("Roll").clicked() {
///             context.play("roll");
///         }
///     }
/// }
/// ```
pub trait WorldPanel {
    /// Draws the Table panel while a match or a replay of its world is there.
    fn table(&mut self, ui: &mut Ui, context: &mut PanelContext<'_, '_>);

    /// Draws the Decks panel, where the world's own files are edited, and says whether it did.
    ///
    /// By default it draws nothing and gives `false`, and that panel shows the deck builder.
    fn workshop(&mut self, _ui: &mut Ui, _context: &mut PanelContext<'_, '_>) -> bool {
        false
    }

    /// Draws the page of rules, and says whether it did.
    ///
    /// By default it draws nothing and gives `false`, and the page shows the spec's `how_to_play`.
    fn rules(&mut self, _ui: &mut Ui) -> bool {
        false
    }
}

/// What a [`WorldPanel`] can see of the editor, and ask of it. What it asks for is done after the frame.
pub struct PanelContext<'a, 'editor> {
    pub(super) cx: &'a mut Cx<'editor>,
}

impl<'editor> PanelContext<'_, 'editor> {
    /// Says who plays the match on the table, and with what.
    pub fn setup(&self) -> &'editor MatchSetup {
        &self.cx.editor.live.setup
    }

    /// Gives the world's scene at the moment that is being looked at, unless there is no match.
    pub fn view(&self) -> Option<&'editor View> {
        self.cx.editor.live.frame().map(|frame| &frame.view)
    }

    /// Gives the seat of a person who may move, or give an order, now.
    pub fn person_to_move(&self) -> Option<usize> {
        self.cx.editor.live.person_to_move()
    }

    /// Gives the notation of each move that that person may make.
    pub fn legal_moves(&self) -> impl Iterator<Item = &'editor str> + use<'editor> {
        let frame = self.cx.editor.live.frame();
        frame.into_iter().flat_map(|frame| &frame.legal).map(|legal| legal.notation.as_str())
    }

    /// Gives what the log and the other panels call a seat.
    pub fn name_of(&self, seat: usize) -> String {
        self.cx.editor.live.name(seat)
    }

    /// Gives the colour that stands for a seat throughout the editor.
    pub fn colour_of(&self, seat: usize) -> Color32 {
        self.cx.theme.of_seat(seat)
    }

    /// Makes a move, or gives an order, for the person. If it is refused, the editor tells them why.
    pub fn play(&mut self, notation: &str) {
        self.cx.push(Action::Control(Control::Move(notation.to_owned())));
    }

    /// In real time, shows an actor's tree in the debugger.
    pub fn watch(&mut self, actor: usize) {
        self.cx.ask(Request::Follow(actor as u64));
    }

    /// Draws the world's picture between its players in what is left of `ui`, as the editor does without a panel.
    pub fn show_picture(&mut self, ui: &mut Ui) {
        if let Some(frame) = self.cx.editor.live.frame() {
            super::picture::table(ui, self.cx, frame);
        }
    }

    /// Paints what the watched agent has drawn with `ctx.draw` over a panel's own picture, and lets the designer pick a
    /// vector on it. Call it last. `to_screen` takes the world's own coordinates to points within `area`.
    pub fn show_overlay(&mut self, ui: &Ui, area: egui::Rect, to_screen: egui::emath::TSTransform) {
        super::overlay::show(ui, self.cx, area, to_screen);
    }

    /// Gives the text of a project's file, such as `data/maps/village.ron`, with any unsaved edits.
    pub fn read(&self, path: &str) -> Option<String> {
        Some(self.cx.editor.workspace.files.content(path)?.text().to_string())
    }

    /// Gives a file under `data/` a new text, as an unsaved edit that reaches the match at once. `label` names the edit for
    /// Undo, as in "painting".
    pub fn write(&mut self, label: &'static str, path: &str, text: &str) {
        self.cx.push(Action::Edit(Edit::Write(label, vec![(path.to_owned(), text.to_owned())])));
    }
}

impl std::fmt::Debug for PanelContext<'_, '_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("PanelContext").finish_non_exhaustive()
    }
}
