//! The yard: watch its agents, steer the intruder, and paint the map.

mod picture;

use egui::{
    Align2, Button, FontId, Pos2, Rect, Response, Role, Sense, Stroke, StrokeKind, Ui, Vec2,
    WidgetInfo, vec2,
};
use picture::{Overlays, Picture, tile_look};
use tickwright_arena::View;
use tickwright_arena::yard::{Ground, Kind, Scene, TILES};

use crate::editor::action::{Action, Command};
use crate::editor::live::Control;
use crate::editor::look::icons;
use crate::editor::model::Edit;
use crate::editor::ui::Cx;
use crate::editor::ui::widgets::{hint, named};
use crate::editor::ui::world_panel::{PanelContext, WorldPanel};
use crate::editor::worker::{Ending, Frame, Request};
use crate::text::words::capitalised;

#[derive(Default)]
pub struct Yard {
    overlays: Overlays,
    through_camera: bool,
    /// The tile that a click paints, while painting.
    brush: Option<char>,
    /// Where a stroke was in the last frame, in tiles.
    stroke: Option<Pos2>,
}

impl WorldPanel for Yard {
    fn table(&mut self, ui: &mut Ui, context: &mut PanelContext<'_, '_>) {
        match context.cx.editor.live.frame() {
            Some(frame) if let View::Yard(scene) = &frame.view => {
                self.ui(ui, context.cx, frame, scene)
            }
            _ => context.show_picture(ui),
        }
    }
}

impl Yard {
    fn ui(&mut self, ui: &mut Ui, cx: &mut Cx<'_>, frame: &Frame, scene: &Scene) {
        let Some(ground) = scene.ground.as_deref() else {
            return hint(ui, "This moment has no map.");
        };
        ui.horizontal_wrapped(|ui| self.tools(ui, cx, scene));
        if self.brush.is_some() {
            ui.horizontal_wrapped(|ui| self.brushes(ui, cx, ground));
        }
        let (area, line) =
            ui.available_rect_before_wrap().split_top_bottom_at_y(ui.max_rect().bottom() - 22.0);
        let response = ui
            .interact(area, ui.scope_id().with("yard"), Sense::click_and_drag())
            .accessible_name("Yard");
        let glide = if cx.editor.live.playing { 0.1 / cx.editor.live.speed } else { 0.0 };
        let picture = Picture::new(
            ui,
            area,
            (scene, ground),
            self.through_camera && self.brush.is_none(),
            glide,
            cx.theme,
        );
        picture.paint(&ui.painter_at(area), self.overlays);
        match self.brush {
            Some(tile) => self.paint(ui, cx, &response, &picture, tile),
            None => steer(ui, cx, &response, &picture),
        }
        PanelContext { cx }.show_overlay(ui, area, picture.transform());
        let advice = match (frame.ending.as_ref().map(Ending::winner), self.brush) {
            (_, Some(_)) if frame.steps > 0 => {
                "Drag to paint. Agents that you add or remove change on Restart."
            }
            (_, Some(_)) => "Drag to paint.",
            (Some(Some(0)), _) => "The intruder has been stopped.",
            (Some(Some(_)), _) => "The intruder got away with the loot.",
            (Some(None), _) => "The time is up.",
            _ if cx.editor.live.person_to_move().is_none() => "Click an agent to watch its tree.",
            _ if scene.has_loot => "You have the loot. Get back to where you began.",
            _ => {
                "Click to walk, and right-click to run or attack. Click an agent to watch its tree."
            }
        };
        ui.put(
            line,
            egui::Label::new(egui::RichText::new(advice).color(if frame.ending.is_some() {
                cx.theme.amber()
            } else {
                cx.theme.muted()
            }))
            .truncate(),
        );
    }

    fn tools(&mut self, ui: &mut Ui, cx: &mut Cx<'_>, scene: &Scene) {
        ui.spacing_mut().item_spacing.x = 3.0;
        let switches = [
            (&mut self.overlays.paths, "Paths", "Where each agent is going"),
            (
                &mut self.overlays.sight,
                "Sight",
                "What the guards can see, and how far sounds carry",
            ),
            (
                &mut self.overlays.explored,
                "Explored",
                "The tiles that the watched agent's search for a path looked at",
            ),
            (&mut self.through_camera, "Camera", "Look through the director's camera"),
        ];
        for (is_on, name, tip) in switches {
            ui.toggle_value(is_on, name).on_hover_text(tip);
        }
        ui.separator();
        if named(
            ui.selectable_label(self.brush.is_some(), format!("{} Paint", icons::PAINT_BRUSH)),
            "Paint",
            "Change the map",
        )
        .clicked()
        {
            self.brush = self.brush.xor(Some('#'));
        }
        if let Some(director) = scene.actors.iter().position(|actor| actor.kind == Kind::Director) {
            let button = Button::new(format!("{} Director", icons::VIDEO_CAMERA))
                .selected(scene.watched == director);
            if named(ui.add(button), "Watch the director", "Watch the tree that works the camera")
                .clicked()
            {
                cx.ask(Request::Follow(director as u64));
            }
        }
        cx.icon_button(ui, icons::BOOK_OPEN, Command::Rules);
    }

