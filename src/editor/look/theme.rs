//! Every colour of the editor, as tokens with a dark and a light value, and the style made from them.

use egui::{Color32, CornerRadius, FontFamily, FontId, Stroke, TextStyle, vec2};
use tickwright_arena::lab::ChangeKind;
use tickwright_arena::markets::Sector;
use tickwright_runtime::picture::Colour;
use tickwright_runtime::{Family, Kind, Status};

use super::icons;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Theme {
    pub dark: bool,
}

macro_rules! tokens {
    ($($name:ident: $dark:literal, $light:literal;)*) => {
        impl Theme {$(
            pub fn $name(self) -> Color32 {
                let [_, r, g, b] = u32::to_be_bytes(if self.dark { $dark } else { $light });
                Color32::from_rgb(r, g, b)
            }
        )*}
    };
}

tokens! {
    backdrop: 0x0d0f13, 0xe4e7ec;
    canvas: 0x121419, 0xf3f5f8;
    panel: 0x181b21, 0xfcfcfd;
    raised: 0x242830, 0xffffff;
    control: 0x2a2f39, 0xe7eaef;
    hover: 0x373e4b, 0xd6dbe3;
    line: 0x343a46, 0xc9ced8;
    well: 0x4b5464, 0xc3c9d4;
    text: 0xe6e9ef, 0x14171c;
    muted: 0x9ba4b4, 0x505968;
    accent: 0x3b76f0, 0x2563eb;
    on_accent: 0xffffff, 0xffffff;
    felt: 0x12211f, 0xdce9e2;
    green: 0x4cc98a, 0x14824a;
    red: 0xf2726b, 0xc92f2a;
    amber: 0xf0b849, 0x9a6400;
    blue: 0x6ea8fe, 0x1d5fd1;
    teal: 0x46c6c9, 0x0b7c83;
    violet: 0xb392f5, 0x7343cf;
    pink: 0xee8cc3, 0xb8337f;
    orange: 0xf19a5b, 0xb9540e;
}

impl Theme {
    /// Gives a node's colour and icon.
    pub fn of_kind(self, kind: Option<&Kind>) -> (Color32, &'static str) {
        let Some(kind) = kind else { return (self.red(), icons::QUESTION_MARK) };
        let colour = match (kind.family, kind.name) {
            (Family::Resuming, _) => self.blue(),
            (Family::Reactive, _) => self.teal(),
            (_, "Transition") => self.amber(),
            (Family::Choosing, _) => self.pink(),
            (Family::Decorator, _) => self.violet(),
            (_, "Condition") => self.amber(),
            (_, "Action") => self.orange(),
            _ => self.muted(),
        };
        let icon = match kind.name {
            "Sequence" | "ReactiveSequence" | "SequenceWithMemory" => icons::ARROW_RIGHT,
            "Fallback" | "ReactiveFallback" => icons::SIGNPOST,
            "Parallel" | "ReactiveParallel" => icons::EQUALS,
            "IfThenElse" | "WhileDoElse" | "Switch" => icons::GIT_FORK,
            "Utility" => icons::SCALES,
            "StateMachine" => icons::GRAPH,
            "State" => icons::RADIO_BUTTON,
            "Transition" => icons::ARROW_BEND_UP_RIGHT,
            "RandomFallback" | "RandomSequence" | "Chance" => icons::DICE_FIVE,
            "Inverter" => icons::SWAP,
            "Repeat" | "Retry" | "UntilFailure" | "UntilSuccess" | "ForEach" => icons::REPEAT,
            "MaxTries" | "Limit" => icons::HASH,
            "Cooldown" | "Timeout" | "Delay" | "Wait" => icons::TIMER,
            "Guard" => icons::SHIELD,
            "Service" => icons::GEAR,
            "PickBest" => icons::TROPHY,
            "Condition" => icons::QUESTION,
            "Action" => icons::LIGHTNING,
            "Subtree" => icons::TREE_STRUCTURE,
            "WaitForEvent" => icons::BELL,
            "Set" => icons::PENCIL_SIMPLE,
            "Log" => icons::CHAT_TEXT,
            "Succeed" | "ForceSuccess" => icons::THUMBS_UP,
            "Fail" | "ForceFailure" => icons::THUMBS_DOWN,
            _ => icons::CIRCLE,
        };
        (colour, icon)
    }

    /// Says how round a node's corners are: questions are pills, and inner nodes nearly square.
    pub fn rounding(kind: Option<&Kind>) -> f32 {
        match kind {
            Some(kind) if matches!(kind.name, "Condition" | "Transition") => 21.0,
            Some(kind) if kind.family == Family::Leaf => 9.0,
            _ => 3.0,
        }
    }

    /// Gives the colour, glyph and word for a status, where `None` is a halt.
    pub fn of_status(self, status: Option<Status>) -> (Color32, &'static str, &'static str) {
        match status {
            Some(Status::Success) => (self.green(), icons::CHECK, "succeeded"),
            Some(Status::Failure) => (self.red(), icons::X, "failed"),
            Some(Status::Running) => (self.amber(), icons::PLAY, "running"),
            Some(Status::Fault) => (self.red(), icons::BUG, "faulted"),
            None => (self.muted(), icons::STOP, "halted"),
        }
    }

    pub fn of_severity(self, is_error: bool) -> (Color32, &'static str) {
        if is_error { (self.red(), icons::X_CIRCLE) } else { (self.amber(), icons::WARNING) }
    }

    pub fn of_change(self, kind: ChangeKind) -> (Color32, &'static str) {
        match kind {
            ChangeKind::Added => (self.green(), icons::PLUS_CIRCLE),
            ChangeKind::Edited => (self.amber(), icons::PENCIL_SIMPLE),
            ChangeKind::Moved => (self.blue(), icons::ARROWS_DOWN_UP),
            ChangeKind::Removed => (self.red(), icons::MINUS_CIRCLE),
        }
    }

