//! The editor on a new project, driven by clicks and keys and read through its accessible labels.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use egui::{Event, Key, Modifiers, PointerButton, Pos2, Rect, Role};
use egui_kittest::Harness;
use egui_kittest::kittest::{NodeT, Queryable};
use tickwright::{App, Application};
use tickwright_runtime::{Document, Node};

pub const CTRL: Modifiers = Modifiers::COMMAND;
pub const KEY_ICON: &str = "\u{E2D6}";
pub const NPC_ICON: &str = "\u{E436}";
pub const SMALL: &str = "trees/small.ron";
const SMALL_TREE: &str = r#"Tree(format: 1, world: "markets", root: Fallback(name: "top", children: [
    Sequence(name: "left", children: [Condition(name: "a", lua: "true"), Wait(name: "b", seconds: 1)]),
    Sequence(name: "right", children: [Action(name: "c", leaf: "mulligan")]),
]))"#;

pub struct Window {
    pub harness: Harness<'static, App>,
    pub folder: tempfile::TempDir,
}

/// Some text as the last frame drew it.
#[derive(Debug)]
pub struct Painted {
    pub words: String,
    /// Of its font, in points.
    pub size: f32,
    pub is_elided: bool,
    /// Whether all of it can be seen.
    pub is_whole: bool,
}

pub fn harness(project: Option<PathBuf>, file: Option<&str>) -> Harness<'static, App> {
    harness_of(Application::new(), project, file)
}

pub fn harness_of(
    application: Application,
    project: Option<PathBuf>,
    file: Option<&str>,
) -> Harness<'static, App> {
    let file = file.map(str::to_owned);
    // The dock's splitters have no labels.
    let builder = Harness::builder()
        .with_size([1600.0, 1000.0])
        .with_step_dt(0.04)
        .with_accessibility_check(false);
    builder.build_eframe(move |creation| application.window(creation, project, file))
}

impl Window {
    /// A starter project, opened on one of its files or on `SMALL`.
    pub fn on(file: &str) -> Self {
        let folder = crate::cli::scratch();
        assert!(crate::cli::tickwright(folder.path(), "new .").status.success());
        std::fs::write(folder.path().join(SMALL), SMALL_TREE).unwrap();
        let mut window =
            Self { harness: harness(Some(folder.path().to_owned()), Some(file)), folder };
        window.wait_for("Mulligan:");
        window
    }

    /// As [`on`](Self::on), with one more file.
    pub fn on_new(file: &str, text: &str) -> Self {
        let crate::cli::Folder(folder, _) = crate::cli::Folder::project();
        std::fs::write(folder.path().join(file), text).unwrap();
        let mut window =
            Self { harness: harness(Some(folder.path().to_owned()), Some(file)), folder };
        window.wait_for(" tests passed");
        window
    }

    pub fn resize(&mut self, width: f32, height: f32) -> &mut Self {
        self.harness.set_size(egui::vec2(width, height));
        self.settle()
    }

    /// All the text that is at least partly in view.
    pub fn painted(&self) -> Vec<Painted> {
        let window = self.harness.ctx.content_rect();
        let mut found = Vec::new();
        for clipped in &self.harness.output().shapes {
            let egui::Shape::Text(text) = &clipped.shape else { continue };
            let rect = text.visual_bounding_rect();
            let room = clipped.clip_rect.intersect(window);
            if let Some(first) = text.galley.job.sections.first().filter(|_| room.intersects(rect))
            {
                found.push(Painted {
                    words: text.galley.text().to_owned(),
                    size: first.format.font_id.size,
                    is_elided: text.galley.elided,
                    is_whole: !text.galley.elided && room.expand(1.0).contains_rect(rect),
                });
            }
        }
        found
    }

    /// Whether these words are drawn whole, at a size that can be read.
    pub fn can_read(&self, words: &str) -> bool {
        self.painted().iter().any(|text| text.words == words && text.is_whole && text.size >= 10.0)
    }

    /// Replaces what a field holds.
    #[track_caller]
    pub fn fill(&mut self, label: &str, text: &str) -> &mut Self {
        self.click(label).chord(CTRL, Key::A).write(text)
    }

    pub fn settle(&mut self) -> &mut Self {
        self.harness.run_steps(10);
        self
    }

    /// The worker and the watcher are other threads. The limit is only there to end a failing test.
    #[track_caller]
    pub fn wait(&mut self, what: &str, done: impl Fn(&Self) -> bool) -> &mut Self {
        let began = Instant::now();
        while !done(self) {
            assert!(
                began.elapsed() < Duration::from_secs(40),
                "never saw {what:?} among {:#?}",
                self.labels()
            );
            std::thread::sleep(Duration::from_millis(5));
            self.harness.step();
        }
        self.settle()
    }

    #[track_caller]
    pub fn wait_for(&mut self, part: &str) -> &mut Self {
        self.wait(part, |window| window.shows(part))
    }

    pub fn labels(&self) -> Vec<String> {
        let nodes = self.harness.query_all_by(|_| true).map(|node| node.accesskit_node());
        nodes
            .filter(|node| node.role() != Role::TextRun)
            .filter_map(|node| if node.role() == Role::Label { node.value() } else { node.label() })
            .collect()
    }

    pub fn shows(&self, part: &str) -> bool {
        self.labels().iter().any(|label| label.contains(part))
    }

