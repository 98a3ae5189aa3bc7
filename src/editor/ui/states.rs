//! A state machine as states and arrows. It edits the same nodes as the canvas, and is lit by the same ticks.

use std::f32::consts::TAU;

use egui::epaint::QuadraticBezierShape;
use egui::{
    Align2, Button, Color32, FontId, Pos2, Rect, Role, Sense, Shape, Stroke, StrokeKind, Ui, Vec2,
    WidgetInfo, vec2,
};
use tickwright_runtime::{Node, Status};

use super::Cx;
use super::widgets::{fitted, hint};
use crate::editor::action::{Action, Command};
use crate::editor::look::icons;
use crate::editor::model::label::{summary, title};
use crate::editor::model::machines::Machine;
use crate::editor::model::search::Place;
use crate::editor::model::{Edit, Outline, Spot, TreeOp};
use crate::editor::prefs::docks::Panel;

const STATE: Vec2 = vec2(104.0, 42.0);

/// Shows the state diagram, and says whether there was a machine to show.
pub fn ui(ui: &mut Ui, cx: &mut Cx<'_>) -> bool {
    let editor = cx.editor;
    let outline = cx.editor.outline();
    let selected = editor.selection.last().and_then(|id| outline.find(id));
    let Some((tree, machine)) = editor.tree().zip(Machine::around(&outline, selected)) else {
        hint(
            ui,
            "Add a StateMachine to this tree, and its states and transitions will be drawn here.",
        );
        return false;
    };
    let insert = |new: Option<(Spot, Node)>| {
        new.map(|(spot, node)| {
            Action::Edit(Edit::Tree(tree.to_owned(), TreeOp::Insert(spot, vec![node])))
        })
    };
    ui.horizontal(|ui| {
        if ui
            .button(format!("{} State", icons::PLUS))
            .on_hover_text("Add a state to this machine")
            .clicked()
        {
            cx.actions.extend(insert(machine.new_state(&outline)));
        }
        cx.command_button(ui, Button::new(icons::TRASH), Command::Delete);
        ui.add(
            egui::Label::new(
                egui::RichText::new(
                    "Drag between states for a transition. Double-click one for its body.",
                )
                .size(12.0)
                .weak(),
            )
            .wrap(),
        );
    });
    let area = ui.available_rect_before_wrap();
    ui.painter().rect_filled(area, 4.0, cx.theme.canvas());
    let diagram = Diagram { outline: &outline, tree, area, count: machine.states.len(), selected };
    let mut pairs: Vec<_> =
        machine.arrows.iter().filter_map(|arrow| Some((arrow.from, arrow.to?))).collect();
    pairs.sort_unstable();
    pairs.dedup();
    let curves: Vec<_> =
        pairs.iter().map(|&(from, to)| diagram.arrow(ui, cx, from, to, &machine)).collect();
    let mut taken: Vec<_> = (0..machine.states.len())
        .map(Some)
        .chain([None])
        .map(|state| diagram.rect(state))
        .collect();
    for (curve, rows) in &curves {
        diagram.labels(ui, cx, curve, rows, &mut taken);
    }
    for from in (0..machine.states.len()).map(Some).chain([None]) {
        let response =
            diagram.state(ui, cx, from, from.map_or(machine.row, |from| machine.states[from]));
        let Some(pointer) = response
            .interact_pointer_pos()
            .filter(|_| response.dragged() || response.drag_stopped())
        else {
            continue;
        };
        ui.painter().arrow(
            diagram.rect(from).center(),
            pointer - diagram.rect(from).center(),
            Stroke::new(2.0, cx.theme.accent()),
        );
        if let Some(to) = (0..machine.states.len())
            .find(|&to| response.drag_stopped() && diagram.rect(Some(to)).contains(pointer))
        {
            cx.actions.extend(insert(machine.new_transition(&outline, from, to)));
        }
    }
    true
}

struct Diagram<'a> {
    outline: &'a Outline,
    tree: &'a str,
    area: Rect,
    count: usize,
    selected: Option<usize>,
}

