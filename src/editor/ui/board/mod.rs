//! The boards of the classic games, between their two players.

mod nim;
mod oware;
mod pig;
mod tictactoe;

use egui::{
    Align, Align2, Button, Color32, FontId, Label, Layout, Pos2, Rect, Response, RichText, Role,
    Sense, Ui, UiBuilder, WidgetInfo, vec2,
};
use tickwright_arena::PlayerSpec;
use tickwright_arena::classic::{Board, Pieces};

use super::Cx;
use super::widgets::primary;
use crate::editor::action::{Action, Command};
use crate::editor::icons;
use crate::editor::live::Control;
use crate::editor::theme::Theme;
use crate::editor::worker::Frame;

pub fn rules(world: &str) -> Option<&'static [&'static str]> {
    match world {
        "oware" => Some(oware::RULES),
        "tictactoe" => Some(tictactoe::RULES),
        "nim" => Some(nim::RULES),
        "pig" => Some(pig::RULES),
        "yard" => Some(super::yard::RULES),
        _ => None,
    }
}

/// What each game draws on, and asks a person's move through.
struct Surface<'a> {
    ui: &'a mut Ui,
    theme: Theme,
    area: Rect,
    board: &'a Board,
    /// The seat at the bottom.
    near: usize,
    mover: Option<usize>,
    /// Whether the mover is a person, who may move now.
    is_playable: bool,
    chosen: Option<String>,
}

impl Surface<'_> {
    fn allows(&self, notation: &str) -> bool {
        self.is_playable && self.board.legal.iter().any(|legal| legal == notation)
    }

    /// A place on the board. With a `notation` that is legal, a click on it makes that move.
    fn spot(&mut self, rect: Rect, name: &str, notation: Option<String>) -> Response {
        let notation = notation.filter(|notation| self.allows(notation));
        let sense = if notation.is_some() { Sense::click() } else { Sense::hover() };
        let id = self.ui.scope_id().with((rect.left() as i32, rect.top() as i32));
        let response = self.ui.interact(rect, id, sense).on_hover_text(name);
        response.widget_info(|| WidgetInfo::labeled(Role::Button, notation.is_some(), name));
        if response.clicked() {
            self.chosen = notation;
        }
        if sense.senses_click() {
            response.on_hover_cursor(egui::CursorIcon::PointingHand)
        } else {
            response
        }
    }

    /// Buttons side by side, in the middle of the bottom edge. Each has a label and a move.
    fn buttons(&mut self, buttons: &[(String, String)]) -> Option<usize> {
        let (size, mut hovered) = (vec2(86.0, 30.0), None);
        for (place, (label, notation)) in buttons.iter().enumerate().filter(|_| self.is_playable) {
            let offset = (place as f32 - (buttons.len() - 1) as f32 / 2.0) * (size.x + 10.0);
            let rect =
                Rect::from_center_size(self.area.center_bottom() + vec2(offset, -22.0), size);
            let (is_legal, mut ui) = (
                self.allows(notation),
                self.ui.new_child(
                    UiBuilder::new().max_rect(rect).layout(Layout::top_down(Align::Center)),
                ),
            );
            let response = ui.add_enabled(is_legal, primary(label, self.theme).min_size(size));
            let response = response
                .on_hover_text("Make this move")
                .on_disabled_hover_text("The rules do not allow this now");
            hovered = hovered.or(response.hovered().then_some(place));
            if response.clicked() {
                self.chosen = Some(notation.clone());
            }
        }
        hovered
    }

    fn text(&self, centre: Pos2, text: impl ToString, size: f32, colour: Color32) {
        self.ui.painter().text(
            centre,
            Align2::CENTER_CENTER,
            text,
            FontId::proportional(size.round().max(8.0)),
            colour,
        );
    }

    /// The largest rectangle of a shape that fits, up to a width.
    fn fitted(&self, aspect: f32, widest: f32) -> Rect {
        let width = (self.area.width() - 24.0)
            .min((self.area.height() - 12.0) * aspect)
            .clamp(40.0, widest);
        Rect::from_center_size(self.area.center(), vec2(width, width / aspect))
    }
}

