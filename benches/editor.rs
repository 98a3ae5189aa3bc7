//! What the editor's frames, edits and reloads cost. The figures are in docs/performance.md.
//!
//! A frame here is the whole window at 1920×1080: the UI pass and tessellation, without the GPU.
#![allow(clippy::unwrap_used)]

use std::path::Path;
use std::time::{Duration, Instant};

use eframe::App as _;
use egui::{Event, Key, Modifiers, RawInput, Rect, Shape, vec2};
use tickwright::App;

struct Window {
    app: App,
    context: egui::Context,
    frame: eframe::Frame,
    folder: tempfile::TempDir,
    /// Whether the last frame drew this text.
    wanted: (String, bool),
}

impl Window {
    /// A tree of about so many nodes: groups of ten sequences, each of four leaves.
    fn new(nodes: usize) -> Self {
        let folder = tempfile::tempdir().unwrap();
        std::process::Command::new(env!("CARGO_BIN_EXE_tickwright"))
            .arg("new")
            .arg(folder.path())
            .output()
            .unwrap();
        let branch = r#"Sequence(children: [Condition(leaf: "has_lethal"), Condition(lua: "world:turn() > 3"), Wait(seconds: 1), Action(leaf: "end_turn")]),"#;
        let groups = format!("Fallback(children: [{}]),", branch.repeat(10)).repeat(nodes / 50);
        std::fs::write(
            folder.path().join("trees/big.ron"),
            format!(r#"Tree(format: 1, world: "markets", root: Fallback(children: [{groups}]))"#),
        )
        .unwrap();
        let context = egui::Context::default();
        let app = App::new(
            &eframe::CreationContext::_new_kittest(context.clone()),
            Some(folder.path().to_owned()),
            Some("trees/big.ron".into()),
        );
        let mut window = Self {
            app,
            context,
            frame: eframe::Frame::_new_kittest(),
            folder,
            wanted: Default::default(),
        };
        window.until_shown("Mulligan:");
        window
    }

    fn draw(&mut self, key: Option<(Modifiers, Key)>) -> Duration {
        let events = key.map(|(modifiers, key)| Event::Key {
            key,
            physical_key: None,
            pressed: true,
            repeat: false,
            modifiers,
        });
        self.draw_with(Vec::from_iter(events))
    }

    fn draw_with(&mut self, events: Vec<Event>) -> Duration {
        let input = RawInput {
            screen_rect: Some(Rect::from_min_size(Default::default(), vec2(1920.0, 1080.0))),
            events,
            ..Default::default()
        };
        let start = Instant::now();
        let mut output = self.context.run_ui(input, |ui| self.app.ui(ui, &mut self.frame));
        let drawn = start.elapsed();
        self.wanted.1 = output.shapes.iter().any(|clipped| matches!(&clipped.shape, Shape::Text(text) if text.galley.text().contains(&self.wanted.0)));
        let start = Instant::now();
        std::hint::black_box(
            self.context.tessellate(std::mem::take(&mut output.shapes), output.pixels_per_point),
        );
        output.drop_without_applying_deltas();
        drawn + start.elapsed()
    }

    fn press(&mut self, keys: &[Key]) {
        for &key in keys {
            self.draw(Some((Modifiers::NONE, key)));
            for _ in 0..20 {
                self.draw(None);
            }
        }
    }

    fn until_shown(&mut self, text: &str) {
        self.wanted = (text.to_owned(), false);
        while !self.wanted.1 {
            self.draw(None);
            std::thread::sleep(Duration::from_millis(1));
        }
    }

    /// From writing a script until the window shows that the match has reloaded it.
    fn reload(&mut self, script: &Path) -> Duration {
        std::fs::write(self.folder.path().join(script), "if").unwrap();
        self.until_shown("last good version");
        let start = Instant::now();
        std::fs::write(self.folder.path().join(script), "action('extra', print)").unwrap();
        self.until_shown("Reloaded:");
        start.elapsed()
    }
}

fn median(mut times: Vec<Duration>) -> f64 {
    times.sort();
    times[times.len() / 2].as_secs_f64() * 1000.0
}

/// Times the code view, half way down a script of 5,000 lines.
fn long_script(window: &mut Window, report: impl Fn(&str, Vec<Duration>)) {
    let leaf = |number| {
        format!(
            "condition(\"rich_{number}\", function(ctx)\n  local me = ctx.world:me()\n  return me.capital > {number} -- dollars\nend)\n\n"
        )
    };
    std::fs::write(
        window.folder.path().join("scripts/long.lua"),
        String::from_iter((0..1000).map(leaf)),
    )
    .unwrap();
    window.until_shown("long.lua");
    for (key, answer) in [(Key::O, "long.lua"), (Key::G, "2502")] {
        window.draw(Some((Modifiers::COMMAND, key)));
        window.press(&[Key::End]);
        window.draw_with(vec![Event::Text(answer.to_owned())]);
        window.press(&[Key::Enter, Key::End]);
    }
    window.until_shown("rich_500");
    report("A frame with a script of 5,000 lines", (0..300).map(|_| window.draw(None)).collect());
    let letters = " + ctx.world:me().health".repeat(2);
    let keystroke = |letter: char| window.draw_with(vec![Event::Text(letter.into())]);
    report("Typing a letter in it, with completion", letters.chars().map(keystroke).collect());
    let page = |_| {
        window.draw(Some((Modifiers::NONE, Key::PageDown))) + window.draw(None) + window.draw(None)
    };
    report("Paging down, and the two frames after", (0..30).map(page).collect());
}

fn main() {
    let [mut small, mut large] = [50, 5000].map(Window::new);
    // Life size, in the middle of the tree, with a leaf selected.
    for window in [&mut small, &mut large] {
        window.press(&[Key::ArrowRight; 4]);
        window.press(&[Key::ArrowDown; 20]);
    }
    small.press(&[Key::I]);
    let mut base = Vec::new();
    let mut normal = Vec::new();
    for _ in 0..300 {
        base.push(small.draw(None));
        normal.push(large.draw(None));
    }
    let base = median(base);
    let report = |what: &str, times| {
        println!("{what}: {0:.2} ms, {1:.1}x", median(Vec::clone(&times)), median(times) / base)
    };
    println!("A frame with 50 nodes: {base:.2} ms");
    report("A frame with 5,000 nodes", normal);

    // An edit is the frame that makes it and the frame that shows it.
    let mut edits = Vec::new();
    let mut undos = Vec::new();
    for _ in 0..40 {
        for (times, key) in [(&mut edits, Key::D), (&mut undos, Key::Z)] {
            times.push(large.draw(Some((Modifiers::COMMAND, key))) + large.draw(None));
            std::thread::sleep(Duration::from_millis(150));
        }
    }
    report("Duplicating a node among 5,000", edits);
    report("Undoing that", undos);
    large.draw(Some((Modifiers::SHIFT, Key::F)));
    large.press(&[Key::Escape]);
    report("A frame with all 5,000 in view", (0..300).map(|_| large.draw(None)).collect());
    for (window, nodes) in [(&mut small, "50"), (&mut large, "5,000")] {
        let times = (0..9).map(|_| window.reload(Path::new("scripts/extra.lua"))).collect();
        println!("From a save to the live match, with {nodes} nodes: {:.0} ms", median(times));
    }
    long_script(&mut small, report);
}
