//! A table of any length, whose rows can be clicked. The first column takes the room that the others leave.

use egui::{Align2, Color32, FontId, Rect, Response, Role, Sense, Ui, WidgetInfo, pos2, vec2};

use crate::editor::look::theme::Theme;
use crate::editor::ui::widgets::fitted;
use crate::lab::report::Cell;

const ROW_HEIGHT: f32 = 20.0;

/// A column's title, the tooltip that explains it, and its width.
pub type Column = (&'static str, &'static str, f32);

pub struct Row {
    pub cells: Vec<Cell>,
    pub indent: usize,
    pub colour: Color32,
}

/// Shows `rows` rows, each made by `row` as it comes into view, and gives the one that was clicked. Shares are tinted
/// by how far they are from `usual`. With an empty `tip`, the rows cannot be clicked.
pub fn show(
    ui: &mut Ui,
    theme: Theme,
    columns: &[Column],
    (rows, usual): (usize, f64),
    tip: &str,
    row: impl Fn(usize) -> Row,
) -> Option<usize> {
    let grid = Grid { theme, columns, width: ui.available_width() - 12.0, usual, tip };
    ui.spacing_mut().item_spacing.y = 0.0;
    grid.header(ui);
    let area = egui::ScrollArea::vertical().auto_shrink(false);
    let mut clicked = None;
    area.show_rows(ui, ROW_HEIGHT, rows, |ui, visible| {
        for place in visible {
            if grid.row(ui, row(place)).clicked() {
                clicked = Some(place);
            }
        }
    });
    clicked
}

struct Grid<'a> {
    theme: Theme,
    columns: &'a [Column],
    width: f32,
    usual: f64,
    tip: &'a str,
}

impl Grid<'_> {
    fn cell(&self, line: Rect, column: usize) -> Rect {
        let to_its_right: f32 = self.columns[column + 1..].iter().map(|(.., width)| width).sum();
        let right = line.left() + self.width - to_its_right;
        let (.., width) = self.columns[column];
        let left = if column == 0 { line.left() } else { right - width };
        line.with_max_x(right).with_min_x(left)
    }

    fn header(&self, ui: &mut Ui) {
        let Self { theme, columns, width, .. } = *self;
        let (header, _) = ui.allocate_exact_size(vec2(width, ROW_HEIGHT), Sense::hover());
        for (place, &(title, meaning, _)) in columns.iter().enumerate() {
            let area = self.cell(header, place);
            let (at, align) = if place == 0 {
                (area.left_center() + vec2(4.0, 0.0), Align2::LEFT_CENTER)
            } else {
                (area.right_center() - vec2(4.0, 0.0), Align2::RIGHT_CENTER)
            };
            ui.painter().text(
                at,
                align,
                title.to_uppercase(),
                FontId::proportional(10.5),
                theme.muted(),
            );
            ui.interact(area, ui.scope_id().with(("column", place)), Sense::hover())
                .on_hover_text(meaning);
        }
    }

    fn row(&self, ui: &mut Ui, Row { cells, indent, colour }: Row) -> Response {
        let Self { theme, width, usual, tip, .. } = *self;
        let (rect, response) = ui.allocate_exact_size(
            vec2(width, ROW_HEIGHT),
            if tip.is_empty() { Sense::hover() } else { Sense::click() },
        );
        response.widget_info(|| {
            WidgetInfo::labeled(
                Role::Button,
                true,
                cells.iter().map(Cell::to_string).collect::<Vec<_>>().join(", "),
            )
        });
        let painter = ui.painter();
        if response.hovered() || response.has_focus() {
            painter.rect_filled(rect, 4.0, theme.control());
        }
        for (place, value) in cells.iter().enumerate() {
            let area = self.cell(rect, place);
            let indent = if place == 0 { 4.0 + 12.0 * indent.min(10) as f32 } else { 0.0 };
            if let Cell::Share(Some(share)) = value {
                let tint = if *share < usual { theme.red() } else { theme.green() };
                painter.rect_filled(
                    area.shrink2(vec2(1.0, 1.5)),
                    3.0,
                    tint.gamma_multiply(((share - usual).abs() as f32 * 1.5).min(0.45)),
                );
            }
            let galley = fitted(
                painter,
                &value.to_string(),
                13.0,
                if place == 0 { colour } else { theme.text() },
                (area.width() - indent - 4.0).max(10.0),
                1,
            );
            let left = if place == 0 {
                area.left() + indent
            } else {
                area.right() - galley.size().x - 4.0
            };
            painter.galley(pos2(left, area.center().y - galley.size().y / 2.0), galley, colour);
        }
        if tip.is_empty() { response } else { response.on_hover_text(tip) }
    }
}
