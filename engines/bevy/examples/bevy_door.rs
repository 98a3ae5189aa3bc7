//! A visitor who knocks on a door.

use std::time::Duration;

use bevy_app::{App, ScheduleRunnerPlugin, TaskPoolPlugin};
use bevy_asset::AssetPlugin;
use bevy_time::TimePlugin;
use tickwright_bevy::runtime::{Param, ParamType, Signature};
use tickwright_bevy::{Agent, Api, TickwrightPlugin};

fn main() {
    let knock = Signature::new("knock", "Knocks on the door.")
        .param(Param::new("times", ParamType::Integer));
    let api =
        Api::new("house").intent(knock, |_world, request| println!("knock {}", request.args()[0]));
    let mut tickwright = TickwrightPlugin::new(api, "ai/project.tickwright");
    if let Some(address) = std::env::args().nth(1) {
        tickwright =
            tickwright.listen(&address, &std::env::var("TICKWRIGHT_TOKEN").unwrap_or_default());
    }

    let mut app = App::new();
    // A game with a window has these four among its `DefaultPlugins`.
    let assets = AssetPlugin { watch_for_changes_override: Some(true), ..Default::default() };
    let frames = ScheduleRunnerPlugin::run_loop(Duration::from_millis(16));
    app.add_plugins((TaskPoolPlugin::default(), TimePlugin, assets, frames));

    app.add_plugins(tickwright);
    app.world_mut().spawn(Agent::new("door"));
    app.run();
}
