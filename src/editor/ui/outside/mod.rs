//! In the table's place: an attached game or a recording, with its picture and its agents.

mod crowd;
mod trial;

pub use crowd::Crowd;
use egui::emath::TSTransform;
use egui::{Button, Rect, Sense, Ui, Vec2, pos2, vec2};
use tickwright_runtime::Drawing;
use tickwright_runtime::picture::Picture;

use super::widgets::banner;
use super::{Cx, overlay, picture};
use crate::editor::action::Command;
use crate::editor::worker::{Attachment, Frame, Request};
use crate::text::words::capitalised;

/// The picture takes at most this share of the panel's height.
const PICTURE_SHARE: f32 = 0.55;

pub fn ui(ui: &mut Ui, cx: &mut Cx<'_>, attachment: &Attachment, crowd: &mut Crowd) {
    if let Some(trouble) = &attachment.trouble {
        banner(ui, cx.theme, false, &capitalised(trouble), |ui| {
            if !attachment.is_recording {
                cx.command_button(ui, Button::new("Another address or token…"), Command::Attach);
            }
        });
    }
    if let Some(frame) = cx.editor.live.frame() {
        trial::ui(ui, cx, frame, attachment);
        match &frame.picture {
            Some(picture) => game_picture(ui, cx, attachment, frame, picture),
            None => drawings_alone(ui, cx, &frame.drawings),
        }
    }
    if attachment.trouble.is_none() || !attachment.agents.is_empty() {
        crowd.ui(ui, cx, attachment);
    }
}

/// Takes room for something of this shape, and lays the table's felt there.
fn felt(ui: &mut Ui, cx: &Cx<'_>, shape: Vec2) -> Rect {
    let width = ui.available_width();
    let height =
        (width * shape.y / shape.x + 12.0).max(80.0).min(ui.available_height() * PICTURE_SHARE);
    let area = ui.allocate_exact_size(vec2(width, height), Sense::hover()).0;
    ui.painter().rect_filled(area, 8.0, cx.theme.felt());
    area
}

fn game_picture(
    ui: &mut Ui,
    cx: &mut Cx<'_>,
    attachment: &Attachment,
    frame: &Frame,
    picture: &Picture,
) {
    let area = felt(ui, cx, picture.size.into());
    let clicked = picture::show_read_only(ui, cx, area, frame, picture);
    if let Some(agent) =
        attachment.agents.iter().find(|agent| Some(agent.entity as usize) == clicked)
    {
        cx.ask(Request::Follow(agent.id));
    }
}

/// Shows the agent's drawings as large as they fit, for a game that sends no picture.
fn drawings_alone(ui: &mut Ui, cx: &mut Cx<'_>, drawings: &[Drawing]) {
    let point = |&[x, y, _]: &[f64; 3]| pos2(x as f32, y as f32);
    let reach = |drawing: &Drawing| match drawing {
        Drawing::Line { from, to, .. } => Rect::from_two_pos(point(from), point(to)),
        Drawing::Circle { centre, radius, .. } => {
            Rect::from_pos(point(centre)).expand(*radius as f32)
        }
        Drawing::Text { at, .. } => Rect::from_pos(point(at)),
        _ => Rect::NOTHING,
    };
    let now = drawings.iter().map(reach).fold(Rect::NOTHING, Rect::union);
    // The view only grows, so that it neither jumps nor comes and goes from tick to tick.
    let id = ui.scope_id().with(("drawn", cx.editor.live.games));
    let seen = ui.data_mut(|data| {
        let seen = data.get_temp_mut_or(id, Rect::NOTHING);
        *seen = seen.union(now);
        *seen
    });
    if seen.is_finite() {
        let area = felt(ui, cx, vec2(3.0, 1.0));
        let scaling = (area.shrink(16.0).size() / seen.size().max(Vec2::splat(1.0))).min_elem();
        let translation = area.center() - seen.center() * scaling;
        overlay::show(ui, cx, area, TSTransform::new(translation, scaling));
    }
}