impl Diagram<'_> {
    /// Gives a state's box. The states stand in a ring, so that no arrow runs through one. "Any state" closes the ring.
    fn rect(&self, state: Option<usize>) -> Rect {
        let place = state.unwrap_or(self.count);
        let radius = ((self.area.size() - STATE) / 2.0 - vec2(14.0, 52.0))
            .clamp(Vec2::splat(40.0), vec2(380.0, 280.0));
        let centre = self.area.center()
            + Vec2::angled(TAU * (place as f32 / (self.count + 1) as f32 - 0.25)) * radius;
        Rect::from_center_size(centre, if state.is_some() { STATE } else { vec2(84.0, 26.0) })
    }

    /// Gives what a node did in the last few ticks, and how many ticks ago.
    fn light(&self, cx: &Cx<'_>, row: usize) -> Option<(Status, u8)> {
        let light =
            cx.editor.live.frame()?.lights.get(self.tree)?.get(&self.outline.rows[row].id)?;
        Some((light.status?, light.age))
    }

    fn select(
        &self,
        ui: &Ui,
        cx: &mut Cx<'_>,
        rect: Rect,
        row: usize,
        name: &str,
        sense: Sense,
    ) -> egui::Response {
        let id = &self.outline.rows[row].id;
        let live = &cx.editor.live;
        let problems: String =
            live.problems_of(self.tree, id).map(|found| format!("\n{}", found.message())).collect();
        let response = ui
            .interact(rect, ui.scope_id().with(id), sense)
            .on_hover_text(format!("{name}{problems}"));
        response.widget_info(|| {
            WidgetInfo::selected(Role::Button, true, self.selected == Some(row), name)
        });
        if self.selected == Some(row) || !problems.is_empty() {
            ui.painter().rect_stroke(
                rect,
                8.0,
                Stroke::new(
                    2.0,
                    if self.selected == Some(row) { cx.theme.text() } else { cx.theme.amber() },
                ),
                StrokeKind::Outside,
            );
        }
        if response.clicked() {
            cx.actions.extend([Action::Using { code: false }, Action::Select(vec![id.clone()])]);
        }
        response
    }

    fn state(&self, ui: &Ui, cx: &mut Cx<'_>, place: Option<usize>, row: usize) -> egui::Response {
        let rect = self.rect(place);
        let theme = cx.theme;
        let painter = ui.painter();
        let is_current = place.is_some() && self.light(cx, row) == Some((Status::Running, 0));
        let colour = if is_current {
            theme.amber()
        } else if place.is_some() {
            theme.pink()
        } else {
            theme.muted()
        };
        painter.rect(
            rect,
            8.0,
            theme.tint(colour, if is_current { 0.35 } else { 0.12 }),
            Stroke::new(if is_current { 2.5 } else { 1.0 }, colour),
            StrokeKind::Inside,
        );
        let body = self
            .outline
            .children(row)
            .find(|&child| place.is_some() && self.outline.rows[child].node.kind() != "Transition");
        let name = place.map_or("any state", |_| title(&self.outline.rows[row].node));
        let marked = format!(
            "{}{name}",
            if is_current {
                icons::PLAY
            } else if place == Some(0) {
                icons::FLAG
            } else {
                ""
            }
        );
        let lines = [
            Some((&*marked, 14.0, theme.text())),
            body.map(|body| (title(&self.outline.rows[body].node), 11.0, theme.muted())),
        ];
        for ((text, size, colour), down) in
            lines.into_iter().flatten().zip(if body.is_some() { [-7.0, 9.0] } else { [0.0; 2] })
        {
            let galley = fitted(painter, text, size, colour, rect.width() - 8.0, 1);
            painter.galley(rect.center() + vec2(0.0, down) - galley.size() / 2.0, galley, colour);
        }
        let response = self.select(
            ui,
            cx,
            rect,
            row,
            &format!("State {name}{}", if is_current { ", current" } else { "" }),
            Sense::click_and_drag(),
        );
        if response.double_clicked() {
            cx.actions.extend([
                Action::Show(
                    self.tree.to_owned(),
                    Place::Node(self.outline.rows[body.unwrap_or(row)].id.clone()),
                ),
                Action::Front(Panel::Tree),
            ]);
        }
        response
    }

    fn was_taken(&self, cx: &Cx<'_>, row: usize) -> bool {
        self.light(cx, row).is_some_and(|(status, _)| status == Status::Success)
    }

    /// Draws one arrow, and gives it with the rows of the transitions that it stands for.
    fn arrow(
        &self,
        ui: &Ui,
        cx: &Cx<'_>,
        from: Option<usize>,
        to: usize,
        machine: &Machine,
    ) -> (QuadraticBezierShape, Vec<usize>) {
        let own = machine.arrows.iter().filter(|arrow| (arrow.from, arrow.to) == (from, Some(to)));
        let rows: Vec<_> = own.map(|arrow| arrow.row).collect();
        let start = self.rect(from);
        let end = self.rect(Some(to));
        let theme = cx.theme;
        let colour = if rows.iter().any(|&row| self.was_taken(cx, row)) {
            theme.green()
        } else {
            theme.line().lerp_to_gamma(theme.muted(), 0.6)
        };
        // Each arrow bows to its own right, which keeps the way back apart from the way there.
        let points = if from == Some(to) {
            let (side, up) = if start.center().y < self.area.center().y {
                (start.center_top(), -1.0)
            } else {
                (start.center_bottom(), 1.0)
            };
            [side - vec2(26.0, 0.0), side + vec2(0.0, 56.0 * up), side + vec2(26.0, 0.0)]
        } else {
            let bend = start.center().lerp(end.center(), 0.5)
                - (end.center() - start.center()).normalized().rot90() * 30.0;
            [edge(start, bend), bend, edge(end, bend)]
        };
        let curve = QuadraticBezierShape::from_points_stroke(
            points,
            false,
            Color32::TRANSPARENT,
            Stroke::new(1.6, colour),
        );
        let along = (points[2] - points[1]).normalized();
        ui.painter().add(curve.clone());
        ui.painter().add(Shape::convex_polygon(
            vec![
                points[2],
                points[2] - along * 11.0 + along.rot90() * 5.0,
                points[2] - along * 11.0 - along.rot90() * 5.0,
            ],
            colour,
            Stroke::NONE,
        ));
        (curve, rows)
    }

    /// Puts an arrow's labels where they cover the least of what has been `taken`: on it, or else beside it.
    fn labels(
        &self,
        ui: &Ui,
        cx: &mut Cx<'_>,
        curve: &QuadraticBezierShape,
        rows: &[usize],
        taken: &mut Vec<Rect>,
    ) {
        let theme = cx.theme;
        let texts: Vec<_> = rows
            .iter()
            .map(|&row| crate::text::words::clipped(&summary(&self.outline.rows[row].node), 22))
            .collect();
        let widest =
            texts.iter().map(|text| crate::text::measure::width(text, 11.5)).fold(0.0, f32::max);
        let size = vec2(widest + 10.0, 18.0 * rows.len() as f32);
        let [start, bend, end] = curve.points;
        let outwards = (bend - start.lerp(end, 0.5)).normalized() * size;
        let is_short = start.distance(end) < size.x + 30.0;
        let places = [0.0, 0.6, 1.0].into_iter().skip(is_short.into()).flat_map(|aside| {
            [0.45, 0.35, 0.55, 0.25, 0.65, 0.75]
                .map(|along| Rect::from_center_size(curve.sample(along) + outwards * aside, size))
        });
        let covered = |place: &Rect| -> u32 {
            taken
                .iter()
                .filter(|other| other.intersects(*place))
                .map(|other| other.intersect(*place).area() as u32)
                .sum()
        };
        let Some(place) = places.min_by_key(covered) else { return };
        taken.push(place);
        for (line, (&row, text)) in rows.iter().zip(texts).enumerate() {
            let at = place.center_top() + vec2(0.0, 18.0 * (line as f32 + 0.5));
            let ink = if self.was_taken(cx, row) {
                theme.green()
            } else if self.outline.rows[row].disabled {
                theme.muted()
            } else {
                theme.text()
            };
            let galley = ui.painter().layout_no_wrap(text.clone(), FontId::proportional(11.5), ink);
            let rect = Align2::CENTER_CENTER.anchor_size(at, galley.size() + vec2(10.0, 3.0));
            ui.painter().rect_filled(rect, 8.0, theme.raised());
            ui.painter().galley(at - galley.size() / 2.0, galley, ink);
            self.select(
                ui,
                cx,
                rect,
                row,
                &format!("To {} {text}", title(&self.outline.rows[row].node)),
                Sense::click(),
            );
        }
    }
}

/// Gives the point at which the line from a box's centre to `towards` leaves the box.
fn edge(rect: Rect, towards: Pos2) -> Pos2 {
    let way = towards - rect.center();
    rect.center() + way * (rect.size() / 2.0 / way.abs().max(Vec2::splat(0.01))).min_elem()
}
