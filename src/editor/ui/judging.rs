//! The whole window, for a judge of the imitation game: a briefing, and then each recording with its form.

use std::path::PathBuf;

use egui::{Button, Label, ProgressBar, RichText, TextEdit, Ui, vec2};

use super::picture::{self, Allowed, Showing};
use super::table::how_to_play;
use super::widgets::{banner, explain_disabled, heading, named, primary};
use super::worlds::markets::table::{Spectator, rules};
use crate::editor::look::icons;
use crate::editor::look::theme::Theme;
use crate::lab::study::{Answer, Answers, EXPERTISE, Recording, SCALE, Seen, Study};
use crate::text::words::{capitalised, count, with_rival_named};

const BRIEFING: &str = "You will watch these games at their true speed. Any seat may be a person or a program, and so may all, or none. \
    Say which you take each for, rate how human it seems, and say why. You may give several the same rating. Names, faces and sides are drawn at random.\n\n\
    Each answer is saved as you give it. To go on another day, give the same name.";

pub struct Judging {
    file: PathBuf,
    study: Study,
    name: String,
    expertise: usize,
    /// The judge's file of answers and what is in it, once they have begun.
    answers: Option<(PathBuf, Answers)>,
    viewing: Viewing,
    error: Option<String>,
}

/// One recording, as far as the judge has got with it.
#[derive(Default)]
struct Viewing {
    spectator: Spectator,
    seconds: f64,
    /// The window's time at the last frame, or `None` while the recording is paused.
    playing: Option<f64>,
    moves_made: usize,
    answer: Answer,
}

impl Judging {
    pub fn open(file: PathBuf) -> anyhow::Result<Self> {
        Ok(Self {
            study: Study::read(&file)?,
            file,
            name: String::new(),
            expertise: 0,
            answers: None,
            viewing: Viewing::default(),
            error: None,
        })
    }

    /// Shows the current page, and returns false once the judge leaves.
    pub fn show(&mut self, ui: &mut Ui, theme: Theme) -> bool {
        let next = self.answers.as_ref().map(|(_, answers)| answers.next(&self.study));
        let all = self.study.recordings.len();
        let leaves = egui::Panel::top("judging").show(ui, |ui| {
            let title = next.flatten().map_or("The imitation game".to_owned(), |place| {
                format!("Game {} of {all}", place + 1)
            });
            let leave = |ui: &mut Ui| {
                ui.button(if next == Some(None) { "Close" } else { "Stop for now" })
                    .on_hover_text("The answers that you have given are saved")
            };
            let clicked =
                egui::Sides::new().height(32.0).show(ui, |ui| ui.heading(title), leave).1.clicked();
            if let Some(error) = &self.error {
                banner(ui, theme, true, &capitalised(error), |_| {});
            }
            clicked
        });
        match next {
            None => self.briefing(ui, theme),
            Some(Some(place)) => self.watch(ui, place, theme),
            Some(None) => self.thanks(ui),
        }
        !leaves.inner
    }

    fn thanks(&self, ui: &mut Ui) {
        let file =
            self.answers.as_ref().map(|(file, _)| file.display().to_string()).unwrap_or_default();
        let text = format!(
            "That was the last game. Thank you.\nPlease give this file to whoever runs the study:\n{file}"
        );
        egui::CentralPanel::default_margins().show(ui, |ui| super::widgets::hint(ui, &text));
    }

    fn briefing(&mut self, ui: &mut Ui, theme: Theme) {
        egui::CentralPanel::default_margins().show(ui, |ui| {
            ui.spacing_mut().item_spacing.x = 32.0;
            ui.columns(2, |columns| {
                egui::ScrollArea::vertical().show(&mut columns[1], |ui| match &self.study.game {
                    Some((title, paragraphs)) => how_to_play(ui, title, paragraphs),
                    None => rules::page(ui, theme),
                });
                let ui = &mut columns[0];
                ui.heading(format!("{} to judge", count(self.study.recordings.len(), "game")));
                ui.label(BRIEFING);
                heading(ui, "Your name");
                named(
                    ui.add(TextEdit::singleline(&mut self.name).margin(6)),
                    "Your name",
                    "If you played in any of these games, use the name that they were kept under",
                );
                heading(ui, "At games like this, you are");
                for (place, level) in EXPERTISE.into_iter().enumerate() {
                    ui.radio_value(&mut self.expertise, place, capitalised(level));
                }
                let obstacle = self.name.trim().is_empty().then_some("give your name first");
                if explain_disabled(
                    ui.add_enabled(
                        obstacle.is_none(),
                        primary("Begin", theme).min_size(vec2(120.0, 30.0)),
                    ),
                    obstacle,
                )
                .clicked()
                {
                    let opened = Answers::open(
                        &self.file,
                        &self.study,
                        &self.name,
                        EXPERTISE[self.expertise],
                    );
                    self.error = opened.as_ref().err().map(|error| format!("{error:#}"));
                    self.answers = opened.ok();
                }
            });
        });
    }

