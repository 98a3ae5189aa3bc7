//! Editors for plain values, chosen by what the value may be.

use egui::{ComboBox, DragValue, Slider, TextEdit, Ui};
use tickwright_runtime::{Key, KeyType, Literal, Param, ParamType};

use super::vector;
use crate::editor::ui::widgets::named;

/// A new value, if there is one, which may be "none".
pub type Edited = Option<Option<Literal>>;

/// What a value may be.
pub enum Shape {
    Bool,
    Number {
        min: f64,
        max: f64,
        whole: bool,
    },
    Text,
    /// A vector of this many numbers, or of either size.
    Vector(Option<usize>),
    Entity,
    /// Each with the label that it is shown by.
    OneOf(Vec<(Literal, String)>),
    /// Anything, typed as RON.
    Any,
}

impl Shape {
    pub const AMOUNT: Self = Self::Number { min: f64::MIN, max: f64::MAX, whole: false };

    pub fn of_key(key: &Key) -> Self {
        match (key.ty, key.tune) {
            (KeyType::Bool, _) => Self::Bool,
            (KeyType::Number, Some((min, max))) => Self::Number { min, max, whole: false },
            (KeyType::Number, None) => Self::AMOUNT,
            _ if !key.choices.is_empty() => Self::texts(key.choices.iter().map(String::as_str)),
            (KeyType::Text, _) => Self::Text,
            (KeyType::Vector, _) => Self::Vector(key.size),
            (KeyType::Entity, _) => Self::Entity,
            _ => Self::Any,
        }
    }

    pub fn of_param(param: &Param) -> Self {
        match param.ty {
            _ if !param.choices.is_empty() => Self::texts(param.choices.iter().map(String::as_str)),
            ParamType::Bool => Self::Bool,
            ParamType::Number | ParamType::Integer => Self::Number {
                min: param.min.unwrap_or(f64::MIN),
                max: param.max.unwrap_or(f64::MAX),
                whole: param.ty == ParamType::Integer,
            },
            ParamType::Text => Self::Text,
            ParamType::Vector => Self::Vector(param.size),
            ParamType::Entity => Self::Entity,
            _ => Self::Any,
        }
    }

    pub fn texts<'a>(texts: impl IntoIterator<Item = &'a str>) -> Self {
        Self::OneOf(texts.into_iter().map(|text| (text.into(), text.to_owned())).collect())
    }

    /// The type of key that could stand in for such a value.
    pub fn key_type(&self) -> KeyType {
        match self {
            Self::Bool => KeyType::Bool,
            Self::Number { .. } => KeyType::Number,
            Self::Text | Self::OneOf(_) => KeyType::Text,
            Self::Vector(_) => KeyType::Vector,
            Self::Entity => KeyType::Entity,
            Self::Any => KeyType::Any,
        }
    }
}

/// Fills the width that is left. A value that is not of its shape is shown as RON, never changed unasked.
pub fn value_editor(
    ui: &mut Ui,
    name: &str,
    tip: &str,
    shape: &Shape,
    value: Option<&Literal>,
) -> Edited {
    let width = ui.available_width();
    match (shape, value) {
        (Shape::Bool, None | Some(Literal::Bool(_))) => {
            let mut flag = value == Some(&Literal::Bool(true));
            named(ui.checkbox(&mut flag, ""), name, tip)
                .changed()
                .then_some(Some(Literal::Bool(flag)))
        }
        (&Shape::Number { min, max, whole }, Some(&Literal::Number(was))) => {
            let mut number = was;
            let decimals = if whole { 0 } else { 3 };
            let response = if max - min <= 1e5 {
                ui.spacing_mut().slider_width = (width - 62.0).max(24.0);
                ui.add(
                    Slider::new(&mut number, min..=max)
                        .clamping(egui::SliderClamping::Edits)
                        .max_decimals(decimals),
                )
            } else {
                let speed = if whole { 0.1 } else { 0.02 };
                ui.add(
                    DragValue::new(&mut number)
                        .range(min..=max)
                        .clamp_existing_to_range(false)
                        .speed(speed)
                        .max_decimals(decimals),
                )
            };
            let changed = named(response, name, tip).changed() && number.is_finite();
            changed.then(|| Some(Literal::Number(if whole { number.round() } else { number })))
        }
        (&Shape::Number { min, max, .. }, None) => {
            named(ui.button("Set"), &format!("Set {name}"), tip)
                .clicked()
                .then(|| Some(Literal::Number(1.0_f64.clamp(min, max))))
        }
        (Shape::Text, None | Some(Literal::Text(_))) => {
            let mut text = value.and_then(Literal::as_text).unwrap_or_default().to_owned();
            let changed =
                named(ui.add(TextEdit::singleline(&mut text).desired_width(width)), name, tip)
                    .changed();
            changed.then(|| (!text.is_empty()).then_some(Literal::Text(text)))
        }
        (&Shape::Vector(size), None) => vector::editor(ui, name, tip, size, None).map(Some),
        (&Shape::Vector(size), Some(value)) if let Some(axes) = vector::axes_of(value) => {
            vector::editor(ui, name, tip, size, Some(axes)).map(Some)
        }
        (Shape::OneOf(choices), _) => {
            let label = choices
                .iter()
                .find(|(choice, _)| Some(choice) == value)
                .map(|(_, label)| label.clone());
            let shown = label
                .or(value.map(|other| other.as_text().map_or(other.to_string(), str::to_owned)))
                .unwrap_or("Choose…".to_owned());
            let menu = ComboBox::from_id_salt(name)
                .width(width)
                .truncate()
                .selected_text(shown)
                .show_ui(ui, |ui| {
                    if choices.is_empty() {
                        ui.weak("There are none yet.");
                    }
                    let clicks = choices.iter().filter(|(choice, label)| {
                        ui.selectable_label(Some(choice) == value, label).clicked()
                    });
                    clicks.last().map(|(choice, _)| choice.clone())
                });
            named(menu.response, name, tip);
            menu.inner.flatten().filter(|chosen| Some(chosen) != value).map(Some)
        }
        _ => ron_editor(ui, name, tip, value),
    }
}

/// What is typed is kept aside while it is not yet a value. A bare word is taken as text.
fn ron_editor(ui: &mut Ui, name: &str, tip: &str, value: Option<&Literal>) -> Edited {
    let id = ui.scope_id().with(name);
    let draft = ui
        .data(|data| data.get_temp::<String>(id))
        .filter(|_| ui.memory(|memory| memory.has_focus(id)));
    let mut text = draft.unwrap_or_else(|| value.map(Literal::to_string).unwrap_or_default());
    let read = |text: &str| match Literal::parse(text) {
        _ if text.trim().is_empty() => Ok(None),
        Ok(ref bare @ Literal::Word(ref word)) if bare.to_value().is_none() => {
            Ok(Some(word.as_str().into()))
        }
        other => other.map(Some),
    };
    let colour = read(&text).is_err().then(|| ui.visuals().error_fg_color);
    let field = TextEdit::singleline(&mut text)
        .id(id)
        .hint_text("nil")
        .text_color_opt(colour)
        .desired_width(ui.available_width());
    let changed = named(
        ui.add(field),
        name,
        &format!("{tip}\nFor example: 3, true, \"text\", vec(1, 2) or [1, 2]."),
    )
    .changed();
    let edited = read(&text).ok().filter(|_| changed);
    ui.data_mut(|data| data.insert_temp(id, text));
    edited
}
