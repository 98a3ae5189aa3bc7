//! Short messages at the foot of the window.

use std::time::Duration;

use egui::{Align2, Label, vec2};

use super::widgets::{icon_button, prose, take_complaint};
use crate::editor::look::icons;
use crate::editor::look::theme::Theme;
use crate::text::words::{capitalised, clipped};

const WIDEST: f32 = 620.0;
/// A message is cut short past this, so that it cannot cover the window.
const LONGEST: usize = 900;

struct Notice {
    text: String,
    is_warning: bool,
    /// How long the notice stays, counted from when it is first drawn.
    seconds: f64,
    since: Option<f64>,
}

#[derive(Default)]
pub struct Notices(Vec<Notice>);

impl Notices {
    /// Reports that something went well.
    pub fn tell(&mut self, text: String) {
        self.add(&text, false, 1.5 + text.len() as f64 / 15.0);
    }

    /// Reports that something could not be done.
    pub fn warn(&mut self, text: String) {
        self.add(&text, true, 4.0 + text.len() as f64 / 10.0);
    }

    /// Adds a notice that stays until it is dismissed or withdrawn.
    pub fn keep(&mut self, text: String) {
        self.add(&text, true, f64::INFINITY);
    }

    /// Removes the notices that contain `words`, for when they are no longer true.
    pub fn withdraw(&mut self, words: &str) {
        self.0.retain(|notice| !notice.text.contains(words));
    }

    fn add(&mut self, text: &str, is_warning: bool, seconds: f64) {
        self.0.retain(|other| other.seconds.is_infinite());
        self.0.push(Notice { text: capitalised(text), is_warning, seconds, since: None });
    }

    pub fn show(&mut self, context: &egui::Context, theme: Theme) {
        if let Some(complaint) = take_complaint(context) {
            self.warn(complaint);
        }
        let now = context.input(|input| input.time);
        self.0.retain_mut(|notice| now < *notice.since.get_or_insert(now) + notice.seconds);
        if self.0.is_empty() {
            return;
        }
        // An area remembers its size, so each set of notices has its own.
        let texts: Vec<_> = self.0.iter().map(|notice| &notice.text).collect();
        egui::Area::new(egui::Id::unique(("notices", texts)))
            .order(egui::Order::Tooltip)
            .anchor(Align2::CENTER_BOTTOM, vec2(0.0, -72.0))
            .fade_in(false)
            .show(context, |ui| self.0.retain(|notice| notice.show(ui, theme, now)));
    }
}

impl Notice {
    /// Shows the notice, and returns whether it should stay.
    fn show(&self, ui: &mut egui::Ui, theme: Theme, now: f64) -> bool {
        if let Ok(left) =
            Duration::try_from_secs_f64(self.since.unwrap_or(now) + self.seconds - now)
        {
            ui.ctx().request_repaint_after(left);
        }
        let (colour, icon) = if self.is_warning {
            theme.of_severity(false)
        } else {
            (theme.green(), icons::CHECK_CIRCLE)
        };
        let mut words = prose(&clipped(&self.text, LONGEST), 13.5, theme.text());
        words.wrap.max_width = WIDEST.min(ui.ctx().content_rect().width() - 120.0);
        let words = ui.painter().layout_job(words);
        let shown = egui::Frame::popup(ui.style()).stroke((1.0, colour)).show(ui, |ui| {
            ui.horizontal(|ui| {
                ui.colored_label(colour, icon);
                ui.add(Label::new(words));
                icon_button(ui, icons::X, "Dismiss").clicked()
            })
        });
        !shown.inner.inner
    }
}