    /// The control with this label, or else the last whose label holds it.
    #[track_caller]
    pub fn rect(&self, label: &str) -> Rect {
        let is_control = |node: &egui_kittest::Node<'_>| {
            !matches!(node.accesskit_node().role(), Role::Label | Role::TextRun)
        };
        let exact = self.harness.query_all_by_label(label).rfind(is_control);
        let found =
            exact.or_else(|| self.harness.query_all_by_label_contains(label).rfind(is_control));
        found.unwrap_or_else(|| panic!("no {label:?} among {:#?}", self.labels())).rect()
    }

    pub fn press_at(
        &mut self,
        pos: Pos2,
        button: PointerButton,
        pressed: bool,
        modifiers: Modifiers,
    ) {
        self.harness.event(Event::PointerMoved(pos));
        self.harness
            .event_modifiers(Event::PointerButton { pos, button, pressed, modifiers }, modifiers);
    }

    #[track_caller]
    pub fn click_with(
        &mut self,
        label: &str,
        button: PointerButton,
        modifiers: Modifiers,
    ) -> &mut Self {
        // It may be waiting on the worker.
        if !self.shows(label) {
            self.wait_for(label);
        }
        let pos = self.rect(label).center();
        [true, false]
            .into_iter()
            .for_each(|pressed| self.press_at(pos, button, pressed, modifiers));
        self.settle()
    }

    #[track_caller]
    pub fn scroll_to(&mut self, label: &str) -> &mut Self {
        self.harness.query_all_by_label_contains(label).next().unwrap().scroll_to_me();
        self.settle().settle()
    }

    #[track_caller]
    pub fn click(&mut self, label: &str) -> &mut Self {
        self.click_with(label, PointerButton::Primary, Modifiers::NONE)
    }

    #[track_caller]
    pub fn double_click(&mut self, label: &str) -> &mut Self {
        let pos = self.rect(label).center();
        self.harness.event(Event::PointerMoved(pos));
        for pressed in [true, false, true, false] {
            self.harness.event(Event::PointerButton {
                pos,
                button: PointerButton::Primary,
                pressed,
                modifiers: Modifiers::NONE,
            });
        }
        self.settle()
    }

    pub fn drag_with(&mut self, button: PointerButton, from: Pos2, to: Pos2) -> &mut Self {
        self.press_at(from, button, true, Modifiers::NONE);
        [0.3, 0.6, 1.0]
            .into_iter()
            .for_each(|part| self.harness.event(Event::PointerMoved(from.lerp(to, part))));
        self.press_at(to, button, false, Modifiers::NONE);
        self.settle()
    }

    /// From the middle of one control to a place within another, given in fractions of its size.
    #[track_caller]
    pub fn drag(&mut self, from: &str, to: &str, within: [f32; 2]) -> &mut Self {
        self.drag_with(
            PointerButton::Primary,
            self.rect(from).center(),
            self.rect(to).lerp_inside(egui::Vec2::from(within)),
        )
    }

    pub fn chord(&mut self, modifiers: Modifiers, key: Key) -> &mut Self {
        self.harness.key_press_modifiers(modifiers, key);
        self.settle()
    }

    pub fn keys(&mut self, keys: &[Key]) -> &mut Self {
        keys.iter().fold(self, |window, &key| window.chord(Modifiers::NONE, key))
    }

    pub fn write(&mut self, text: &str) -> &mut Self {
        self.harness.event(Event::Text(text.to_owned()));
        self.settle()
    }

    /// Types each letter by itself, as a keyboard does.
    pub fn type_out(&mut self, text: &str) -> &mut Self {
        text.chars().for_each(|letter| self.harness.event(Event::Text(letter.into())));
        self.settle()
    }

    /// Types into the open dialog, and presses Enter.
    pub fn answer(&mut self, text: &str) -> &mut Self {
        self.write(text).keys(&[Key::Enter])
    }

    pub fn command(&mut self, label: &str) -> &mut Self {
        self.chord(CTRL, Key::P).answer(label)
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.folder.path().join(path)
    }

    pub fn on_disk(&self, path: &str) -> String {
        std::fs::read_to_string(self.path(path)).unwrap()
    }

    /// Saves, and reads a file back from the disk.
    pub fn saved(&mut self, path: &str) -> String {
        self.chord(CTRL, Key::S).on_disk(path)
    }

    /// Saves, and gives the shape of the tree on disk: `top(left(a b) right(c))`.
    pub fn shape(&mut self, path: &str) -> String {
        fn shape(node: &Node) -> String {
            let name = node
                .text("name")
                .or(node.text("leaf"))
                .or(node.text("tree"))
                .unwrap_or(node.kind());
            let children: Vec<_> = node.children().iter().map(shape).collect();
            format!(
                "{}{name}{}",
                if node.is_disabled() { "-" } else { "" },
                if children.is_empty() {
                    String::new()
                } else {
                    format!("({})", children.join(" "))
                }
            )
        }
        Document::parse(path, &self.saved(path))
            .unwrap()
            .root
            .as_ref()
            .map(shape)
            .unwrap_or_default()
    }

    #[track_caller]
    pub fn expect(&mut self, shape: &str) -> &mut Self {
        assert_eq!(self.shape(SMALL), shape);
        self
    }
}
