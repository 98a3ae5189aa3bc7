//! A user's own real-time world, played in the window through its picture alone.

use std::time::Duration;

use egui::Key;
use tickwright::Application;
use tickwright::world::picture::{Picture, Shape};
use tickwright::world::{Actor, Events, Outcome, RealTime, RealTimeWorld, Seats, World, WorldSpec};

use crate::cli::Folder;
use crate::window::{Window, harness_of};

/// Two dogs watch a ball. The owner wins by putting it in the basket.
#[derive(Default, Hash)]
struct Park {
    ball: u8,
    is_put_away: bool,
}

impl RealTime for Park {
    fn actors(&self) -> Vec<Actor> {
        vec![Actor::new(0, "Rex").seat(0), Actor::new(1, "Fido").seat(0)]
    }

    fn advance(&mut self, _: &mut Events) {}

    fn outcome(&self) -> Option<Outcome> {
        self.is_put_away.then_some(Outcome::Win(1))
    }

    fn picture(&self, _: Option<usize>) -> Picture {
        let ball = Shape::circle([f32::from(self.ball) + 0.5, 0.5], 0.3);
        Picture::new([9.0, 3.0]).layer(
            "all",
            [
                Shape::rectangle([4.5, 1.5], [9.0, 1.0]).tooltip("The lawn").on_click("throw {x}"),
                Shape::rectangle([8.5, 2.5], [1.0, 1.0]).tooltip("The basket").id("basket"),
                Shape::circle([2.5, 2.5], 0.4).tooltip("The second dog").actor(1),
                ball.tooltip(format!("The ball, at {}", self.ball)).on_drag("put in {target}"),
            ],
        )
    }
}

fn park() -> World {
    let spec = WorldSpec::new("park", "The park").seats(Seats::roles(&["dogs", "owners"]));
    RealTimeWorld::new(spec, Duration::from_millis(100), |_| Park::default())
        .orders(&[1], |park, _, order| {
            match order.strip_prefix("throw ") {
                Some(place) => park.ball = place.parse().map_err(|_| "that is off the lawn")?,
                None => park.is_put_away = order == "put in basket",
            }
            Ok(order.to_owned())
        })
        .build()
}

#[test]
fn clicks_and_drags_give_orders_and_a_click_on_an_actor_watches_it() {
    const DOG: &str = "trees/dog.ron";
    let Folder(folder, _) =
        Folder::with(&[(DOG, r#"Tree(format: 1, world: "park", root: Wait(seconds: 999))"#)]);
    let application = Application::new().world(park());
    let mut window = Window {
        harness: harness_of(application, Some(folder.path().to_owned()), Some(DOG)),
        folder,
    };
    window.wait_for("Watching Rex").click("The second dog").wait_for("Watching Fido");
    window.keys(&[Key::F6]).click("The lawn").wait_for("The ball, at 4");
    window.drag("The ball", "The basket", [0.5; 2]).wait_for("A win for the owners");
}
