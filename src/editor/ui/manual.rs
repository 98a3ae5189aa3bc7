//! The manual, which is built into the program, in a window that can stay open beside the work.

use egui_commonmark::{CommonMarkCache, CommonMarkViewer};
use include_dir::{Dir, include_dir};

static PAGES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/docs");

/// What stands before an image's path, for egui to look among those that it has been given.
const IMAGES: &str = "bytes://";

pub struct Manual {
    /// The pages that have been followed to, the one that shows last.
    trail: Vec<String>,
    cache: CommonMarkCache,
}

impl Manual {
    /// `page` is a file's name in `docs/`.
    pub fn open(context: &egui::Context, page: &str) -> Self {
        egui_extras::install_image_loaders(context);
        for image in PAGES.dirs().flat_map(Dir::files) {
            context.include_bytes(
                format!("{IMAGES}{}", image.path().display()).replace('\\', "/"),
                image.contents(),
            );
        }
        let mut manual = Self { trail: Vec::new(), cache: CommonMarkCache::default() };
        manual.trail.push(page.to_owned());
        manual
    }

    /// Says whether it is still open.
    pub fn show(&mut self, context: &egui::Context) -> bool {
        let screen = context.content_rect();
        let mut is_open = true;
        egui::Window::new("Manual")
            .open(&mut is_open)
            .pivot(egui::Align2::RIGHT_TOP)
            .default_pos(screen.right_top() + egui::vec2(-16.0, 70.0))
            .default_size([(screen.width() * 0.4).max(420.0), screen.height() * 0.7])
            .show(context, |ui| self.page(ui));
        is_open
    }

    fn page(&mut self, ui: &mut egui::Ui) {
        if self.trail.len() > 1 && ui.button("Back").clicked() {
            self.trail.pop();
        }
        let page = self.trail.last().cloned().unwrap_or_default();
        let text = PAGES.get_file(&page).and_then(|file| file.contents_utf8()).unwrap_or_default();
        let targets = text.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for target in targets.filter(|target| !target.contains("://")) {
            self.cache.add_link_hook(target);
        }
        egui::ScrollArea::vertical().id_salt(&page).auto_shrink(false).show(ui, |ui| {
            let viewer = CommonMarkViewer::new().default_implicit_uri_scheme(IMAGES);
            viewer.max_image_width(Some(ui.available_width() as usize)).show(
                ui,
                &mut self.cache,
                text,
            );
        });
        let clicked = self.cache.link_hooks().iter().find(|&(_, &is_clicked)| is_clicked);
        let file = clicked.and_then(|(target, _)| target.split('#').next());
        self.trail.extend(
            file.filter(|file| PAGES.contains(file) && !file.is_empty()).map(str::to_owned),
        );
    }
}
