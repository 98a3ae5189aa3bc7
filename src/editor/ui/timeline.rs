//! The bar that moves the table, the tree, the blackboard and the log through the match together.

use egui::{
    Align, Button, Label, Layout, Painter, Pos2, Rect, Role, Sense, Stroke, Ui, WidgetInfo, pos2,
    vec2,
};

use super::Cx;
use super::widgets::{combo, primary};
use crate::editor::action::Command;
use crate::editor::live::Live;
use crate::editor::look::icons;
use crate::editor::look::theme::Theme;
use crate::editor::worker::{Frame, Request, Seek, Stride, Tone};

/// The bar is this tall so that the curve of the chance of winning can be read.
pub const HEIGHT: f32 = 34.0;

/// The track spans at least this many steps, so that a short match does not stretch to fill it.
const LEAST_SPAN: usize = 60;

#[derive(Default)]
pub struct Timeline {
    stride: Stride,
}

impl Timeline {
    pub fn ui(&mut self, ui: &mut Ui, cx: &mut Cx<'_>) {
        let Some(frame) = cx.editor.live.frame() else {
            ui.weak("The match's timeline will be here.");
            return;
        };
        let [back, forward] = match self.stride {
            Stride::Node => [Command::BackNode, Command::NextNode],
            Stride::Tick => [Command::BackTick, Command::Step],
            Stride::Move => [Command::BackMove, Command::NextMove],
            Stride::Turn => [Command::BackTurn, Command::NextTurn],
        };
        ui.spacing_mut().item_spacing.x = 4.0;
        cx.command_button(ui, Button::new(icons::CARET_LEFT), back);
        let strides = [Stride::Node, Stride::Tick, Stride::Move, Stride::Turn]
            .map(|stride| (stride, format!("{stride:?}")));
        combo(ui, "Step by", "How far the arrows go", &mut self.stride, strides, 66.0);
        cx.command_button(ui, Button::new(icons::CARET_RIGHT), forward);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let is_only_on_record =
                frame.on_record.as_ref().is_some_and(|record| !record.can_rewind);
            let (label, command) = if is_only_on_record {
                ("Take it back", Command::TakeBack)
            } else {
                ("Play on from here", Command::PlayOn)
            };
            let label = format!("{} {label}", icons::CLOCK_COUNTER_CLOCKWISE);
            let button =
                if frame.past.is_some() { primary(&label, cx.theme) } else { Button::new(label) };
            cx.command_button(ui, button, command);
            cx.command_button(ui, Button::new("Now"), Command::Present);
            let live = &cx.editor.live;
            let place = if live.attachment.is_some() {
                format!("Tick {} of {}", frame.step, frame.steps)
            } else {
                let moves =
                    live.log.entries.iter().filter(|entry| entry.tone == Tone::Move).count();
                format!("Move {} of {moves}", frame.moves)
            };
            let (text, colour) = frame
                .remark
                .as_ref()
                .map_or((&place, cx.theme.muted()), |remark| (remark, cx.theme.amber()));
            let width = if frame.remark.is_some() {
                (ui.available_width() * 0.4).min(380.0)
            } else {
                124.0
            };
            ui.add_sized(
                [width, 22.0],
                Label::new(egui::RichText::new(text).color(colour)).truncate(),
            );
            track(ui, cx, frame);
        });
    }
}

/// Shows the track, and seeks to the step that is clicked or dragged to.
fn track(ui: &mut Ui, cx: &mut Cx<'_>, frame: &Frame) {
    let (rect, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), HEIGHT), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| WidgetInfo::labeled(Role::Slider, true, "Timeline"));
    let track =
        Track { live: &cx.editor.live, frame, theme: cx.theme, rect, painter: ui.painter_at(rect) };
    track.paint();
    if let Some(pointer) = response.interact_pointer_pos() {
        let wanted = track.step_at(pointer.x);
        if wanted != frame.step {
            cx.ask(Request::Seek(Seek::Step(wanted)));
        }
    }
    if let Some(pointer) = response.hover_pos() {
        response.on_hover_text_at_pointer(track.tip_at(pointer));
    }
}

/// The picture of a match from left to right: its moves, its events, and the first seat's chance of winning.
struct Track<'a> {
    live: &'a Live,
    frame: &'a Frame,
    theme: Theme,
    rect: Rect,
    painter: Painter,
}

