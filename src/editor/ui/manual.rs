//! Shows the manual in a window that can stay open beside the work.

use egui_commonmark::{CommonMarkCache, CommonMarkViewer};
use include_dir::Dir;

use crate::editor::model::manual::{CONTENTS, PAGES, Topic};

/// This prefix on an image's path makes egui look among the images that it has been given.
const IMAGES: &str = "bytes://";
/// Pictures and tables take a few frames to find their size, and the entry is kept in view until they have.
const SETTLING_FRAMES: u8 = 6;

pub struct Manual {
    /// The topics that the reader has visited. The last is the one that shows.
    trail: Vec<Topic>,
    cache: CommonMarkCache,
    frames_to_settle: u8,
}

impl Manual {
    pub fn open(context: &egui::Context, topic: Topic) -> Self {
        egui_extras::install_image_loaders(context);
        for image in PAGES.dirs().flat_map(Dir::files) {
            context.include_bytes(
                format!("{IMAGES}{}", image.path().display()).replace('\\', "/"),
                image.contents(),
            );
        }
        Self {
            trail: vec![topic],
            cache: CommonMarkCache::default(),
            frames_to_settle: SETTLING_FRAMES,
        }
    }

    /// Shows the manual, and says whether it is still open.
    pub fn show(&mut self, context: &egui::Context) -> bool {
        let screen = context.content_rect();
        let mut is_open = true;
        egui::Window::new("Manual")
            .open(&mut is_open)
            .pivot(egui::Align2::RIGHT_TOP)
            .default_pos(screen.right_top() + egui::vec2(-16.0, 70.0))
            .default_size([(screen.width() * 0.4).max(420.0), screen.height() * 0.7])
            .show(context, |ui| {
                self.buttons(ui);
                if let Some(topic) = self.trail.last().cloned() {
                    self.page(ui, &topic);
                }
            });
        is_open
    }

    fn buttons(&mut self, ui: &mut egui::Ui) {
        ui.horizontal(|ui| {
            if ui.add_enabled(self.trail.len() > 1, egui::Button::new("Back")).clicked() {
                self.trail.pop();
            }
            if ui.button("Contents").clicked() {
                self.follow(CONTENTS, "");
            }
        });
    }

    fn follow(&mut self, link: &str, from: &str) {
        if let Some(topic) = Topic::linked(link, from) {
            self.trail.push(topic);
            self.frames_to_settle = SETTLING_FRAMES;
        }
    }

    fn page(&mut self, ui: &mut egui::Ui, topic: &Topic) {
        let targets = topic.text().split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for target in targets.filter(|target| !target.contains("://")) {
            self.cache.add_link_hook(target);
        }
        let mut clicked = None;
        let area = egui::ScrollArea::vertical().id_salt((&topic.page, self.trail.len()));
        let width = ui.available_width() - ui.spacing().scroll.bar_width - 8.0;
        area.auto_shrink(false).show(ui, |ui| {
            ui.set_max_width(width);
            for (place, part) in
                topic.parts().iter().enumerate().filter(|(_, part)| !part.is_empty())
            {
                let is_entry = place == 1;
                let fill =
                    ui.visuals().selection.bg_fill.gamma_multiply(if is_entry { 0.4 } else { 0.0 });
                let shown = egui::Frame::new().fill(fill).corner_radius(4).show(ui, |ui| {
                    let viewer = CommonMarkViewer::new().default_implicit_uri_scheme(IMAGES);
                    let viewer = viewer.max_image_width(Some(width as usize));
                    ui.push_id(place, |ui| viewer.show(ui, &mut self.cache, part));
                });
                if is_entry && self.frames_to_settle > 0 {
                    let start = egui::Rect::from_pos(shown.response.rect.min);
                    let at_once = egui::style::ScrollAnimation::none();
                    ui.scroll_to_rect_animation(start, Some(egui::Align::Min), at_once);
                }
                // Showing the next part forgets which link was clicked in this one.
                let mut hooks = self.cache.link_hooks().iter();
                clicked = clicked.take().or(hooks.find(|hook| *hook.1).map(|hook| hook.0.clone()));
            }
        });
        if self.frames_to_settle > 0 {
            self.frames_to_settle -= 1;
            ui.ctx().request_repaint();
        }
        if let Some(link) = clicked {
            self.follow(&link, &topic.page);
        }
    }
}
