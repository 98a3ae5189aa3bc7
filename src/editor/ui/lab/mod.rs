//! The Lab's panels: set an experiment up, watch its results come in, and look into them.

mod balance;
mod details;
mod form;
mod games;
mod grid;
mod learn;
pub mod plots;
mod results;
mod tune;

pub use balance::BalancePanel;
pub use details::{coverage, purchases};
pub use form::Form;
pub(super) use form::at_the_table;
pub use games::Games;
pub use learn::LearnPanel;
pub use results::ui as results;
use tickwright_arena::lab::Tally;
pub use tune::TunePanel;

use super::Cx;
use super::widgets::hint;
use crate::editor::state::lab::experiment::Experiment;
use crate::lab::report::Report;

/// The experiment, its report, and the pairing in focus.
struct Focus<'a> {
    experiment: &'a Experiment,
    report: &'a Report,
    pairing: usize,
    tally: &'a Tally,
    /// The names of the pairing's sides, A and B.
    names: [String; 2],
}

impl<'a> Focus<'a> {
    /// Gives the results to show. If there are none yet, it shows `promise`, which says what will be here.
    fn or_hint(ui: &mut egui::Ui, cx: &Cx<'a>, promise: &str) -> Option<Self> {
        let focus = cx.editor.lab.experiment.as_ref().and_then(|experiment| {
            let report = experiment.report.as_ref()?;
            let pairing = experiment.focus.0;
            let batch = &report.results.batch;
            let names = batch.pairings().get(pairing)?.map(|entrant| batch.name(entrant));
            Some(Self {
                experiment,
                report,
                pairing,
                tally: &report.results.tallies[pairing],
                names,
            })
        });
        if focus.is_none() {
            hint(ui, promise);
        }
        focus
    }
}
