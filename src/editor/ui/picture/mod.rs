//! The table of any world that has no panel of its own: its picture, between its players and a line that says how things
//! stand.

mod paint;
mod pointer;

use egui::{Align, Button, Color32, Label, Layout, RichText, Ui, UiBuilder};
use paint::Canvas;
pub use pointer::{Allowed, Showing};
use pointer::{Asked, could_mean};
use tickwright_runtime::picture::Picture;

use super::Cx;
use super::widgets::{hint, named, primary};
use crate::editor::action::{Action, Command};
use crate::editor::live::Control;
use crate::editor::look::icons;
use crate::editor::look::theme::Theme;
use crate::editor::worker::{Frame, Request};
use crate::text::words::{capitalised, clipped};

/// How many seconds a shape takes to glide after a move.
pub const GLIDE: f32 = 0.25;

pub fn table(ui: &mut Ui, cx: &mut Cx<'_>, frame: &Frame) {
    let live = &cx.editor.live;
    let Some(picture) = &frame.picture else {
        return hint(ui, "This world draws no picture, and this program has no panel for it.");
    };
    let whole = ui.available_rect_before_wrap();
    ui.painter().rect_filled(whole, 8.0, cx.theme.felt());
    let mut inner = ui.new_child(UiBuilder::new().max_rect(whole.shrink(8.0)));
    let allowed = match live.person_to_move() {
        Some(_) if frame.fault.is_some() => Allowed::Nothing,
        Some(_) if live.is_real_time() => Allowed::Orders,
        Some(_) => Allowed::Moves(&frame.legal),
        None => Allowed::Nothing,
    };
    let name = |seat| match live.spec.as_ref().filter(|spec| spec.seats.teams > Some(1)) {
        Some(spec) => format!("{}, team {}", live.side_name(seat), spec.seats.team_of(seat) + 1),
        None => live.side_name(seat),
    };
    let names: Vec<_> = (0..live.setup.seats()).map(name).collect();
    name_plates(
        &mut inner,
        cx.theme,
        &names,
        picture,
        frame.to_move.filter(|_| !live.is_real_time()),
    );

    let (above, strip) =
        inner.available_rect_before_wrap().split_top_bottom_at_y(whole.bottom() - 38.0);
    ui.painter().rect_filled(strip, 6.0, cx.theme.panel().gamma_multiply(0.5));
    let row = UiBuilder::new().max_rect(strip.shrink2(egui::vec2(6.0, 0.0)));
    let row = &mut ui.new_child(row.layout(Layout::right_to_left(Align::Center)));
    cx.icon_button(row, icons::BOOK_OPEN, Command::Rules);
    peek_switch(row, cx, frame);
    state_line(row, cx, frame, picture, allowed);

    let mut board = ui.new_child(UiBuilder::new().max_rect(above.with_max_y(above.bottom() - 4.0)));
    if let Allowed::Moves(_) = allowed {
        move_buttons(&mut board, cx, frame, picture);
    }
    let glide = match &live.spec {
        Some(spec) if spec.is_real_time() => spec.tick().as_secs_f32() / live.speed,
        _ => GLIDE,
    };
    let area = board.available_rect_before_wrap();
    let showing = Showing { picture, allowed, glide, watched: frame.actor_id, theme: cx.theme };
    match showing.show(&board, area) {
        Some(Asked::Play(notation)) => cx.push(Action::Control(Control::Move(notation))),
        Some(Asked::Refused(notation)) => cx.push(Action::Control(Control::Refused(notation))),
        Some(Asked::Watch(actor)) => cx.ask(Request::Follow(actor as u64)),
        None => {}
    }
    let to_screen = Canvas::new(board.painter(), area, picture, cx.theme).transform();
    super::overlay::show(&board, cx, area, to_screen);
}

/// Lets a person see what the other seats hold, where that is hidden from them.
pub fn peek_switch(ui: &mut Ui, cx: &mut Cx<'_>, frame: &Frame) {
    if frame.has_secrets {
        let switch = ui.selectable_label(cx.editor.overlays.secrets, icons::EYE);
        if named(switch, "Show everything", "Show what your seat cannot see, in every panel")
            .clicked()
        {
            cx.push(Action::Run(Command::Peek));
        }
    }
}

/// Shows a picture that cannot be played at, and gives the actor that has been clicked.
pub fn show_read_only(
    ui: &Ui,
    cx: &mut Cx<'_>,
    area: egui::Rect,
    frame: &Frame,
    picture: &Picture,
) -> Option<usize> {
    let showing = Showing {
        picture,
        allowed: Allowed::Nothing,
        glide: 0.1,
        watched: frame.actor_id,
        theme: cx.theme,
    };
    let asked = showing.show(ui, area);
    super::overlay::show(
        ui,
        cx,
        area,
        Canvas::new(ui.painter(), area, picture, cx.theme).transform(),
    );
    if let Some(Asked::Watch(actor)) = asked { Some(actor) } else { None }
}

