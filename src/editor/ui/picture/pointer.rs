//! Shows a picture, and finds what a person does with it.

use egui::{CursorIcon, Pos2, Rect, Response, Role, Sense, Stroke, Ui, Vec2, WidgetInfo};
use tickwright_runtime::picture::{Form, Picture, Shape};

use super::paint::Canvas;
use crate::editor::look::theme::Theme;
use crate::editor::worker::LegalMove;

/// What a person may do.
#[derive(Clone, Copy)]
pub enum Allowed<'a> {
    Nothing,
    /// The person may make one of these moves.
    Moves(&'a [LegalMove]),
    /// The person may give any order, and the world says if it cannot be obeyed.
    Orders,
}

impl Allowed<'_> {
    /// Whether a shape's text, which may have gaps in braces, could come to something that is allowed.
    fn admits(self, template: &str) -> bool {
        match self {
            Self::Nothing => false,
            Self::Moves(moves) => moves.iter().any(|legal| could_mean(template, &legal.notation)),
            Self::Orders => true,
        }
    }
}

pub fn could_mean(template: &str, notation: &str) -> bool {
    match template.split_once('{') {
        Some((start, _)) => notation.starts_with(start),
        None => notation == template,
    }
}

/// What a person has asked for in this frame.
pub enum Asked {
    Play(String),
    /// A move that is not allowed, for the world to say why.
    Refused(String),
    Watch(usize),
}

pub struct Showing<'a> {
    pub picture: &'a Picture,
    pub allowed: Allowed<'a>,
    /// How many seconds a shape takes to glide to its new place.
    pub glide: f32,
    /// The actor whose tree is being watched, which gets a ring.
    pub watched: Option<usize>,
    pub theme: Theme,
}

/// A shape in this frame.
struct Placed<'a> {
    shape: &'a Shape,
    /// How far the shape is from where the picture has it, since it is gliding or being dragged.
    shift: Vec2,
    lit: Option<Stroke>,
    is_held: bool,
}