impl Track<'_> {
    /// Gives the number of steps that the track's width stands for.
    fn span(&self) -> f32 {
        self.frame.steps.max(LEAST_SPAN) as f32
    }

    fn inner(&self) -> Rect {
        self.rect.shrink2(vec2(8.0, 0.0))
    }

    fn x_of(&self, step: usize) -> f32 {
        self.inner().left() + self.inner().width() * step as f32 / self.span()
    }

    fn step_at(&self, x: f32) -> usize {
        let share = (x - self.inner().left()) / self.inner().width();
        ((share * self.span()).round() as usize).min(self.frame.steps)
    }

    fn paint(&self) {
        let Self { live, frame, theme, rect, painter } = self;
        painter.rect_filled(*rect, 5.0, theme.canvas());
        self.paint_recorded_stretches();
        let has_curve = self.paint_win_chance();
        self.paint_marks(has_curve);
        if let Some((moment, _)) = &frame.difference
            && let Some(entry) = live.log.entries.iter().find(|entry| entry.moment == *moment)
        {
            painter.circle_stroke(
                pos2(self.x_of(entry.step), rect.center().y),
                8.5,
                Stroke::new(2.0, theme.amber()),
            );
        }
        painter.vline(self.x_of(frame.step), rect.y_range(), Stroke::new(2.0, theme.text()));
    }

    /// Hatches the steps that can only be viewed, and tints those of a trial.
    fn paint_recorded_stretches(&self) {
        let Self { frame, theme, rect, painter, .. } = self;
        let Some(on_record) = &frame.on_record else { return };
        let stretch = |from: usize, to: usize| {
            Rect::from_x_y_ranges(self.x_of(from.saturating_sub(1))..=self.x_of(to), rect.y_range())
        };
        for steps in &on_record.only_viewed {
            hatch(painter, stretch(steps.start, steps.end - 1), theme.muted().gamma_multiply(0.5));
        }
        if let Some(first) = on_record.trial.as_ref().and_then(|trial| trial.first_step) {
            painter.rect_filled(
                stretch(first, frame.steps),
                0.0,
                theme.teal().gamma_multiply(0.25),
            );
        }
    }

    /// Paints the first seat's chance of winning, and says whether there was enough of it to make a curve.
    fn paint_win_chance(&self) -> bool {
        let Self { live, theme, rect, painter, .. } = self;
        let y_of = |chance: f64| egui::lerp(rect.bottom() - 5.0..=rect.top() + 1.0, chance as f32);
        let moves = live.log.entries.iter().filter(|entry| entry.tone == Tone::Move);
        let curve: Vec<_> = moves
            .filter_map(|entry| Some(pos2(self.x_of(entry.step), y_of(entry.win_chance?))))
            .collect();
        for &[from, to] in curve.array_windows() {
            let ahead = theme.of_seat(usize::from(to.y > y_of(0.5)));
            painter.rect_filled(
                Rect::from_two_pos(pos2(from.x, y_of(0.5)), to),
                0.0,
                ahead.gamma_multiply(0.3),
            );
            painter.line_segment([from, to], Stroke::new(1.5, ahead));
        }
        curve.len() > 1
    }

    /// Paints a mark for each move, in its seat's colour, and for each error, intervention and event.
    fn paint_marks(&self, has_curve: bool) {
        let Self { live, frame, theme, rect, painter } = self;
        let width = (self.inner().width() / self.span() * 0.6).clamp(1.0, 6.0);
        for entry in &live.log.entries {
            let (colour, height) = match entry.tone {
                Tone::Move => (theme.of_seat(entry.seat.unwrap_or(0)), 10.0),
                Tone::Error => (theme.red(), 18.0),
                Tone::Intervention => (theme.teal(), 18.0),
                Tone::Event => (theme.violet(), 6.0),
                _ => continue,
            };
            // Moves make way for the curve.
            let (y, height) = if has_curve && entry.tone == Tone::Move {
                (rect.bottom() - 2.0, 4.0)
            } else if entry.tone == Tone::Event {
                (rect.top() + 5.0, height)
            } else {
                (rect.center().y, height)
            };
            let mark = Rect::from_center_size(pos2(self.x_of(entry.step), y), vec2(width, height));
            painter.rect_filled(
                mark,
                1.0,
                colour.gamma_multiply(if entry.moment > frame.at { 0.35 } else { 0.9 }),
            );
        }
    }

    /// Describes the latest move at or before the pointer, or the latest event if the pointer is along the top.
    fn tip_at(&self, pointer: Pos2) -> String {
        let live = self.live;
        let hovered = self.step_at(pointer.x);
        let is_high = pointer.y < self.rect.top() + 10.0;
        let latest = |tone| {
            live.log.entries.iter().rfind(|entry| entry.step <= hovered && entry.tone == tone)
        };
        let entry = latest(Tone::Event).filter(|_| is_high).or_else(|| latest(Tone::Move));
        let Some(entry) = entry else { return "Drag to go through the match.".to_owned() };
        let chance = entry.win_chance.map(|chance| {
            format!("\n{} then has a {:.0}% chance of winning.", live.name(0), 100.0 * chance)
        });
        format!("{}: {}{}", live.when(entry.turn), live.sentence(entry), chance.unwrap_or_default())
    }
}

fn hatch(painter: &Painter, area: Rect, colour: egui::Color32) {
    const GAP: f32 = 7.0;
    let painter = painter.with_clip_rect(area);
    for line in 0..=((area.width() + area.height()) / GAP) as usize {
        let top = area.left_top() + vec2(line as f32 * GAP, 0.0);
        painter
            .line_segment([top, top + vec2(-1.0, 1.0) * area.height()], Stroke::new(1.0, colour));
    }
}