    pub fn of_picture(self, colour: Colour) -> Color32 {
        match colour {
            Colour::Text => self.text(),
            Colour::Muted => self.muted(),
            Colour::Surface => self.raised(),
            Colour::Sunken => self.control(),
            Colour::Accent => self.accent(),
            Colour::Good => self.green(),
            Colour::Warning => self.amber(),
            Colour::Bad => self.red(),
            Colour::Seat(seat) => self.of_seat(seat),
            Colour::Rgb(red, green, blue) => Color32::from_rgb(red, green, blue),
            _ => Color32::TRANSPARENT,
        }
    }

    pub fn of_seat(self, seat: usize) -> Color32 {
        let colours = [
            Self::blue,
            Self::orange,
            Self::violet,
            Self::teal,
            Self::pink,
            Self::amber,
            Self::red,
            Self::muted,
        ];
        colours[seat % colours.len()](self)
    }

    pub fn of_sector(self, sector: Sector) -> (Color32, &'static str) {
        match sector {
            Sector::Tech => (self.blue(), icons::CPU),
            Sector::Energy => (self.amber(), icons::LIGHTNING),
            Sector::Banking => (self.violet(), icons::BANK),
            Sector::Farming => (self.green(), icons::PLANT),
            Sector::Retail => (self.orange(), icons::STOREFRONT),
            _ => (self.pink(), icons::MEGAPHONE),
        }
    }

    /// Gives `colour` laid thinly over a raised surface.
    pub fn tint(self, colour: Color32, strength: f32) -> Color32 {
        self.raised().lerp_to_gamma(colour, strength)
    }

    fn style(self, style: &mut egui::Style) {
        let sizes = [
            (TextStyle::Small, 11.5),
            (TextStyle::Body, 13.5),
            (TextStyle::Button, 13.5),
            (TextStyle::Heading, 17.0),
        ];
        style.text_styles.extend(sizes.map(|(text, size)| (text, FontId::proportional(size))));
        style.text_styles.insert(TextStyle::Monospace, FontId::monospace(12.5));
        style.interaction.selectable_labels = false;
        let spacing = &mut style.spacing;
        // A long drop-down list would otherwise be cut short.
        spacing.default_area_size.y = 640.0;
        spacing.item_spacing = vec2(6.0, 5.0);
        spacing.button_padding = vec2(7.0, 3.0);
        spacing.interact_size.y = 22.0;
        // A bar that hides until it is hovered makes a list look complete.
        spacing.scroll = egui::style::ScrollStyle {
            bar_width: 6.0,
            bar_inner_margin: 3.0,
            foreground_color: false,
            ..egui::style::ScrollStyle::solid()
        };
        spacing.tooltip_width = 380.0;
        spacing.combo_height = 600.0;

        let visuals = &mut style.visuals;
        visuals.panel_fill = self.panel();
        visuals.window_fill = self.raised();
        visuals.extreme_bg_color = self.canvas();
        visuals.faint_bg_color = self.canvas();
        visuals.code_bg_color = self.canvas();
        visuals.hyperlink_color = self.blue();
        visuals.warn_fg_color = self.amber();
        visuals.error_fg_color = self.red();
        visuals.weak_text_color = Some(self.muted());
        visuals.window_stroke = Stroke::new(1.0, self.line());
        visuals.slider_trailing_fill = true;
        visuals.window_corner_radius = CornerRadius::same(8);
        visuals.menu_corner_radius = CornerRadius::same(6);
        visuals.selection.bg_fill = self.tint(self.accent(), if self.dark { 0.5 } else { 0.25 });
        visuals.selection.stroke = Stroke::new(1.0, self.text());
        // A blinking cursor would keep an idle window repainting.
        visuals.text_cursor.blink = false;
        let widgets = &mut visuals.widgets;
        for (widget, fill, outline) in [
            (&mut widgets.noninteractive, self.panel(), self.line()),
            (&mut widgets.inactive, self.control(), Color32::TRANSPARENT),
            (&mut widgets.hovered, self.hover(), Color32::TRANSPARENT),
            (&mut widgets.active, self.hover(), self.accent()),
            (&mut widgets.open, self.hover(), Color32::TRANSPARENT),
        ] {
            widget.bg_fill = fill;
            widget.weak_bg_fill = fill;
            widget.bg_stroke = Stroke::new(1.0, outline);
            widget.fg_stroke.color = self.text();
            widget.corner_radius = CornerRadius::same(4);
            widget.expansion = 0.0;
        }
        // Unticked boxes, sliders' rails and scroll bars have this fill, and buttons the weak one.
        widgets.inactive.bg_fill = self.well();
        widgets.hovered.bg_fill = self.well().lerp_to_gamma(self.text(), 0.2);
        widgets.active.bg_fill = widgets.hovered.bg_fill;
    }

    /// Sets up fonts, and the styles of both themes.
    pub fn install(context: &egui::Context) {
        let mut fonts = egui::FontDefinitions::default();
        fonts.font_data.insert("icons".to_owned(), egui::FontData::from_static(icons::FONT).into());
        // The icons go ahead of the emoji fonts, which use some of the same private code points.
        fonts.families.entry(FontFamily::Proportional).or_default().insert(1, "icons".to_owned());
        context.set_fonts(fonts);
        context.style_mut_of(egui::Theme::Dark, |style| Self { dark: true }.style(style));
        context.style_mut_of(egui::Theme::Light, |style| Self { dark: false }.style(style));
    }
}
