//! The game tree of a minimax search, as an outline that folds.

use egui::{Align2, Color32, FontId, Sense, Stroke, Ui, WidgetInfo, pos2, vec2};
use tickwright_arena::{Branch, Finding, Role};

use crate::editor::look::icons;
use crate::editor::look::theme::Theme;
use crate::editor::ui::widgets::{fitted, heading};
use crate::text::words::count;

const INDENT: f32 = 15.0;

/// A tree of up to this many positions starts unfolded.
const SMALL: usize = 70;

fn is_cut(branch: &Branch) -> bool {
    matches!(branch.role, Role::AlphaCut | Role::BetaCut)
}

pub fn ui(ui: &mut Ui, theme: Theme, finding: &Finding, seat: usize) {
    let tree = &finding.tree;
    let Some(depth) = tree.iter().map(|branch| branch.depth).max() else { return };
    let cuts = tree.iter().filter(|branch| is_cut(branch)).count();
    heading(
        ui,
        &format!("Game tree, to {}: {}", count(depth.into(), "move"), count(cuts, "cut-off")),
    );
    if u32::from(depth) < finding.depth {
        ui.weak("The deeper passes were too large to keep.");
    }
    ui.spacing_mut().item_spacing.y = 0.0;
    let mut place = 0;
    while let Some(branch) = tree.get(place) {
        let below = tree[place + 1..].iter().take_while(|other| other.depth > branch.depth).count();
        let id = ui.scope_id().with((finding.steps, place));
        let is_first_line = usize::from(branch.depth) == place;
        let is_open =
            ui.data(|data| data.get_temp(id)).unwrap_or(tree.len() <= SMALL || is_first_line);
        if row(ui, theme, finding, branch, seat, (below > 0).then_some(is_open)).clicked() {
            ui.data_mut(|data| data.insert_temp(id, !is_open));
        }
        place += 1 + if is_open { 0 } else { below };
    }
}

/// Gives the icon and the colour of a role in the search of `seat`, and a sentence that explains the role.
fn legend(role: Role, seat: usize, theme: Theme) -> (&'static str, Color32, &'static str) {
    let ours = theme.of_seat(seat);
    let theirs = theme.of_seat(usize::from(seat == 0));
    match role {
        Role::Max => {
            (icons::ARROW_FAT_UP, ours, "The searching seat takes the most that is below.")
        }
        Role::Min => (icons::ARROW_FAT_DOWN, theirs, "Its rival takes the least that is below."),
        Role::Chance => (icons::DICE_FIVE, theme.violet(), "Chance: the average of what is below."),
        Role::Known => {
            (icons::ARROWS_MERGE, theme.teal(), "Known already, from another order of moves.")
        }
        Role::AlphaCut => (
            icons::SCISSORS,
            theme.red(),
            "Skipped: the searching seat can already get α elsewhere, and would get no more here.",
        ),
        Role::BetaCut => (
            icons::SCISSORS,
            theme.red(),
            "Skipped: the rival can already hold it to β elsewhere, and would do no better here.",
        ),
        _ => (icons::DOT_OUTLINE, theme.muted(), "Evaluated as it stands."),
    }
}

/// Shows one position. `is_open` is `None` where there is nothing to unfold.
fn row(
    ui: &mut Ui,
    theme: Theme,
    finding: &Finding,
    branch: &Branch,
    seat: usize,
    is_open: Option<bool>,
) -> egui::Response {
    let (icon, colour, meaning) = legend(branch.role, seat, theme);
    let value = match branch.role {
        Role::AlphaCut => "α cut".to_owned(),
        Role::BetaCut => "β cut".to_owned(),
        _ => finding.shown(branch.value),
    };
    let limit = |limit: Option<f64>, endless: &str| {
        limit.map_or(endless.to_owned(), |limit| finding.shown(limit))
    };
    let window = format!("α {}  β {}", limit(branch.alpha, "−∞"), limit(branch.beta, "∞"));
    let title = if branch.depth == 0 { "The position" } else { &branch.title };

    let (rect, response) = ui.allocate_exact_size(
        vec2(ui.available_width(), 19.0),
        if is_open.is_some() { Sense::click() } else { Sense::hover() },
    );
    response
        .widget_info(|| WidgetInfo::labeled(egui::Role::Button, true, format!("{title}: {value}")));
    if !ui.is_rect_visible(rect) {
        return response;
    }
    let painter = ui.painter();
    if response.hovered() {
        painter.rect_filled(rect, 3.0, theme.control());
    }
    let left = |depth: u8| rect.left() + 7.0 + INDENT * f32::from(depth);
    for depth in 0..branch.depth {
        painter.vline(left(depth), rect.y_range(), Stroke::new(1.0, theme.line()));
    }
    let text = |x, align, text: &str, size, colour| {
        painter.text(pos2(x, rect.center().y), align, text, FontId::proportional(size), colour)
    };
    let x = left(branch.depth);
    let fold =
        is_open.map_or("", |is_open| if is_open { icons::CARET_DOWN } else { icons::CARET_RIGHT });
    text(x, Align2::CENTER_CENTER, fold, 11.0, theme.muted());
    text(x + INDENT, Align2::CENTER_CENTER, icon, 13.0, colour);
    let has_room = rect.width() > 340.0;
    if has_room && branch.role != Role::Leaf {
        text(rect.right() - 62.0, Align2::RIGHT_CENTER, &window, 11.0, theme.muted());
    }
    text(
        rect.right() - 5.0,
        Align2::RIGHT_CENTER,
        &value,
        12.5,
        if is_cut(branch) { colour } else { theme.text() },
    );
    let start = x + INDENT + 11.0;
    let ink = if is_cut(branch) { theme.muted() } else { theme.text() };
    let galley = fitted(
        painter,
        title,
        12.5,
        ink,
        rect.right() - start - if has_room { 170.0 } else { 55.0 },
        1,
    );
    if is_cut(branch) {
        painter.hline(start..=start + galley.size().x, rect.center().y, Stroke::new(1.0, ink));
    }
    painter.galley(pos2(start, rect.center().y - galley.size().y / 2.0), galley, ink);
    response.on_hover_text(format!("{meaning}\n{window}"))
}