impl Showing<'_> {
    pub fn show(&self, ui: &Ui, area: Rect) -> Option<Asked> {
        let canvas = Canvas::new(ui.painter(), area, self.picture, self.theme);
        let mut asked = self.refused_click(ui, &canvas, area);
        let mut pointed_at = None;
        let mut all = Vec::new();
        for (place, shape) in self.picture.shapes().enumerate() {
            let bounds = canvas.bounds(&shape.form);
            let mut placed = Placed {
                shape,
                shift: self.gliding(ui, &canvas, shape, bounds),
                lit: None,
                is_held: false,
            };
            let click = shape.click.as_deref().filter(|template| self.allowed.admits(template));
            let drag = shape.drag.as_deref().filter(|template| self.allowed.admits(template));
            if let Some(response) =
                self.sense(ui, place, shape, bounds.intersect(area), click, drag)
            {
                let is_pointed_at = response.hovered() || response.has_focus();
                if click.or(drag).is_some() {
                    placed.lit = Some(Stroke::new(
                        if is_pointed_at { 3.0 } else { 1.5 },
                        self.theme.green(),
                    ));
                }
                let pointer = response
                    .interact_pointer_pos()
                    .or(response.hover_pos())
                    .unwrap_or(bounds.center());
                if is_pointed_at && let Some(template) = click {
                    pointed_at = self
                        .filled(template, &canvas, pointer, shape)
                        .filter(|notation| self.allowed.admits(notation));
                }
                if response.dragged() {
                    let start = ui.input(|input| input.pointer.press_origin()).unwrap_or(pointer);
                    placed.shift = pointer - start;
                    placed.is_held = true;
                }
                let used = if response.drag_stopped() {
                    drag
                } else {
                    click.filter(|_| response.clicked())
                };
                if let Some(notation) =
                    used.and_then(|template| self.filled(template, &canvas, pointer, shape))
                {
                    asked = Some(if self.allowed.admits(&notation) {
                        Asked::Play(notation)
                    } else {
                        Asked::Refused(notation)
                    });
                } else if let Some(actor) = shape.actor.filter(|_| response.clicked()) {
                    asked = Some(Asked::Watch(actor));
                }
            }
            all.push(placed);
        }
        all.sort_by_key(|placed| placed.is_held);
        for Placed { shape, shift, lit, .. } in all {
            if shape.preview.is_none() || shape.preview == pointed_at {
                canvas.paint(shape, shift, lit);
            }
            if shape.actor.is_some() && shape.actor == self.watched {
                let bounds = canvas.bounds(&shape.form).translate(shift);
                let radius = bounds.size().max_elem() / 2.0 + 4.0;
                ui.painter_at(area).circle_stroke(
                    bounds.center(),
                    radius,
                    Stroke::new(2.0, self.theme.text()),
                );
            }
        }
        asked
    }

    /// A click that no usable shape takes may have been meant for one whose move is not legal now.
    fn refused_click(&self, ui: &Ui, canvas: &Canvas, area: Rect) -> Option<Asked> {
        let Allowed::Moves(_) = self.allowed else { return None };
        let response =
            ui.interact(area, ui.scope_id().with("picture"), Sense::CLICK).accessible_name("Board");
        let pointer = response.interact_pointer_pos().filter(|_| response.clicked())?;
        let under =
            self.picture.shapes().filter(|shape| canvas.bounds(&shape.form).contains(pointer));
        let meant = under
            .filter_map(|shape| self.filled(shape.click.as_deref()?, canvas, pointer, shape))
            .last();
        meant.filter(|notation| !self.allowed.admits(notation)).map(Asked::Refused)
    }

    /// Animates a shape towards its place. The place is followed in the picture's own units, so that resizing the panel
    /// moves nothing.
    fn gliding(&self, ui: &Ui, canvas: &Canvas, shape: &Shape, bounds: Rect) -> Vec2 {
        let Some(id) = shape.id.as_ref().filter(|_| bounds.is_finite()) else { return Vec2::ZERO };
        let goal = canvas.to_picture(bounds.center());
        let now = [0, 1].map(|axis| {
            ui.ctx().animate_value_with_time(ui.scope_id().with((id, axis)), goal[axis], self.glide)
        });
        canvas.to_screen(now) - bounds.center()
    }

    /// Makes a widget of a shape that can be used, or that has something to say.
    fn sense(
        &self,
        ui: &Ui,
        place: usize,
        shape: &Shape,
        rect: Rect,
        click: Option<&str>,
        drag: Option<&str>,
    ) -> Option<Response> {
        let label =
            if let Form::Button { label, .. } = &shape.form { Some(label.as_str()) } else { None };
        let is_usable = click.or(drag).is_some() || shape.actor.is_some();
        if !rect.is_positive() || !(is_usable || shape.tooltip.is_some() || label.is_some()) {
            return None;
        }
        let sense = match (is_usable, drag) {
            (_, Some(_)) => Sense::click_and_drag(),
            (true, None) => Sense::click(),
            (false, None) => Sense::hover(),
        };
        let mut response = ui.interact(rect, ui.scope_id().with(("shape", place)), sense);
        let name = shape.tooltip.as_deref().or(label).or(click).or(drag).unwrap_or("An actor");
        response.widget_info(|| WidgetInfo::labeled(Role::Button, is_usable, name));
        if let Some(tooltip) = &shape.tooltip {
            response = response.on_hover_text(tooltip);
        }
        Some(if is_usable { response.on_hover_cursor(CursorIcon::PointingHand) } else { response })
    }

    /// Fills the gaps in a shape's text with where the pointer is.
    fn filled(
        &self,
        template: &str,
        canvas: &Canvas,
        pointer: Pos2,
        own: &Shape,
    ) -> Option<String> {
        let [x, y] = canvas.to_picture(pointer).map(|along| (along.floor() as i64).to_string());
        let mut notation = template.replace("{x}", &x).replace("{y}", &y);
        if notation.contains("{target}") {
            let is_under = |shape: &&Shape| {
                !std::ptr::eq(*shape, own) && canvas.bounds(&shape.form).contains(pointer)
            };
            let target = self
                .picture
                .shapes()
                .filter(is_under)
                .filter_map(|shape| shape.id.as_deref())
                .last()?;
            notation = notation.replace("{target}", target);
        }
        Some(notation)
    }
}