/// Shows each seat's name and badge, with a ring round the mover's.
pub fn name_plates(
    ui: &mut Ui,
    theme: Theme,
    names: &[String],
    picture: &Picture,
    mover: Option<usize>,
) {
    ui.horizontal_wrapped(|ui| {
        for (seat, name) in names.iter().enumerate() {
            let colour = theme.of_seat(seat);
            let ring = egui::Stroke::new(
                1.5,
                if mover == Some(seat) { colour } else { Color32::TRANSPARENT },
            );
            let mut text = egui::text::LayoutJob::default();
            let format = |size, colour| egui::TextFormat {
                valign: Align::Center,
                ..egui::TextFormat::simple(egui::FontId::proportional(size), colour)
            };
            text.append(&clipped(name, 24), 0.0, format(13.5, theme.text()));
            if let Some(badge) = picture.badges.get(seat).filter(|badge| !badge.is_empty()) {
                text.append(&format!("  {}", clipped(badge, 16)), 0.0, format(17.0, colour));
            }
            let plate =
                Button::new(text).fill(theme.tint(colour, 0.14)).stroke(ring).corner_radius(14);
            ui.add(plate.min_size(egui::vec2(0.0, 28.0)).sense(egui::Sense::hover()));
        }
    });
}

/// Gives a button to each legal move that no shape offers.
fn move_buttons(ui: &mut Ui, cx: &mut Cx<'_>, frame: &Frame, picture: &Picture) {
    let templates: Vec<_> =
        picture.shapes().flat_map(|shape| [&shape.click, &shape.drag]).flatten().collect();
    let is_offered =
        |notation: &str| templates.iter().any(|template| could_mean(template, notation));
    let others: Vec<_> = frame.legal.iter().filter(|legal| !is_offered(&legal.notation)).collect();
    if others.is_empty() {
        return;
    }
    let most_height = ui.available_height() / 3.0;
    egui::Panel::bottom("moves").frame(egui::Frame::NONE).show_separator_line(false).show(
        ui,
        |ui| {
            egui::ScrollArea::vertical()
                .max_height(most_height)
                .min_scrolled_height(most_height)
                .auto_shrink([false, true])
                .show(ui, |ui| {
                    ui.horizontal_wrapped(|ui| {
                        for legal in others {
                            if ui
                                .add(primary(&capitalised(&legal.words), cx.theme))
                                .on_hover_text("Make this move")
                                .clicked()
                            {
                                cx.push(Action::Control(Control::Move(legal.notation.clone())));
                            }
                        }
                    });
                });
        },
    );
}

fn state_line(
    ui: &mut Ui,
    cx: &mut Cx<'_>,
    frame: &Frame,
    picture: &Picture,
    allowed: Allowed<'_>,
) {
    let live = &cx.editor.live;
    if frame.ending.is_some() && frame.past.is_none() {
        cx.command_button(ui, Button::new("Again"), Command::Restart);
        cx.command_button(ui, primary("Rematch", cx.theme), Command::Rematch);
    }
    let paused = if live.playing { "" } else { " (paused)" };
    let state = match (&frame.ending, allowed, frame.to_move) {
        (Some(ending), ..) => {
            let result = if live.spec.as_ref().is_some_and(|spec| !spec.seats.are_alike()) {
                ending.of_roles(|seat| live.side_name(seat).to_lowercase())
            } else {
                ending.in_words(|seat| live.side_name(seat))
            };
            RichText::new(format!("{} {result}", icons::TROPHY)).size(16.0).color(cx.theme.amber())
        }
        (_, Allowed::Moves(_), _) if picture.prompt.is_empty() => RichText::new("Your move"),
        (_, Allowed::Moves(_), _) => RichText::new(format!("Your move: {}", picture.prompt)),
        (_, Allowed::Orders, _) if !picture.prompt.is_empty() => {
            RichText::new(capitalised(&picture.prompt))
        }
        _ if live.is_real_time() => RichText::new(format!("Watching {}{paused}", live.name(0))),
        (_, _, mover) => {
            RichText::new(format!("{} to move{paused}", live.name(mover.unwrap_or(0))))
        }
    };
    ui.with_layout(Layout::left_to_right(Align::Center), |ui| ui.add(Label::new(state).truncate()));
}
