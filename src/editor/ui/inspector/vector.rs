//! The editor of a vector, which can also be picked on the world's picture.
//!
//! An editor gives its new value to a caller that makes an edit of it. A pick comes later, so the editor gives a value with
//! a gap in it, and [`when_picked`] holds the edit back until the gap can be filled.

use egui::Ui;
use tickwright_runtime::{KeyType, Literal, Value};

use super::Edited;
use super::typed_field::{TypedField, axes_of};
use crate::editor::action::{Action, Pick};
use crate::editor::look::icons;
use crate::editor::ui::widgets::icon_button;

/// This name marks a gap: a vector that is still to be picked on the picture. No file could hold the name, and the
/// gap's entries are the axes after `x` and `y`.
const GAP: &str = "to be picked";

/// Shows a vector, and gives its new value if it was changed.
pub(super) fn editor(
    ui: &mut Ui,
    name: &str,
    tip: &str,
    size: Option<usize>,
    value: Option<&Literal>,
) -> Edited {
    const BUTTON: f32 = 31.0;
    ui.spacing_mut().item_spacing.x = 3.0;
    let field = TypedField { name, tip, wanted: KeyType::Vector, size };
    let typed = field.show(ui, ui.available_width() - BUTTON, value);
    if icon_button(ui, icons::CROSSHAIR, &format!("Pick {name} on the picture")).clicked() {
        let axes = value.and_then(axes_of).unwrap_or(vec![0.0; size.unwrap_or(2)]);
        return Some(Some(Literal::call(GAP, axes[2..].iter().copied().map(Literal::Number))));
    }
    typed
}

/// Gives a copy of a value with its gap filled, unless it has none.
fn filled(value: &Literal, place: [f64; 2]) -> Option<Literal> {
    if let Literal::Call(name, rest) = value
        && name == GAP
    {
        let picked = place.map(Literal::Number).into_iter().chain(rest.values().cloned());
        return Some(Literal::call("vec", picked));
    }
    let mut copy = value.clone();
    let inner = copy.entries_mut()?.values_mut();
    let (gap, filling) =
        inner.filter_map(|inner| filled(inner, place).map(|new| (inner, new))).next()?;
    *gap = filling;
    Some(copy)
}

/// If an editor's value waits for a pick, this gives the action that asks for one and passes the finished value to `then`.
pub fn when_picked(
    value: Option<&Literal>,
    purpose: &str,
    then: impl Fn(Literal) -> Action + 'static,
) -> Option<Action> {
    let value = value.filter(|value| filled(value, [0.0; 2]).is_some())?.clone();
    Some(Pick::ask(purpose.to_owned(), move |place| {
        then(filled(&value, place).unwrap_or(value.clone()))
    }))
}

/// Turns a picked place into a vector with `size` numbers.
pub fn of_size([x, y]: [f64; 2], size: Option<usize>) -> Value {
    if size == Some(3) { [x, y, 0.0].into() } else { [x, y].into() }
}
