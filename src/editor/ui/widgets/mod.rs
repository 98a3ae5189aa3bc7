//! Small pieces that several panels use.

mod list_row;
mod long_list;
mod number;
mod prose;

use std::sync::Arc;

use egui::text::{LayoutJob, TextWrapping};
use egui::{Color32, FontId, Galley, Painter, Response, RichText, Ui, vec2};

pub use self::list_row::ListRow;
pub use self::long_list::LongList;
pub use self::number::NumberField;
pub use self::prose::prose;
use crate::editor::action::{Action, Command};
use crate::editor::look::theme::Theme;
use crate::editor::state::Editor;
use crate::text::words::capitalised;

/// Says on hover why a control is disabled.
pub fn explain_disabled(response: Response, obstacle: Option<&str>) -> Response {
    match obstacle {
        Some(obstacle) => response.on_disabled_hover_text(capitalised(obstacle)),
        None => response,
    }
}

/// Gives a control that shows no words of its own a name for screen readers, and a tooltip.
pub fn named(response: Response, name: &str, tip: &str) -> Response {
    response.accessible_name(name).on_hover_text(if tip.is_empty() { name } else { tip })
}

/// Shows a button that is only an icon.
pub fn icon_button(ui: &mut Ui, icon: &str, name: &str) -> Response {
    named(ui.add(egui::Button::new(icon).frame_when_inactive(false)), name, "")
}

/// Makes the accented button, for the one action of a view that most people want.
pub fn primary(text: &str, theme: Theme) -> egui::Button<'static> {
    egui::Button::new(RichText::new(text).color(theme.on_accent())).fill(theme.accent())
}

pub fn menu_item(
    ui: &mut Ui,
    command: Command,
    editor: Option<&Editor>,
    actions: &mut Vec<Action>,
) {
    let obstacle = command.obstacle(editor);
    let history = editor.map(|editor| editor.workspace.history_labels()).unwrap_or_default();
    let label = match (command, history) {
        (Command::Undo, [Some(step), _]) | (Command::Redo, [_, Some(step)]) => {
            format!("{} {step}", command.spec().label)
        }
        _ => command.spec().label.to_owned(),
    };
    let button = egui::Button::new(label).shortcut_text(command.shortcut_text(ui.ctx()));
    if explain_disabled(ui.add_enabled(obstacle.is_none(), button), obstacle).clicked() {
        actions.push(Action::Run(command));
    }
}

/// Shows the items of a menu, which scroll where the window is too low for them.
pub fn long_menu(ui: &mut Ui, items: impl FnOnce(&mut Ui)) {
    let height = ui.ctx().content_rect().height() - 50.0;
    ui.spacing_mut().item_spacing.y = 1.0;
    egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, items);
}

/// Shows a field that narrows the list under it.
pub fn filter_field(ui: &mut Ui, text: &mut String, name: &str) {
    let field = egui::TextEdit::singleline(text).hint_text("Filter").desired_width(f32::INFINITY);
    named(ui.add(field), name, "");
}

/// Shows the text that stands in the middle of an empty panel.
pub fn hint(ui: &mut Ui, text: &str) {
    ui.add_space((ui.available_height() / 2.0 - 50.0).clamp(6.0, 240.0));
    ui.vertical_centered(|ui| ui.label(prose(text, 13.5, ui.visuals().weak_text_color())));
    ui.add_space(6.0);
}

pub fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(4.0);
    ui.label(RichText::new(text.to_uppercase()).size(11.0).weak().extra_letter_spacing(0.6));
}

/// Lays text out on at most `rows` lines, and cuts it short with an ellipsis.
pub fn fitted(
    painter: &Painter,
    text: &str,
    size: f32,
    colour: Color32,
    width: f32,
    rows: usize,
) -> Arc<Galley> {
    // The size is rounded, since every distinct size takes room in the font atlas, and zooming passes through them all.
    let mut job = LayoutJob::simple(
        text.to_owned(),
        FontId::proportional((size * 2.0).round() / 2.0),
        colour,
        width,
    );
    job.wrap = TextWrapping {
        max_width: width,
        max_rows: rows,
        break_anywhere: rows == 1,
        ..Default::default()
    };
    painter.layout_job(job)
}

