//! The match in plain words, with whatever the trees print, and the old line beside it.

use egui::{Button, Response, Sense, Ui};

use super::Cx;
use super::widgets::{ListRow, LongList, banner, hint, icon_button};
use crate::editor::action::{Action, Command};
use crate::editor::look::icons;
use crate::editor::model::search::Place;
use crate::editor::prefs::docks::Panel;
use crate::editor::worker::{Frame, LogEntry, Request, Seek, Tone};

#[derive(Default)]
pub struct Log {
    compares: bool,
    /// The row that was last scrolled to, and where the panel was then.
    followed: Option<(Option<usize>, egui::Rect)>,
    rows: LongList,
    pairs: LongList,
}

impl Log {
    pub fn ui(&mut self, ui: &mut Ui, cx: &mut Cx<'_>) {
        let live = &cx.editor.live;
        let Some(frame) =
            live.frame().filter(|_| !live.log.entries.is_empty() || live.log.old_line.is_some())
        else {
            return hint(
                ui,
                match live.attachment {
                    Some(_) => {
                        "The watched agent's commands will be here, with whatever its scripts print, and every agent's faults."
                    }
                    None => {
                        "Press Play. Each move is told here, with whatever the scripts print. Click one to see why it was made."
                    }
                },
            );
        };
        if let Some(caption) = &live.caption {
            banner(ui, cx.theme, false, caption, |_| {});
        }
        if let Some((fork, old)) = &live.log.old_line {
            self.difference(ui, cx, frame);
            if self.compares {
                return side_by_side(ui, cx, &mut self.pairs, frame, *fork, old);
            }
        }
        let current = live.log.entries.iter().rposition(|entry| entry.moment <= frame.at);
        let has_moved =
            self.followed.replace((current, ui.max_rect())) != Some((current, ui.max_rect()));
        // Someone who reads back while the match plays on is not dragged along with it.
        let is_being_read = live.playing && ui.rect_contains_pointer(ui.max_rect());
        let wanted = current.filter(|_| has_moved && !is_being_read);
        self.rows.show(ui, live.log.entries.len(), wanted, frame.past.is_none(), |ui, place| {
            our_row(ui, cx, frame, &live.log.entries[place]);
        });
    }

    fn difference(&mut self, ui: &mut Ui, cx: &mut Cx<'_>, frame: &Frame) {
        let live = &cx.editor.live;
        let theme = cx.theme;
        let (text, colour) = match &frame.difference {
            Some((_, was)) => (
                format!(
                    "First difference, {}. Before, {}",
                    live.when(was.turn).to_lowercase(),
                    live.sentence(was)
                ),
                theme.amber(),
            ),
            None => ("No difference from the old line so far.".to_owned(), theme.blue()),
        };
        egui::Frame::new().fill(theme.tint(colour, 0.15)).inner_margin(4).corner_radius(4).show(
            ui,
            |ui| {
                ui.horizontal(|ui| {
                    ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                        ui.spacing_mut().item_spacing.x = 2.0;
                        if icon_button(ui, icons::X, "Forget the old line").clicked() {
                            cx.ask(Request::ForgetOldLine);
                        }
                        cx.command_button(
                            ui,
                            Button::new(icons::SWAP).frame_when_inactive(false),
                            Command::SwitchLines,
                        );
                        ui.toggle_value(&mut self.compares, "Compare")
                            .on_hover_text("Show the old line beside this one");
                        ui.with_layout(egui::Layout::top_down(egui::Align::Min), |ui| {
                            let label = ui.add(
                                egui::Label::new(egui::RichText::new(text).size(12.5))
                                    .wrap()
                                    .sense(Sense::click()),
                            );
                            if let Some((moment, _)) =
                                frame.difference.as_ref().filter(|_| label.clicked())
                            {
                                cx.ask(Request::Seek(Seek::To(*moment)));
                            }
                        });
                    });
                });
            },
        );
    }
}

/// Shows this line of play beside the old one, move for move, from where they part.
fn side_by_side(
    ui: &mut Ui,
    cx: &mut Cx<'_>,
    list: &mut LongList,
    frame: &Frame,
    fork: usize,
    old: &[LogEntry],
) {
    let shared = cx
        .editor
        .live
        .log
        .entries
        .iter()
        .filter(|entry| matches!(entry.tone, Tone::Move | Tone::Note));
    let ours: Vec<_> = shared.skip_while(|entry| entry.moment <= fork).collect();
    ui.columns(2, |columns| {
        columns[0].weak("This line");
        columns[1].weak("The old line");
    });
    list.show(ui, ours.len().max(old.len()), None, false, |ui, place| {
        ui.columns_const(|[left, right]| {
            if let Some(entry) = ours.get(place) {
                our_row(left, cx, frame, entry);
            }
            if let Some(entry) = old.get(place) {
                let differs =
                    frame.difference.as_ref().is_some_and(|(_, was)| was.moment == entry.moment);
                row(right, cx, entry, differs, "");
            }
        });
    });
}

fn our_row(ui: &mut Ui, cx: &mut Cx<'_>, frame: &Frame, entry: &LogEntry) {
    let is_a_trees_move = entry.tone == Tone::Move && entry.node.is_some();
    let differs = frame.difference.as_ref().is_some_and(|&(moment, _)| moment == entry.moment);
    let is_current =
        entry.tone == Tone::Move && entry.moment == frame.at && (frame.past.is_some() || differs);
    ui.set_opacity(if entry.moment > frame.at { 0.45 } else { 1.0 });
    if row(
        ui,
        cx,
        entry,
        is_current,
        if is_a_trees_move { "Click to see why." } else { "Click to go to this moment." },
    )
    .clicked()
    {
        cx.ask(Request::Seek(Seek::To(entry.moment)));
        match entry.node.clone() {
            Some((tree, _)) if is_a_trees_move => cx.actions.extend([
                Action::Show(tree, Place::Top),
                Action::Select(Vec::new()),
                Action::Front(Panel::Why),
            ]),
            Some((tree, node)) => cx.push(Action::Show(tree, Place::Node(node))),
            None => {}
        }
    }
}

fn row(ui: &mut Ui, cx: &Cx<'_>, entry: &LogEntry, selected: bool, tip: &str) -> Response {
    let theme = cx.theme;
    let sentence = cx.editor.live.sentence(entry);
    let icon = match entry.tone {
        Tone::Move => (theme.of_seat(entry.seat.unwrap_or(0)), icons::CARET_RIGHT),
        Tone::Print => (theme.muted(), icons::CHAT_TEXT),
        Tone::Note => (theme.amber(), icons::FLAG_CHECKERED),
        Tone::Event => (theme.violet(), icons::BELL),
        Tone::Intervention => (theme.teal(), icons::HAND),
        Tone::Warning | Tone::Error => theme.of_severity(entry.tone == Tone::Error),
    };
    ListRow { icon, title: &sentence, detail: "", selected }
        .show_wrapped(ui, theme, Sense::click())
        .on_hover_text(format!("{}. {tip}", cx.editor.live.when(entry.turn)))
}