    fn watch(&mut self, ui: &mut Ui, place: usize, theme: Theme) {
        let recording = &self.study.recordings[place];
        let viewing = &mut self.viewing;
        let given = egui::Panel::right("form")
            .resizable(false)
            .exact_size(330.0)
            .show(ui, |ui| {
                egui::ScrollArea::vertical().show(ui, |ui| viewing.form(ui, recording, theme)).inner
            })
            .inner;
        egui::Panel::bottom("player")
            .show(ui, |ui| ui.horizontal(|ui| viewing.transport(ui, recording, theme)));
        egui::CentralPanel::default_margins().show(ui, |ui| viewing.table(ui, recording, theme));
        if let Some(((file, answers), answer)) = self.answers.as_mut().zip(given) {
            answers.answers.insert(place, answer);
            self.error = answers.write(file).err().map(|error| format!("{error:#}"));
            if self.error.is_some() {
                // The form stays filled in, to be tried again.
                answers.answers.remove(&place);
            } else {
                self.viewing = Viewing::default();
            }
        }
    }
}

impl Viewing {
    fn table(&mut self, ui: &mut Ui, recording: &Recording, theme: Theme) {
        let (made, seconds) = recording.progress(self.seconds);
        self.moves_made = made;
        match recording.after(made) {
            Seen::Cards(table) => self.spectator.show(ui, recording, table, made, seconds, theme),
            Seen::Drawn(picture) => {
                let whole = ui.available_rect_before_wrap();
                ui.painter().rect_filled(whole, 8.0, theme.felt());
                let ui = &mut ui.new_child(egui::UiBuilder::new().max_rect(whole.shrink(8.0)));
                picture::name_plates(
                    ui,
                    theme,
                    &recording.names,
                    picture,
                    recording.moves.get(made).map(|next| next.seat()),
                );
                let showing = Showing {
                    picture,
                    allowed: Allowed::Nothing,
                    glide: picture::GLIDE,
                    watched: None,
                    theme,
                };
                showing.show(ui, ui.available_rect_before_wrap());
            }
        }
    }

    fn transport(&mut self, ui: &mut Ui, recording: &Recording, theme: Theme) {
        let now = ui.input(|input| input.time);
        // It runs a moment longer than its moves take, so that the last is made however the sum rounds.
        let length = recording.moves.iter().map(|shown| shown.manner.seconds).sum::<f64>() + 0.5;
        if let Some(before) = &mut self.playing {
            self.seconds = (self.seconds + now - std::mem::replace(before, now)).min(length);
            ui.ctx().request_repaint_after(std::time::Duration::from_millis(30));
        }
        let seen = (100.0 * self.seconds / length).round() / 100.0;
        self.answer.watched = Some(seen.max(self.answer.watched.unwrap_or(0.0)));
        if self.seconds >= length {
            self.playing = None;
        }
        let (icon, verb) =
            if self.playing.is_some() { (icons::PAUSE, "Pause") } else { (icons::PLAY, "Play") };
        if named(
            ui.add(primary(&format!("{icon} {verb}"), theme).min_size(vec2(84.0, 26.0))),
            verb,
            "",
        )
        .clicked()
        {
            self.playing = self.playing.is_none().then_some(now);
        }
        if ui.button("From the start").on_hover_text("Watch this game again").clicked() {
            self.seconds = 0.0;
            self.playing = Some(now);
        }
        let clock = |seconds: f64| format!("{}:{:02}", seconds as u64 / 60, seconds as u64 % 60);
        ui.weak(format!("{} of {}", clock(self.seconds), clock(length)));
        ui.add(ProgressBar::new((self.seconds / length) as f32).desired_height(8.0));
    }

