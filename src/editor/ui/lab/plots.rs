//! The score as the games came in, and the lengths of the games.

use egui::Ui;
use egui_plot::{Bar, BarChart, FilledArea, HLine, Legend, Line, LineStyle, Plot};
use tickwright_arena::lab::{Batch, Meeting, Pairs};

use super::Focus;
use crate::editor::look::theme::Theme;

/// A curve has about this many points, however many games there are.
const POINTS: usize = 200;

/// Makes a plot that cannot be panned or zoomed, so that the wheel scrolls the panel.
pub fn fixed<'a>(name: &str, theme: Theme) -> Plot<'a> {
    let plot = Plot::new(name)
        .height(170.0)
        .show_background(false)
        .grid_color(theme.line())
        .grid_spacing(12.0..=120.0)
        .y_axis_min_width(34.0);
    plot.allow_zoom(false)
        .allow_scroll(false)
        .allow_drag(false)
        .allow_boxed_zoom(false)
        .allow_axis_zoom_drag(false)
}

pub(super) fn score(ui: &mut Ui, theme: Theme, focus: &Focus<'_>) {
    let total = focus.tally.pairs.count();
    let mut pairs = Pairs::default();
    let mut curve = Vec::new();
    let mut band = [Vec::new(), Vec::new(), Vec::new()];
    let mut points = 0;
    // A pair's two games always come together.
    for pair in focus.report.games.array_windows().filter(|[first, second]| {
        first.pairing == focus.pairing && first.number % 2 == 0 && second.number % 2 == 1
    }) {
        let half_points = usize::from(pair[0].half_points + pair[1].half_points);
        pairs.0[half_points] += 1;
        points += half_points;
        if pairs.count() % total.div_ceil(POINTS).max(1) == 0 || pairs.count() == total {
            let games = 2.0 * pairs.count() as f64;
            let [low, high] = pairs.rating().score_interval;
            curve.push([games, 50.0 * points as f64 / games]);
            for (edge, value) in band.iter_mut().zip([games, 100.0 * low, 100.0 * high]) {
                edge.push(value);
            }
        }
    }
    // The first few pairs could be anywhere, and would flatten the rest.
    let reach = (0..band[0].len()).skip(band[0].len() / 8).map(|at| (band[1][at], band[2][at]));
    let even = even_score(&focus.report.results.batch);
    let (low, high) = reach.fold((even - 5.0, even + 5.0), |(low, high), (below, above)| {
        (low.min(below), high.max(above))
    });
    let plot = fixed("score", theme)
        .y_axis_formatter(|mark, _| format!("{}%", mark.value))
        .label_formatter(|at| match at {
            egui_plot::HoverPosition::NearDataPoint { position, .. } => {
                Some(format!("{:.1}% after {:.0} games", position.y, position.x))
            }
            _ => None,
        });
    let plot = plot.show(ui, |plot| {
        plot.set_plot_bounds_x(0.0..=(2 * total.max(1)) as f64);
        plot.set_plot_bounds_y(low - 2.0..=high + 2.0);
        plot.add(
            FilledArea::new("", &band[0], &band[1], &band[2])
                .fill_color(theme.blue().gamma_multiply(0.2))
                .allow_hover(false),
        );
        plot.hline(
            HLine::new("", even)
                .color(theme.muted())
                .style(LineStyle::dashed_loose())
                .allow_hover(false),
        );
        plot.line(Line::new("", curve).color(theme.blue()).width(2.0));
    });
    plot.response.accessible_name("Plot of the score");
}

/// Gives the percentage that A would score among equals.
fn even_score(batch: &Batch) -> f64 {
    let sharers = if batch.meeting == Meeting::Together {
        batch.teams.unwrap_or(batch.entrants.len()).max(2)
    } else {
        2
    };
    100.0 / sharers as f64
}

/// Plots the games by their length, and gives the length whose bar was clicked.
pub(super) fn lengths(ui: &mut Ui, theme: Theme, focus: &Focus<'_>) -> Option<u32> {
    let plot = fixed("lengths", theme)
        .include_y(0.0)
        .legend(Legend::default())
        .label_formatter(|_| None)
        .show(ui, |plot| {
            for (result, name, colour) in
                [(0, "lost", theme.red()), (1, "drew", theme.muted()), (2, "won", theme.green())]
            {
                let bars = focus.tally.lengths.iter().filter(|(_, counts)| counts[result] > 0).map(
                    |(&turns, counts)| {
                        Bar::new(turns.into(), counts[result] as f64)
                            .base_offset(counts[..result].iter().sum::<usize>() as f64)
                            .width(0.85)
                            .fill(colour.gamma_multiply(0.7))
                    },
                );
                let told = move |bar: &Bar, _: &BarChart| {
                    format!("{name} {} in turn {}\nClick to list them", bar.value, bar.argument)
                };
                plot.bar_chart(
                    BarChart::new(name, bars.collect())
                        .color(colour)
                        .element_formatter(Box::new(told)),
                );
            }
            plot.pointer_coordinate().map(|point| point.x.round() as u32)
        });
    plot.inner.filter(|turns| {
        plot.response.accessible_name("Plot of the lengths").clicked()
            && focus.tally.lengths.contains_key(turns)
    })
}
