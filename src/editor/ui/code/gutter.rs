//! What stays at the left of the text: line numbers, breakpoints, the line being stepped, costs and coverage.

use egui::{Align2, FontId, Painter, Rect, Response, Sense, Ui, pos2};
use tickwright_runtime::probe::{LineCount, LineCounts};

use super::page::Line;
use super::source::{FONT, Source};
use super::{Cx, ShownFile};
use crate::editor::action::Action;
use crate::editor::commands::toggle_breakpoint;
use crate::editor::look::icons;
use crate::editor::prefs::docks::Panel;
use crate::text::words::count;

const MARKS: f32 = 18.0;
const DIGIT: f32 = 7.6;
const COSTS: f32 = 50.0;

fn costs<'a>(cx: &Cx<'a>) -> Option<&'a LineCounts> {
    cx.editor.live.frame().filter(|_| cx.editor.overlays.profile).map(|frame| &frame.line_costs)
}

pub fn width(cx: &Cx<'_>, source: &Source) -> f32 {
    let digits = source.lines().to_string().len().max(2);
    MARKS + DIGIT * digits as f32 + 9.0 + costs(cx).map_or(0.0, |_| COSTS)
}

pub fn ui(
    ui: &Ui,
    cx: &mut Cx<'_>,
    file: &ShownFile<'_>,
    rect: Rect,
    lines: &[Line],
    caret_line: usize,
) {
    let painter = ui.painter_at(rect);
    let theme = cx.theme;
    let all_costs = costs(cx);
    let dearest = all_costs
        .into_iter()
        .flat_map(|files| files.values())
        .flatten()
        .map(|(_, count)| count.cost)
        .max();
    // While the file has an error, the match runs an older version, whose line numbers differ.
    let is_in_play = !file.problems.iter().any(|found| found.is_error() && found.code() != "fault");
    let own_costs = all_costs.and_then(|files| files.get(file.path)).filter(|_| is_in_play);
    for line in lines {
        let cell = Rect::from_x_y_ranges(rect.x_range(), line.heights);
        let worst = file
            .problems
            .iter()
            .filter(|found| found.line() == Some(line.number))
            .map(|found| found.is_error())
            .max();
        let plain = if line.number == caret_line {
            theme.text()
        } else {
            theme.muted().gamma_multiply(0.75)
        };
        let colour = worst.map_or(plain, |is_error| theme.of_severity(is_error).0);
        let right = rect.right() - 8.0 - all_costs.map_or(0.0, |_| COSTS);
        painter.text(pos2(right, cell.top()), Align2::RIGHT_TOP, line.number, FONT, colour);
        let cost = own_costs.and_then(|lines| lines.get(&line.number));
        if let Some((cost, dearest)) = cost.zip(dearest) {
            paint_cost(
                &painter,
                cx,
                cell.with_min_x(right + 4.0).with_max_x(rect.right() - 4.0),
                cost,
                dearest,
            );
        }
        let response =
            ui.interact(cell.intersect(rect), file.id.with(("gutter", line.number)), Sense::CLICK);
        response.widget_info(|| {
            egui::WidgetInfo::labeled(egui::Role::Button, true, format!("Line {}", line.number))
        });
        paint_marks(&painter, cx, file, line, &response);
        let response = response.on_hover_ui(|ui| explain(ui, cx, file, line.number, cost));
        if response.clicked() {
            cx.push(toggle_breakpoint(cx.editor, file.path, &file.text, line.number));
        } else if response.secondary_clicked() {
            cx.push(Action::Front(Panel::Breakpoints));
        }
    }
}

fn has_run(cx: &Cx<'_>, file: &ShownFile<'_>, line: usize) -> Option<bool> {
    cx.editor
        .live
        .scenarios
        .coverage
        .as_ref()
        .filter(|_| cx.editor.overlays.coverage && !file.is_as_it_ran)?
        .has_run(file.path, line)
}

fn paint_marks(
    painter: &Painter,
    cx: &Cx<'_>,
    file: &ShownFile<'_>,
    line: &Line,
    response: &Response,
) {
    let theme = cx.theme;
    let rect = painter.clip_rect();
    let centre = pos2(rect.left() + MARKS / 2.0, line.heights.min + 7.5);
    match cx.editor.view.breakpoints.on_line(file.path, line.number) {
        Some(breakpoint) if breakpoint.condition.trim().is_empty() => {
            painter.circle_filled(centre, 4.5, theme.red());
        }
        Some(_) => {
            painter.circle_stroke(centre, 3.7, (2.0, theme.red()));
        }
        None if response.hovered() => {
            painter.circle_filled(centre, 4.5, theme.red().gamma_multiply(0.35));
        }
        None => {}
    }
    if file.stop.as_ref().is_some_and(|stop| stop.line == line.number) {
        painter.text(
            centre,
            Align2::CENTER_CENTER,
            icons::ARROW_RIGHT,
            FontId::proportional(15.0),
            theme.amber(),
        );
    }
    if let Some(has_run) = has_run(cx, file, line.number) {
        let colour = if has_run { theme.green().gamma_multiply(0.45) } else { theme.red() };
        let width = if has_run { 1.5 } else { 4.0 };
        painter.rect_filled(
            Rect::from_x_y_ranges(rect.right() - width..=rect.right(), line.heights),
            0.0,
            colour,
        );
    }
}

fn paint_cost(painter: &Painter, cx: &Cx<'_>, cell: Rect, count: &LineCount, dearest: u64) {
    let share = count.cost as f32 / dearest.max(1) as f32;
    let bar = cell.shrink2(egui::vec2(0.0, 1.0)).with_min_x(cell.right() - cell.width() * share);
    painter.rect_filled(bar, 2.0, cx.theme.orange().gamma_multiply(0.4));
    let words = match count.cost {
        0..1000 => count.cost.to_string(),
        1000..1_000_000 => format!("{:.1}k", count.cost as f64 / 1e3),
        _ => format!("{:.1}M", count.cost as f64 / 1e6),
    };
    painter.text(
        cell.right_top() + egui::vec2(-2.0, 1.0),
        Align2::RIGHT_TOP,
        words,
        FontId::proportional(11.0),
        cx.theme.text(),
    );
}

fn explain(ui: &mut Ui, cx: &Cx<'_>, file: &ShownFile<'_>, line: usize, cost: Option<&LineCount>) {
    if let Some(LineCount { runs, cost }) = cost {
        ui.label(format!(
            "In this match it ran {}, for {cost} of the Lua budget.",
            count(*runs as usize, "time")
        ));
    }
    if has_run(cx, file, line) == Some(false) {
        ui.label("No scenario reaches this line.");
    }
    ui.weak("Click to set or clear a breakpoint. Right-click to give it a condition.");
}