pub fn ui(ui: &mut Ui, cx: &mut Cx<'_>, frame: &Frame, board: &Board) {
    let (live, theme, whole) = (&cx.editor.live, cx.theme, ui.available_rect_before_wrap());
    ui.painter().rect_filled(whole, 8.0, theme.felt());
    let near =
        live.setup.players.iter().position(|player| *player == PlayerSpec::Human).unwrap_or(0);
    let inner = whole.shrink(8.0);
    let (above, strip) = inner.split_top_bottom_at_y(inner.bottom() - 30.0);
    let (far_plate, rest) = above.split_top_bottom_at_y(above.top() + 30.0);
    let (area, near_plate) = rest.split_top_bottom_at_y(rest.bottom() - 36.0);
    let is_playable = live.person_to_move().is_some() && frame.fault.is_none();
    let mut surface =
        Surface { ui, theme, area, board, near, mover: frame.to_move, is_playable, chosen: None };
    let (advice, marks) = match board.pieces {
        Pieces::Oware(rows) => (oware::draw(&mut surface, rows), None),
        Pieces::TicTacToe(cells) => {
            (tictactoe::draw(&mut surface, cells), Some([icons::X, icons::CIRCLE]))
        }
        Pieces::Nim(left, all) => (nim::draw(&mut surface, left, all), Some([""; 2])),
        Pieces::Pig(stake, goal) => (pig::draw(&mut surface, stake, goal), None),
        _ => ("", None),
    };
    cx.actions.extend(surface.chosen.map(|notation| Action::Control(Control::Move(notation))));

    let mut row = |rect: Rect, layout| ui.new_child(UiBuilder::new().max_rect(rect).layout(layout));
    for (seat, plate) in
        [(1 - near, far_plate), (near, near_plate.with_max_y(near_plate.bottom() - 6.0))]
    {
        let ui = &mut row(plate, Layout::left_to_right(Align::Center));
        let (colour, is_moving) = (theme.of_seat(seat), frame.to_move == Some(seat));
        let look =
            egui::Frame::new().corner_radius(14).inner_margin(egui::Margin::symmetric(11, 3));
        let outline = egui::Stroke::new(1.5, if is_moving { colour } else { Color32::TRANSPARENT });
        look.fill(theme.tint(colour, 0.14)).stroke(outline).show(ui, |ui| {
            ui.add(Label::new(live.name(seat)).truncate());
            let score =
                marks.map_or(board.scores[seat].to_string(), |marks| marks[seat].to_owned());
            if !score.is_empty() {
                ui.label(RichText::new(score).size(17.0).color(colour));
            }
        });
    }
    let ui = &mut row(strip.shrink2(vec2(6.0, 0.0)), Layout::right_to_left(Align::Center));
    ui.painter().rect_filled(strip, 6.0, theme.panel().gamma_multiply(0.5));
    cx.icon_button(ui, icons::BOOK_OPEN, Command::Rules);
    if frame.result.is_some() && frame.past.is_none() {
        cx.command_button(ui, Button::new("Again"), Command::Restart);
        cx.command_button(ui, primary("Rematch", theme), Command::Rematch);
    }
    let state = match (frame.to_move, frame.result.flatten()) {
        (Some(_), _) if is_playable => RichText::new(format!("Your move: {advice}")),
        (Some(seat), _) => RichText::new(format!(
            "{} to move{}",
            live.name(seat),
            if live.playing { "" } else { " (paused)" }
        )),
        (None, winner) => {
            let result =
                winner.map_or("A draw".to_owned(), |seat| format!("{} wins", live.name(seat)));
            RichText::new(format!("{} {result}", icons::TROPHY)).size(16.0).color(theme.amber())
        }
    };
    ui.with_layout(Layout::left_to_right(Align::Center), |ui| ui.add(Label::new(state).truncate()));
}
