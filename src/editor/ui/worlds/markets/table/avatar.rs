//! The four investors' faces, drawn from shapes at any size.

use std::f32::consts::PI;

use egui::{Color32, Painter, Pos2, Shape, Stroke, Vec2, vec2};
use tickwright_arena::Mood;

use crate::editor::look::theme::Theme;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Hair {
    Ponytail,
    Buns,
    Bob,
    Curls,
}

/// An investor's portrait. It has the same colours in either theme.
#[derive(Clone, Copy)]
pub struct Avatar {
    pub name: &'static str,
    skin: Color32,
    hair: (Hair, Color32),
    clothes: Color32,
    has_glasses: bool,
    /// The slant of the brows, from -1 for worried to 1 for fierce.
    brows: f32,
    smile: f32,
}

const fn rgb(colour: u32) -> Color32 {
    let [_, red, green, blue] = colour.to_be_bytes();
    Color32::from_rgb(red, green, blue)
}

const INK: Color32 = rgb(0x241a17);

pub const ALL: [Avatar; 4] = [
    Avatar {
        name: "Julie",
        skin: rgb(0xf1c39f),
        hair: (Hair::Ponytail, rgb(0xb5431f)),
        clothes: rgb(0xa32638),
        has_glasses: false,
        brows: 1.0,
        smile: 0.4,
    },
    Avatar {
        name: "Amy",
        skin: rgb(0xeacb9d),
        hair: (Hair::Buns, rgb(0x5b3a9e)),
        clothes: rgb(0xe0a526),
        has_glasses: false,
        brows: 0.3,
        smile: 1.0,
    },
    Avatar {
        name: "Sophie",
        skin: rgb(0xf4d5bd),
        hair: (Hair::Bob, rgb(0x8d949f)),
        clothes: rgb(0x2b5d8c),
        has_glasses: true,
        brows: 0.0,
        smile: 0.3,
    },
    Avatar {
        name: "Claire",
        skin: rgb(0xa9714b),
        hair: (Hair::Curls, rgb(0x33221a)),
        clothes: rgb(0x2f9468),
        has_glasses: false,
        brows: -0.7,
        smile: 0.9,
    },
];

impl Avatar {
    /// Gives the same face, in a mood.
    pub fn feeling(self, mood: Mood) -> Self {
        match mood {
            Mood::Confident => Self { brows: 0.4, smile: 1.5, ..self },
            Mood::Worried => Self { brows: -1.5, smile: -0.3, ..self },
            Mood::Frustrated => Self { brows: 1.6, smile: -0.9, ..self },
            _ => self,
        }
    }

    pub fn paint(&self, painter: &Painter, centre: Pos2, radius: f32, ring: Color32, theme: Theme) {
        let at = |x: f32, y: f32| centre + vec2(x, y) * radius;
        let blob = |x, y, size: Vec2, colour| {
            painter.add(Shape::ellipse_filled(at(x, y), size * radius, colour))
        };
        let arc = |around: Pos2, size: Vec2, from: f32, to: f32| -> Vec<Pos2> {
            (0..=16)
                .map(|step| {
                    around
                        + Vec2::angled(PI * (from + (to - from) * step as f32 / 16.0))
                            * size
                            * radius
                })
                .collect()
        };
        let line = Stroke::new((radius * 0.05).max(0.8), INK);
        let (style, hair) = self.hair;
        painter.circle_filled(centre, radius, theme.tint(ring, 0.45));
        match style {
            Hair::Ponytail => {
                blob(0.52, 0.05, vec2(0.2, 0.46), hair);
            }
            Hair::Buns => {
                for x in [-0.46, 0.46] {
                    blob(x, -0.54, Vec2::splat(0.22), hair);
                }
            }
            Hair::Bob => {
                blob(0.0, -0.06, vec2(0.6, 0.62), hair);
            }
            Hair::Curls => {
                for curl in arc(at(0.0, -0.12), vec2(0.5, 0.5), 0.85, 2.15).into_iter().step_by(2) {
                    painter.circle_filled(curl, 0.21 * radius, hair);
                }
            }
        }
        blob(0.0, -0.2, vec2(0.5, 0.52), hair);
        let shoulders = [
            arc(centre, Vec2::splat(1.0), 0.28, 0.72),
            arc(at(0.0, 0.77), vec2(0.62, 0.26), 1.05, 1.95),
        ]
        .concat();
        painter.add(Shape::convex_polygon(shoulders, self.clothes, Stroke::NONE));
        blob(0.0, 0.48, vec2(0.16, 0.2), self.skin.lerp_to_gamma(INK, 0.15));
        blob(0.0, -0.04, vec2(0.42, 0.5), self.skin);
        painter.add(Shape::convex_polygon(
            arc(at(0.0, -0.32), vec2(0.44, 0.32), 0.97, 1.93),
            hair,
            Stroke::NONE,
        ));
        for side in [-1.0, 1.0] {
            blob(0.17 * side, -0.03, vec2(0.045, 0.06), INK);
            painter.line_segment(
                [
                    at(0.09 * side, -0.19 + 0.04 * self.brows),
                    at(0.27 * side, -0.19 - 0.04 * self.brows),
                ],
                line,
            );
            if self.has_glasses {
                painter.circle_stroke(
                    at(0.17 * side, -0.02),
                    0.145 * radius,
                    Stroke::new(line.width * 0.7, INK),
                );
            }
        }
        painter.line(
            arc(at(0.0, 0.2 - 0.1 * self.smile.min(0.0)), vec2(0.15, 0.1 * self.smile), 0.1, 0.9),
            line,
        );
        painter.circle_stroke(centre, radius, Stroke::new(1.5, ring));
    }
}
