//! Draws on the tree how often each node ran in an experiment, and how it differs from another version.

use egui::{Align2, FontId, Painter, Rect, Stroke, StrokeKind, vec2};
use rustc_hash::FxHashMap;
use tickwright_arena::lab::{ChangeKind, NodeUse};

use crate::editor::look::theme::Theme;
use crate::editor::model::Id;
use crate::editor::state::lab::experiment::Experiment;
use crate::lab::report::words::percent;
use crate::text::words::count;

#[derive(Default)]
pub struct Findings<'a> {
    uses: FxHashMap<Id, &'a NodeUse>,
    /// Each node's changes, each with a sentence that lacks its full stop.
    changes: FxHashMap<Id, Vec<(ChangeKind, String)>>,
}

impl<'a> Findings<'a> {
    pub fn of(experiment: &'a Experiment, tree: &str) -> Option<Self> {
        let report = experiment.report.as_ref()?;
        let (pairing, side) = experiment.focus;
        let mut findings = Self::default();
        let id = |file: &str, position| {
            Some(experiment.node(file, position).filter(|_| file == tree)?.1)
        };
        // The old version's nodes are not the ones on the canvas.
        let side = if report.results.batch.entrants.iter().any(|entrant| entrant.is_old) {
            0
        } else {
            side
        };
        let nodes = &report.results.tallies.get(pairing)?.nodes[side];
        findings
            .uses
            .extend(nodes.iter().filter_map(|node| Some((id(&node.file, node.position)?, node))));
        for (id, change) in report
            .changes
            .iter()
            .filter_map(|change| Some((id(&change.file, change.position?)?, change)))
        {
            findings.mark(id, change.kind, change.text.clone());
        }
        Some(findings)
    }

    pub fn mark(&mut self, id: Id, kind: ChangeKind, text: String) {
        self.changes.entry(id).or_default().push((kind, text));
    }

    pub fn paint(&self, painter: &Painter, id: &Id, rect: Rect, zoom: f32, theme: Theme) {
        let font = FontId::proportional((11.5 * zoom).round().max(8.0));
        if let Some(node) = self.uses.get(id) {
            let (text, fill, ink) = match node.ticks {
                0 => ("never ran".to_owned(), theme.amber(), theme.canvas()),
                ticks => (
                    format!(
                        "{} · {:.0}%",
                        short_count(ticks),
                        100.0 * node.successes as f32 / ticks as f32
                    ),
                    theme.control(),
                    theme.text(),
                ),
            };
            let galley = painter.layout_no_wrap(text, font.clone(), ink);
            let tag = Align2::RIGHT_BOTTOM.anchor_size(
                rect.right_bottom() + vec2(10.0, 2.0) * zoom,
                galley.size() + vec2(8.0 * zoom, 0.0),
            );
            painter.rect_filled(tag, 5.0 * zoom, fill);
            painter.galley(tag.center() - galley.size() / 2.0, galley, ink);
        }
        let mut kinds: Vec<_> =
            self.changes.get(id).into_iter().flatten().map(|(kind, _)| *kind).collect();
        kinds.dedup();
        for (kind, slot) in kinds.into_iter().zip(0_u8..) {
            let (colour, icon) = theme.of_change(kind);
            let centre = rect.left_bottom() + vec2(4.0 + 19.0 * f32::from(slot), -2.0) * zoom;
            if slot == 0 && kind != ChangeKind::Removed {
                painter.rect_stroke(
                    rect.expand(2.0 * zoom),
                    8.0 * zoom,
                    Stroke::new(2.0, colour),
                    StrokeKind::Outside,
                );
            }
            painter.circle_filled(centre, 9.0 * zoom, colour);
            painter.text(centre, Align2::CENTER_CENTER, icon, font.clone(), theme.canvas());
        }
    }

    pub fn describe(&self, id: &Id) -> impl Iterator<Item = String> {
        let ran = self.uses.get(id).map(|node| match node.ran.score() {
            None => "It never ran in the experiment.".to_owned(),
            Some(score) => format!(
                "{}, of which {} succeeded. It ran in {}, with a score of {}.",
                count(node.ticks, "tick"),
                node.successes,
                count(node.ran.games, "game"),
                percent(score)
            ),
        });
        ran.into_iter()
            .chain(self.changes.get(id).into_iter().flatten().map(|(_, text)| format!("{text}.")))
    }
}

/// Writes a count briefly, as in `950×`, `12k×` or `3.4M×`.
fn short_count(times: usize) -> String {
    match times {
        ..10_000 => format!("{times}×"),
        10_000..1_000_000 => format!("{}k×", times / 1000),
        _ => format!("{:.1}M×", times as f64 / 1e6),
    }
}