    /// Asks about each seat, and gives the answer once it is submitted. The inner `None` skips a game that the judge
    /// played in.
    fn form(&mut self, ui: &mut Ui, recording: &Recording, theme: Theme) -> Option<Option<Answer>> {
        self.answer.ratings.resize(recording.names.len(), 0);
        self.answer.reasons.resize(recording.names.len(), String::new());
        self.answer.verdicts.resize(recording.names.len(), None);
        let mut seats: Vec<_> = (0..recording.names.len()).collect();
        // At the card table the seats are asked about from the top down.
        if matches!(recording.start, Seen::Cards(_)) && !recording.is_turned {
            seats.reverse();
        }
        for seat in seats {
            self.questions(ui, seat, &recording.names[seat], theme);
        }
        let obstacle = self.what_is_missing();
        let mut submitted = None;
        ui.horizontal(|ui| {
            let save = ui.add_enabled(obstacle.is_none(), primary("Save and go on", theme));
            let save = explain_disabled(save, obstacle);
            let skip = ui
                .button("I played in this game")
                .on_hover_text("Skip it: nobody rates their own games");
            if save.clicked() {
                submitted = Some(Some(self.answer.clone()));
            } else if skip.clicked() {
                submitted = Some(None);
            }
        });
        self.moves_so_far(ui, recording);
        submitted
    }

    /// Asks whether one seat is a person, how human it seems, and why.
    fn questions(&mut self, ui: &mut Ui, seat: usize, name: &str, theme: Theme) {
        ui.add_space(4.0);
        ui.label(
            RichText::new(format!("Is {name} a person or a machine?"))
                .size(16.0)
                .color(theme.of_seat(seat)),
        );
        ui.horizontal(|ui| {
            for (is_person, verdict) in [(true, "A person"), (false, "A machine")] {
                let button = Button::new(verdict)
                    .selected(self.answer.verdicts[seat] == Some(is_person))
                    .min_size(vec2(92.0, 26.0));
                if named(ui.add(button), &format!("{name}: {verdict}"), "").clicked() {
                    self.answer.verdicts[seat] = Some(is_person);
                }
            }
        });
        ui.horizontal(|ui| {
            for (rating, meaning) in (1..).zip(SCALE) {
                let button = Button::new(rating.to_string())
                    .selected(self.answer.ratings[seat] == rating)
                    .min_size(vec2(32.0, 26.0));
                if named(ui.add(button), &format!("{name}: {meaning}"), meaning).clicked() {
                    self.answer.ratings[seat] = rating;
                }
            }
            ui.weak(
                usize::from(self.answer.ratings[seat])
                    .checked_sub(1)
                    .map_or("How human? 5 is most", |place| SCALE[place]),
            );
        });
        let reason = TextEdit::multiline(&mut self.answer.reasons[seat])
            .hint_text("Why?")
            .desired_rows(2)
            .desired_width(f32::INFINITY);
        ui.add(reason).accessible_name(format!("The reason for {name}"));
    }

    /// Says what the judge must still do before the answer can be saved.
    fn what_is_missing(&self) -> Option<&'static str> {
        if self.answer.verdicts.contains(&None) {
            Some("say of every seat whether it is a person")
        } else if self.answer.ratings.contains(&0) {
            Some("rate every seat first")
        } else if self.answer.reasons.iter().any(|reason| reason.trim().is_empty()) {
            Some("give a reason for each")
        } else {
            None
        }
    }

    fn moves_so_far(&self, ui: &mut Ui, recording: &Recording) {
        heading(ui, "The moves so far");
        egui::ScrollArea::vertical()
            .id_salt("moves")
            .min_scrolled_height(120.0)
            .auto_shrink(false)
            .stick_to_bottom(true)
            .show(ui, |ui| {
                for shown in recording.moves.iter().take(self.moves_made) {
                    let story = match &recording.names[..] {
                        both @ [_, _] => {
                            with_rival_named(&shown.story, &both[usize::from(shown.seat() == 0)])
                        }
                        _ => shown.story.clone(),
                    };
                    let sentence = format!("{} {story}.", recording.names[shown.seat()]);
                    ui.add(Label::new(RichText::new(sentence).small()).wrap());
                }
            });
    }
}
