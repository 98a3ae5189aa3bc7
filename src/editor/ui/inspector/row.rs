//! The layout of one row of the inspector, and the outline that draws the eye to a row.

use egui::{Align, Layout, Ui, vec2};

/// The field whose row is outlined. It is kept in egui's memory between frames.
#[derive(Clone, Default)]
struct Highlight {
    field: String,
    /// This is true for one frame, in which the row scrolls into view.
    is_new: bool,
}

fn highlight_id() -> egui::Id {
    egui::Id::unique("pointed field")
}

/// Shows a label, and beside it an editor with room for one button after it.
pub fn labelled<R>(
    ui: &mut Ui,
    name: &str,
    doc: &str,
    editor: impl FnOnce(&mut Ui) -> R,
    button: impl FnOnce(&mut Ui),
) -> R {
    let total = ui.available_width();
    let across = Layout::left_to_right(Align::Center);
    let label = (total * 0.3).clamp(64.0, 110.0);
    let row = ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        ui.allocate_ui_with_layout(vec2(label, 22.0), across, |ui| {
            ui.set_width(label);
            ui.add(egui::Label::new(egui::RichText::new(name).weak()).truncate())
                .on_hover_text(doc);
        });
        let edited = ui.allocate_ui_with_layout(vec2(total - label - 38.0, 22.0), across, |ui| {
            ui.set_width(total - label - 38.0);
            editor(ui)
        });
        button(ui);
        edited.inner
    });
    if let Some(highlight) = ui.data(|data| data.get_temp::<Highlight>(highlight_id()))
        && highlight.field == name
        && !name.is_empty()
    {
        ui.painter().rect_stroke(
            row.response.rect,
            4.0,
            (2.0, ui.visuals().warn_fg_color),
            egui::StrokeKind::Inside,
        );
        if highlight.is_new {
            row.response.scroll_to_me(Some(Align::Center));
        }
    }
    row.inner
}

/// Outlines the row of the field that has been asked for, until the next click.
pub(super) fn highlight(ui: &Ui, field: Option<&str>) {
    let is_dismissed = ui.input(|input| input.pointer.any_pressed());
    ui.data_mut(|data| {
        let highlight: &mut Highlight = data.get_temp_mut_or_default(highlight_id());
        match field {
            Some(field) => *highlight = Highlight { field: field.to_owned(), is_new: true },
            None if is_dismissed => *highlight = Highlight::default(),
            None => highlight.is_new = false,
        }
    });
}
