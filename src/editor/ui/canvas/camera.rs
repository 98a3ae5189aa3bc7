//! From the tree's own coordinates to the screen's.
//!
//! Text is drawn at its final size rather than scaled, so it is sharp at every zoom.

use egui::{Pos2, Rect, Ui, Vec2};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// Where the canvas is on the screen.
    pub screen: Rect,
    /// The point of the tree that is in the middle of the canvas.
    pub centre: Pos2,
    pub zoom: f32,
}

impl Camera {
    const CLOSEST: f32 = 2.5;
    const MARGIN: f32 = 14.0;
    /// The smallest zoom at which both lines of a node are easy to read.
    const READABLE: f32 = 0.8;

    /// Shows all of `bounds`, at no more than a little over life size.
    pub fn fitting(screen: Rect, bounds: Rect) -> Self {
        let room = (screen.size() - Vec2::splat(2.0 * Self::MARGIN)).max(Vec2::splat(1.0));
        Self { screen, centre: bounds.center(), zoom: (room / bounds.size()).min_elem().min(1.2) }
    }

    /// Works like [`fitting`](Self::fitting), but zooms out no further than can be read.
    pub fn readable(screen: Rect, bounds: Rect) -> Self {
        let fitting = Self::fitting(screen, bounds);
        Self { zoom: fitting.zoom.max(Self::READABLE), ..fitting }
    }

    /// Gives the size of the largest tree that can be read whole.
    pub fn readable_room(screen: Rect) -> Vec2 {
        (screen.size() - Vec2::splat(2.0 * Self::MARGIN)) / Self::READABLE
    }

    /// Centres `bounds` along an axis on which it fits, and otherwise shows no empty space beyond it.
    pub fn keep_within(&mut self, bounds: Rect) {
        let slack =
            (bounds.expand(Self::MARGIN / self.zoom).size() - self.window().size()).max(Vec2::ZERO);
        self.centre = Rect::from_center_size(bounds.center(), slack).clamp(self.centre);
    }

    pub fn to_screen(self, point: Pos2) -> Pos2 {
        self.screen.center() + (point - self.centre) * self.zoom
    }

    pub fn to_tree(self, point: Pos2) -> Pos2 {
        self.centre + (point - self.screen.center()) / self.zoom
    }

    pub fn rect_to_screen(self, rect: Rect) -> Rect {
        Rect::from_min_max(self.to_screen(rect.min), self.to_screen(rect.max))
    }

    /// Gives the part of the tree that is on the screen.
    pub fn window(self) -> Rect {
        Rect::from_center_size(self.centre, self.screen.size() / self.zoom)
    }

    /// Zooms, and keeps the point under `anchor` where it is. It can always go out far enough to show `bounds`.
    pub fn zoom_by(&mut self, factor: f32, anchor: Pos2, bounds: Rect) {
        let held = self.to_tree(anchor);
        let furthest = Self::fitting(self.screen, bounds).zoom.min(0.2);
        self.zoom = (self.zoom * factor).clamp(furthest, Self::CLOSEST);
        self.centre += held - self.to_tree(anchor);
    }

    /// Zooms about the pointer by the wheel or a pinch, and pans by a sideways scroll.
    pub fn follow_wheel(&mut self, ui: &Ui, pointer: Pos2, bounds: Rect) {
        let (scroll, pinch) = ui.input(|input| (input.smooth_scroll_delta, input.zoom_delta()));
        if scroll.y != 0.0 || pinch != 1.0 {
            self.zoom_by(pinch * (scroll.y / 300.0).exp(), pointer, bounds);
        }
        self.centre.x -= scroll.x / self.zoom;
    }

    /// Moves as little as it must to show a node, at a size that can be read.
    pub fn reveal(&mut self, node: Rect) {
        if self.zoom < Self::READABLE / 2.0 {
            self.centre = node.center();
            self.zoom = Self::READABLE;
        }
        let window = self.window();
        let wanted = node.expand(Self::MARGIN / 2.0 / self.zoom);
        self.centre +=
            (wanted.min - window.min).min(Vec2::ZERO) + (wanted.max - window.max).max(Vec2::ZERO);
    }
}
