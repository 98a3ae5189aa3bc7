//! The dialogs that are only read: a report, the difference between two texts, the shortcuts and the rules.

use egui::{Key, Label, RichText, Ui};
use similar::{ChangeTag, TextDiff};

use super::{Reply, pressed};
use crate::editor::action::{COMMANDS, MENUS, Report};
use crate::editor::look::theme::Theme;
use crate::editor::state::Editor;
use crate::editor::ui::widgets::{heading, prose};
use crate::editor::ui::worlds::Extensions;
use crate::text::words::{capitalised, count};

/// A list is cut off after this many lines.
const MOST_LINES: usize = 300;

/// Scrolls what does not fit between a dialog's title and its buttons.
fn body(ui: &mut Ui, content: impl FnOnce(&mut Ui)) {
    let height = super::room_for_body(ui);
    let area = egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height);
    area.auto_shrink([false, true]).show(ui, content);
}

fn close_button(ui: &mut Ui) -> Reply {
    if ui.button("Close").clicked() || pressed(ui, Key::Enter) {
        Reply::Cancelled
    } else {
        Reply::Open
    }
}

pub(super) fn report(ui: &mut Ui, theme: Theme, report: &Report) -> Reply {
    ui.heading(capitalised(&report.done));
    body(ui, |ui| {
        for (lines, is_error) in [(&report.errors, true), (&report.warnings, false)] {
            let (colour, icon) = theme.of_severity(is_error);
            let title = match (lines.len(), is_error) {
                (0, _) => continue,
                (errors, true) => format!("{} to mend before it can run", count(errors, "error")),
                (warnings, false) => format!("{} to look at", count(warnings, "thing")),
            };
            ui.label(RichText::new(format!("{icon} {title}")).size(15.0).color(colour));
            findings(ui, theme, lines);
        }
    });
    let buttons = ui.horizontal(|ui| {
        let reply = close_button(ui);
        if ui.button("Copy the report").clicked() {
            ui.ctx().copy_text([&report.errors[..], &report.warnings].concat().join("\n"));
        }
        reply
    });
    buttons.inner
}

/// Lists lines of the form `file:line: message`. A file is named once, above its lines.
fn findings(ui: &mut Ui, theme: Theme, lines: &[String]) {
    let mut named_file = "";
    for line in lines.iter().take(MOST_LINES) {
        let (place, message) = line.split_once(": ").unwrap_or(("", line));
        let (file, number) = place.rsplit_once(':').unwrap_or((place, ""));
        if file != named_file {
            ui.strong(file);
            named_file = file;
        }
        ui.horizontal_top(|ui| {
            ui.add_sized([44.0, 16.0], Label::new(RichText::new(number).weak()));
            ui.add(Label::new(prose(&capitalised(message), 13.5, theme.text())).wrap());
        });
    }
    if lines.len() > MOST_LINES {
        ui.weak("Copy the report to read the rest.");
    }
}

/// Two versions of a file, as the lines in which they differ.
pub struct Difference {
    title: String,
    /// The names of the two versions: the one whose lines are taken out, and the one whose lines are put in.
    sides: [&'static str; 2],
    lines: Vec<(Option<ChangeTag>, String)>,
}

impl Difference {
    pub fn of(
        title: String,
        [(old_side, old), (new_side, new)]: [(&'static str, &str); 2],
    ) -> Self {
        let diff =
            TextDiff::configure().timeout(std::time::Duration::from_secs(1)).diff_lines(old, new);
        let mut lines = Vec::new();
        for group in diff.grouped_ops(2) {
            let first = group.first().map_or(0, |op| op.new_range().start);
            lines.push((None, format!("From line {}", first + 1)));
            let changes = group.iter().flat_map(|op| diff.iter_changes(op));
            lines.extend(
                changes.map(|change| (Some(change.tag()), change.value().trim_end().to_owned())),
            );
        }
        Self { title, sides: [old_side, new_side], lines }
    }

    pub(super) fn ui(&self, ui: &mut Ui, theme: Theme) -> Reply {
        ui.heading(&self.title);
        ui.horizontal(|ui| {
            ui.colored_label(theme.red(), format!("- {}", self.sides[0]));
            ui.colored_label(theme.green(), format!("+ {}", self.sides[1]));
        });
        body(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            for (tag, line) in self.lines.iter().take(MOST_LINES) {
                let (mark, colour) = match tag {
                    None => {
                        heading(ui, line);
                        continue;
                    }
                    Some(ChangeTag::Delete) => ('-', theme.red()),
                    Some(ChangeTag::Insert) => ('+', theme.green()),
                    Some(ChangeTag::Equal) => (' ', theme.muted()),
                };
                ui.label(RichText::new(format!("{mark} {line}")).monospace().color(colour));
            }
            if self.lines.is_empty() {
                ui.weak("Their lines are the same.");
            } else if self.lines.len() > MOST_LINES {
                ui.weak(format!("And {} more lines.", self.lines.len() - MOST_LINES));
            }
        });
        close_button(ui)
    }
}

pub(super) fn shortcuts(ui: &mut Ui) -> Reply {
    const MOUSE: [(&str, &str); 7] = [
        ("Select; add to the selection", "Click; Ctrl+click"),
        ("Box select", "Drag the background"),
        ("Move or reparent", "Drag a node"),
        ("Pan", "Right or middle drag"),
        ("Zoom", "Wheel"),
        ("Go to definition", "Double-click"),
        ("Maximise a panel", "Double-click its tab"),
    ];
    let mut groups = vec![("Mouse", MOUSE.map(|(what, how)| (what, how.to_owned())).to_vec())];
    for menu in MENUS {
        let commands = COMMANDS.iter().filter(|spec| spec.menu == menu && spec.shortcut.is_some());
        let rows = commands.map(|spec| {
            (spec.label.split(':').next().unwrap_or_default(), spec.command.shortcut_text(ui.ctx()))
        });
        groups.push((menu, rows.collect()));
    }
    ui.heading("Keyboard and mouse");
    body(ui, |ui| {
        ui.spacing_mut().item_spacing = egui::vec2(24.0, 2.0);
        ui.columns(((ui.available_width() / 300.0) as usize).max(1), |columns| {
            for (title, rows) in groups {
                let Some(ui) = columns.iter_mut().min_by_key(|column| column.cursor().top() as i32)
                else {
                    continue;
                };
                heading(ui, title);
                for (what, how) in rows {
                    let how = |ui: &mut Ui| ui.label(RichText::new(how).size(12.5).weak());
                    let what = |ui: &mut Ui| ui.label(RichText::new(what).size(12.5));
                    egui::Sides::new()
                        .height(16.0)
                        .spacing(8.0)
                        .shrink_left()
                        .wrap()
                        .show(ui, what, how);
                }
            }
        });
    });
    close_button(ui)
}

pub(super) fn rules(ui: &mut Ui, editor: Option<&Editor>, extensions: &Extensions) -> Reply {
    let on_the_table = editor.and_then(|editor| editor.live.spec.as_ref());
    let spec = on_the_table.unwrap_or(extensions.worlds.default_world());
    body(ui, |ui| {
        let has_own_page = extensions.panel_of(&spec.name).is_some_and(|mut panel| panel.rules(ui));
        if !has_own_page {
            crate::editor::ui::table::how_to_play(ui, &spec.title, &spec.how_to_play);
        }
    });
    close_button(ui)
}
