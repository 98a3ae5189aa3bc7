//! Draws on each node how often it has run in this match, how it ended, and what its Lua cost.

use std::collections::BTreeMap;

use egui::{Align2, FontId, Painter, Rect, vec2};
use tickwright_arena::replay::NodeProfile;

use crate::editor::look::theme::Theme;
use crate::editor::model::Id;
use crate::editor::worker::ByNode;
use crate::text::words::count;

pub struct Profile<'a> {
    nodes: Option<&'a BTreeMap<Id, NodeProfile>>,
    /// The Lua instructions that all of the seat's trees have run.
    instructions: u64,
}

impl<'a> Profile<'a> {
    pub fn of(all: &'a ByNode<NodeProfile>, tree: &str) -> Self {
        let instructions = all
            .values()
            .flat_map(BTreeMap::values)
            .fold(0_u64, |sum, node| sum.saturating_add(node.instructions));
        Self { nodes: all.get(tree), instructions }
    }

    pub fn node(&self, id: &Id) -> Option<&'a NodeProfile> {
        self.nodes?.get(id)
    }

    fn share(&self, node: &NodeProfile) -> f32 {
        node.instructions as f32 / self.instructions.max(1) as f32
    }

    /// Paints a bar of outcomes along a node's foot, and a tag that glows with the node's share of the Lua.
    pub fn paint(&self, painter: &Painter, id: &Id, rect: Rect, zoom: f32, theme: Theme) {
        let node = self.node(id).copied().unwrap_or_default();
        let foot = rect.shrink2(vec2(8.0 * zoom, 0.0)).with_min_y(rect.bottom() - 3.0 * zoom);
        let running = node.ticks - node.successes - node.failures;
        let mut left = foot.left();
        for (ticks, colour) in [
            (node.successes, theme.green()),
            (running, theme.amber()),
            (node.failures, theme.red()),
        ]
        .into_iter()
        .filter(|&(ticks, _)| ticks > 0)
        {
            let right = left + foot.width() * ticks as f32 / node.ticks as f32;
            painter.rect_filled(foot.with_min_x(left).with_max_x(right), 0.0, colour);
            left = right;
        }
        let text = match (node.ticks, self.share(&node) * 100.0) {
            (0, _) => "never".to_owned(),
            (ticks, ..0.5) => format!("{ticks}×"),
            (ticks, share) => format!("{ticks}× {share:.0}%"),
        };
        let galley = painter.layout_no_wrap(
            text,
            FontId::proportional((11.5 * zoom).round().max(8.0)),
            theme.text(),
        );
        let tag = Align2::RIGHT_CENTER.anchor_size(
            rect.right_top() + vec2(6.0, 3.0) * zoom,
            galley.size() + vec2(8.0 * zoom, 0.0),
        );
        painter.rect_filled(
            tag,
            5.0 * zoom,
            theme.control().lerp_to_gamma(theme.orange(), self.share(&node).sqrt() * 0.7),
        );
        painter.galley(tag.center() - galley.size() / 2.0, galley, theme.text());
    }

    pub fn describe(&self, id: &Id) -> String {
        let Some(node) = self.node(id) else { return "It has not run in this match.".to_owned() };
        format!(
            "{}: {} succeeded, {} failed, {} halted. About {} Lua instructions, {:.0}% of this seat's.",
            count(node.ticks as usize, "tick"),
            node.successes,
            node.failures,
            node.halts,
            node.instructions,
            self.share(node) * 100.0
        )
    }
}