/// Shows a strip across a panel with something that must not be missed, and buttons for what can be done about it.
pub fn banner(
    ui: &mut Ui,
    theme: Theme,
    is_error: bool,
    text: &str,
    buttons: impl FnOnce(&mut Ui),
) {
    let (colour, icon) = theme.of_severity(is_error);
    egui::Frame::new().fill(theme.tint(colour, 0.15)).inner_margin(6).corner_radius(4).show(
        ui,
        |ui| {
            ui.set_width(ui.available_width());
            ui.horizontal_wrapped(|ui| {
                ui.colored_label(colour, icon);
                ui.label(prose(text, 13.5, theme.text()));
                buttons(ui);
            });
        },
    );
}

/// Whether no field, dialog or menu has the keyboard, so that the view last used may take it back.
pub fn keyboard_is_free(ui: &Ui) -> bool {
    ui.memory(|memory| memory.focused().is_none() && memory.top_modal_layer().is_none())
        && !egui::Popup::is_any_open(ui.ctx())
}

/// Shows a drop-down list of values, each with its label.
pub fn combo<T: PartialEq>(
    ui: &mut Ui,
    name: &str,
    tip: &str,
    chosen: &mut T,
    choices: impl IntoIterator<Item = (T, String)>,
    width: f32,
) {
    let choices: Vec<_> = choices.into_iter().collect();
    let shown = choices
        .iter()
        .find(|(choice, _)| choice == chosen)
        .map_or("…".to_owned(), |(_, label)| label.clone());
    let menu =
        egui::ComboBox::from_id_salt(name).width(width).selected_text(shown).show_ui(ui, |ui| {
            for (choice, label) in choices {
                ui.selectable_value(chosen, choice, label);
            }
        });
    named(menu.response, name, tip);
}

/// Shows a table of a report. Every row is laid out, so it suits only a short one.
pub fn table(ui: &mut Ui, table: &crate::lab::report::Table) {
    egui::Grid::new(table.name).striped(true).min_row_height(18.0).spacing([16.0, 2.0]).show(
        ui,
        |ui| {
            for column in &table.columns {
                ui.label(RichText::new(column.replace('_', " ").to_uppercase()).size(11.0).weak());
            }
            ui.end_row();
            for row in &table.rows {
                for text in row.iter().map(ToString::to_string) {
                    // A sentence takes the room that is left, and wraps there.
                    if text.len() > 40 {
                        let room = (ui.clip_rect().right() - ui.cursor().left() - 12.0).max(180.0);
                        let font = FontId::proportional(13.5);
                        ui.label(ui.painter().layout(text, font, ui.visuals().text_color(), room));
                    } else {
                        ui.label(text);
                    }
                }
                ui.end_row();
            }
        },
    );
}

/// Shows the answer to a question in a tinted box, at the top of a panel.
pub fn verdict(ui: &mut Ui, theme: Theme, colour: Color32, text: &str) {
    egui::Frame::new().fill(theme.tint(colour, 0.14)).inner_margin(10).corner_radius(6).show(
        ui,
        |ui| {
            ui.set_min_size(vec2(ui.available_width(), 22.0));
            ui.label(prose(text, 16.0, theme.text()));
        },
    );
}

/// Asks for a warning to be shown, from a widget that can push no action.
pub fn complain(context: &egui::Context, text: String) {
    context.data_mut(|data| data.insert_temp(complaint_id(), text));
}

pub fn take_complaint(context: &egui::Context) -> Option<String> {
    context.data_mut(|data| data.remove_temp(complaint_id()))
}

fn complaint_id() -> egui::Id {
    egui::Id::unique("complaint")
}

/// Shows widgets whose ids come from `name`, and not from their place on the screen.
///
/// A text field keeps the keyboard only while its id stays the same. So any field that a message or another row may
/// appear above, in answer to what is typed, belongs in one of these.
pub fn steady<R>(ui: &mut Ui, name: &str, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let id = ui.scope_id().with(("steady", name));
    ui.scope_builder(egui::UiBuilder::new().scope_id(id), contents).inner
}