    fn brushes(&mut self, ui: &mut Ui, cx: &Cx<'_>, ground: &Ground) {
        ui.spacing_mut().item_spacing.x = 3.0;
        for (tile, name) in
            TILES.iter().copied().chain(ground.objects.iter().map(|(tile, name)| (*tile, &**name)))
        {
            let (colour, icon) = tile_look(tile, ground, cx.theme);
            // Terrain has no icon, and its own colour is too like the panel's to tell it by.
            let button = match icon {
                "" => Button::new(capitalised(name)).fill(colour).stroke((1.0, cx.theme.muted())),
                _ => Button::new(egui::RichText::new(icon).size(17.0).color(colour)),
            };
            let button = if self.brush == Some(tile) {
                button.stroke((2.0, cx.theme.accent()))
            } else {
                button
            };
            if named(ui.add(button), &format!("Paint {name}"), &capitalised(name)).clicked() {
                self.brush = Some(tile);
            }
        }
    }

    fn paint(
        &mut self,
        ui: &Ui,
        cx: &mut Cx<'_>,
        response: &Response,
        picture: &Picture<'_>,
        tile: char,
    ) {
        if let Some(cell) =
            response.hover_pos().and_then(|pointer| picture.cell(picture.to_tiles(pointer)))
        {
            ui.painter().rect_stroke(
                picture.tile(cell),
                2.0,
                Stroke::new(1.5, cx.theme.text()),
                StrokeKind::Inside,
            );
        }
        let now = response.interact_pointer_pos().map(|pointer| picture.to_tiles(pointer));
        let before = std::mem::replace(&mut self.stroke, now);
        let Some(now) = now.filter(|_| before != now) else { return };
        // A quick stroke skips tiles between two frames.
        let before = before.unwrap_or(now);
        let map = picture.ground.name.clone();
        let steps = (2.0 * before.distance(now)).ceil().max(1.0);
        let cells = (0..=steps as u32)
            .filter_map(|step| picture.cell(before.lerp(now, step as f32 / steps)));
        cx.push(Action::Gesture(Edit::Paint { map, cells: cells.collect(), tile }, response.id));
    }
}

fn steer(ui: &Ui, cx: &mut Cx<'_>, ground: &Response, picture: &Picture<'_>) {
    let may_steer = cx.editor.live.person_to_move().is_some();
    let order = |order| Action::Control(Control::Move(order));
    for (id, actor, at) in picture.figures() {
        let rect = Rect::from_center_size(at, Vec2::splat(picture.scale.max(16.0)));
        let [hunger, rest, company] = actor.needs;
        let needs = if actor.kind == Kind::Villager {
            format!("\nHunger {hunger}%, tiredness {rest}%, loneliness {company}%")
        } else {
            String::new()
        };
        let response =
            ui.interact(rect, ui.scope_id().with(("actor", id)), Sense::click()).on_hover_text(
                format!("{}: {}, {} health{needs}", actor.name, actor.doing, actor.health),
            );
        response.widget_info(|| {
            WidgetInfo::selected(
                Role::Button,
                true,
                id == picture.scene.watched,
                format!("{}, {}", actor.name, actor.doing),
            )
        });
        if id == picture.scene.watched {
            ui.painter().text(
                rect.center_top() - vec2(0.0, 5.0),
                Align2::CENTER_BOTTOM,
                &actor.name,
                FontId::proportional(11.5),
                cx.theme.text(),
            );
        }
        if response.clicked() && id != picture.scene.watched {
            cx.ask(Request::Follow(id as u64));
        } else if response.secondary_clicked() && may_steer {
            cx.push(order(format!("attack {id}")));
        }
    }
    let target =
        ground.interact_pointer_pos().and_then(|pointer| picture.cell(picture.to_tiles(pointer)));
    if let Some([x, y]) =
        target.filter(|_| may_steer && (ground.clicked() || ground.secondary_clicked()))
    {
        cx.push(order(format!("{} {x} {y}", if ground.clicked() { "walk" } else { "run" })));
    }
}
