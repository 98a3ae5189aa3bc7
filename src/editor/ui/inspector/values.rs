//! Editors for plain values, chosen by what the value may be.

use egui::{ComboBox, TextEdit, Ui};
use tickwright_runtime::{Key, KeyType, Literal, Param, ParamType};

use super::Edited;
use super::typed_field::TypedField;
use super::vector;
use crate::editor::ui::widgets::{NumberField, named};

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
    /// One of a list of values, each with the label that it is shown by.
    OneOf(Vec<(Literal, String)>),
    List,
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
            (KeyType::List, _) => Self::List,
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
            ParamType::List => Self::List,
            _ => Self::Any,
        }
    }

    pub fn texts<'a>(texts: impl IntoIterator<Item = &'a str>) -> Self {
        Self::OneOf(texts.into_iter().map(|text| (text.into(), text.to_owned())).collect())
    }

    /// Gives the type of key that could stand in for such a value.
    pub fn key_type(&self) -> KeyType {
        match self {
            Self::Bool => KeyType::Bool,
            Self::Number { .. } => KeyType::Number,
            Self::Text | Self::OneOf(_) => KeyType::Text,
            Self::Vector(_) => KeyType::Vector,
            Self::Entity => KeyType::Entity,
            Self::List => KeyType::List,
            Self::Any => KeyType::Any,
        }
    }
}

/// Edits a value, in the width that is left. A value that is not of its shape is shown as it is written, and is never
/// changed unasked.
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
            let field = NumberField::new(name, tip).range(min..=max).whole(whole);
            let field = if max - min <= 1e5 { field.slider(width) } else { field };
            field.show(ui, &mut number).changed().then_some(Some(Literal::Number(number)))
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
        (&Shape::Vector(size), _) => vector::editor(ui, name, tip, size, value),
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
                    let mut clicked = None;
                    for (choice, label) in choices {
                        if ui.selectable_label(Some(choice) == value, label).clicked() {
                            clicked = Some(choice.clone());
                        }
                    }
                    clicked
                });
            named(menu.response, name, tip);
            menu.inner.flatten().filter(|chosen| Some(chosen) != value).map(Some)
        }
        _ => TypedField { name, tip, wanted: shape.key_type(), size: None }.show(ui, width, value),
    }
}
