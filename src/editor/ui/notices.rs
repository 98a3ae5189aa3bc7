//! Short messages at the foot of the window.

use std::time::Duration;

use egui::{Align2, vec2};

use super::widgets::icon_button;
use crate::editor::look::icons;
use crate::editor::look::theme::Theme;
use crate::text::words::capitalised;

struct Notice {
    text: String,
    is_warning: bool,
    /// How long it stays, from when it is first drawn.
    seconds: f64,
    since: Option<f64>,
}

#[derive(Default)]
pub struct Notices(Vec<Notice>);

impl Notices {
    /// Something went well.
    pub fn tell(&mut self, text: String) {
        self.add(&text, false, 1.5 + text.len() as f64 / 15.0);
    }

    /// Something could not be done.
    pub fn warn(&mut self, text: String) {
        self.add(&text, true, 4.0 + text.len() as f64 / 10.0);
    }

    /// Stays until it is dismissed.
    pub fn keep(&mut self, text: String) {
        self.add(&text, true, f64::INFINITY);
    }

    fn add(&mut self, text: &str, is_warning: bool, seconds: f64) {
        self.0.retain(|other| other.seconds.is_infinite());
        self.0.push(Notice { text: capitalised(text), is_warning, seconds, since: None });
    }

    pub fn show(&mut self, context: &egui::Context, theme: Theme) {
        let now = context.input(|input| input.time);
        self.0.retain_mut(|notice| now < *notice.since.get_or_insert(now) + notice.seconds);
        if self.0.is_empty() {
            return;
        }
        egui::Area::new(egui::Id::unique("notices"))
            .order(egui::Order::Tooltip)
            .anchor(Align2::CENTER_BOTTOM, vec2(0.0, -72.0))
            .show(context, |ui| {
                ui.set_max_width(620.0);
                self.0.retain(|notice| {
                    if let Ok(left) = Duration::try_from_secs_f64(
                        notice.since.unwrap_or(now) + notice.seconds - now,
                    ) {
                        context.request_repaint_after(left);
                    }
                    let (colour, icon) = if notice.is_warning {
                        theme.of_severity(false)
                    } else {
                        (theme.green(), icons::CHECK_CIRCLE)
                    };
                    let shown =
                        egui::Frame::popup(ui.style()).stroke((1.0, colour)).show(ui, |ui| {
                            ui.horizontal_wrapped(|ui| {
                                ui.colored_label(colour, icon);
                                ui.label(&notice.text);
                                icon_button(ui, icons::X, "Dismiss").clicked()
                            })
                        });
                    !shown.inner.inner
                });
            });
    }
}
