//! The field for every number in the editor. It says so when it cannot take what was typed just as it is.

use std::cell::RefCell;
use std::ops::RangeInclusive;

use egui::emath::Numeric;
use egui::{DragValue, Response, Slider, SliderClamping, Ui};

use super::{complain, named};

/// The width that is kept for the digits beside a slider.
const FIELD_WIDTH: f32 = 54.0;

pub struct NumberField<'a> {
    name: &'a str,
    tip: &'a str,
    range: RangeInclusive<f64>,
    is_whole: bool,
    /// How much the number changes for each point that it is dragged.
    speed: Option<f64>,
    prefix: String,
    suffix: &'a str,
    /// The width of a slider and the field together, if it has a slider.
    slider: Option<f32>,
    waits_for_enter: bool,
}

impl<'a> NumberField<'a> {
    pub fn new(name: &'a str, tip: &'a str) -> Self {
        Self {
            name,
            tip,
            range: f64::MIN..=f64::MAX,
            is_whole: false,
            speed: None,
            prefix: String::new(),
            suffix: "",
            slider: None,
            waits_for_enter: false,
        }
    }

    pub fn range<N: Numeric>(self, range: RangeInclusive<N>) -> Self {
        Self { range: range.start().to_f64()..=range.end().to_f64(), ..self }
    }

    pub fn whole(self, is_whole: bool) -> Self {
        Self { is_whole, ..self }
    }

    pub fn speed(self, speed: f64) -> Self {
        Self { speed: Some(speed), ..self }
    }

    pub fn prefix(self, prefix: String) -> Self {
        Self { prefix, ..self }
    }

    pub fn suffix(self, suffix: &'a str) -> Self {
        Self { suffix, ..self }
    }

    pub fn slider(self, width: f32) -> Self {
        Self { slider: Some(width), ..self }
    }

    /// Takes what is typed only once the keyboard leaves, for a number whose every change costs something.
    pub fn on_leaving(self) -> Self {
        Self { waits_for_enter: true, ..self }
    }

    pub fn show<N: Numeric>(self, ui: &mut Ui, value: &mut N) -> Response {
        let is_whole = self.is_whole || N::INTEGRAL;
        let span = self.range.end() - self.range.start();
        let mut number = value.to_f64();
        let slid = self.slider.map(|width| {
            ui.spacing_mut().slider_width = (width - FIELD_WIDTH).max(24.0);
            let slider = Slider::new(&mut number, self.range.clone())
                .show_value(false)
                .clamping(SliderClamping::Edits)
                .max_decimals(if is_whole || span >= 100.0 { 0 } else { 2 });
            named(ui.add(slider), &format!("Slider for {}", self.name), self.tip)
        });
        let trouble = RefCell::new(None);
        let usual_speed = match self.slider {
            Some(_) => span / 300.0,
            None if is_whole => 0.2,
            None => 0.02,
        };
        let field = DragValue::new(&mut number)
            .range(self.range.clone())
            .clamp_existing_to_range(false)
            .speed(self.speed.unwrap_or(usual_speed))
            .max_decimals(if is_whole { 0 } else { 3 })
            .prefix(&self.prefix)
            .suffix(self.suffix)
            .update_while_editing(!self.waits_for_enter)
            .custom_formatter(|number, _| number.to_string())
            .custom_parser(|text| {
                let (read, why) = self.read(text, is_whole);
                trouble.replace(why);
                read
            });
        let mut response = named(ui.add(field), self.name, self.tip);
        if let Some(why) = trouble.take().filter(|_| !response.has_focus()) {
            complain(ui.ctx(), format!("{why}, so {} is {number}", self.name));
        }
        if slid.is_some_and(|slider| slider.changed()) {
            response.mark_changed();
        }
        if response.changed() {
            *value = N::from_f64(if is_whole { number.round() } else { number });
        }
        response
    }

    /// Gives the nearest number that it may hold, and what was wrong with the text, if anything.
    fn read(&self, text: &str, is_whole: bool) -> (Option<f64>, Option<String>) {
        let bare =
            text.trim().trim_start_matches(self.prefix.trim()).trim_end_matches(self.suffix.trim());
        let mut groups = bare.trim().split('.').next().unwrap_or_default().split(',');
        let has_thousands =
            !matches!(groups.next(), Some("0" | "-0")) && groups.all(|group| group.len() == 3);
        let digits =
            bare.trim().replace('−', "-").replace(if has_thousands { "," } else { "_" }, "");
        let Some(typed) = digits.parse::<f64>().ok().filter(|typed| typed.is_finite()) else {
            let hint = if digits.contains(',') { " (write decimals with a point)" } else { "" };
            return (None, Some(format!("“{}” is not a number{hint}", text.trim())));
        };
        let (least, most) = self.range.clone().into_inner();
        let why = if typed < least {
            Some(format!("the least allowed is {least}"))
        } else if typed > most {
            Some(format!("the most allowed is {most}"))
        } else if is_whole && typed.fract() != 0.0 {
            Some("it must be a whole number".to_owned())
        } else {
            None
        };
        (Some(if is_whole { typed.round() } else { typed }), why)
    }
}
