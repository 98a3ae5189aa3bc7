//! The Lab menu.

use crate::editor::action::{Action, Command, Dialog, Purpose, Wants};
use crate::editor::prefs::docks::{Docks, Panel, Space};
use crate::editor::state::lab::believability::Inquiry;
use crate::editor::state::{Editor, Reveal, story};

pub(super) fn run(command: Command, editor: &mut Editor, docks: &mut Docks) -> Option<Action> {
    let browse =
        |purpose, name| Some(Dialog::folder(purpose, Some(editor.workspace.folder.clone()), name));
    match command {
        Command::CancelExperiment => editor.lab.experiment.as_ref()?.cancel(),
        Command::ExportResults => {
            return browse(
                Purpose::new(
                    "Export the results, as a folder of JSON and CSV",
                    "Export",
                    Wants::Name,
                    Action::ExportResults,
                ),
                "results",
            );
        }
        Command::Tune | Command::Learn => {
            docks.current = Space::Lab;
            docks.bring_to_front(if command == Command::Tune { Panel::Tune } else { Panel::Learn });
        }
        Command::BestDeck => {
            docks.current = Space::Lab;
            docks.bring_to_front(Panel::Balance);
        }
        Command::Story => {
            docks.bring_to_front(Panel::Table);
            let last = editor.story.as_ref().map_or("", |story| &story.person);
            let begin =
                |name: &str| story::check_name(name).map(|()| Action::Story(name.to_owned()));
            return Some(Dialog::ask(
                "Your name, under which your games and your progress are kept",
                last,
                begin,
            ));
        }
        Command::Tells => {
            docks.current = Space::Npcs;
            editor.panel_to_show = Some((Panel::Tells, Some(Reveal::Selection)));
        }
        Command::TellsOfReplays => {
            docks.current = Space::Npcs;
            docks.bring_to_front(Panel::Tells);
            return browse(
                Purpose::new("A folder of a person's replays", "Look", Wants::Folder, |folder| {
                    Action::Inquire(Inquiry::TellsIn(folder))
                }),
                "",
            );
        }
        Command::NewStudy | Command::OpenStudy => {
            docks.current = Space::Npcs;
            docks.bring_to_front(Panel::Study);
            let purpose = match command {
                Command::NewStudy => Purpose::new(
                    "A folder of replays, to make a study in",
                    "Make the study",
                    Wants::Folder,
                    |folder| Action::Inquire(Inquiry::NewStudy(folder)),
                ),
                _ => Purpose::new(
                    "A study's folder, with its key.json",
                    "Open",
                    Wants::Folder,
                    |folder| Action::Inquire(Inquiry::OpenStudy(folder)),
                ),
            };
            return browse(purpose, "");
        }
        _ => {
            docks.current = Space::Lab;
            docks.bring_to_front(Panel::Results);
            editor.panel_to_show = Some((
                Panel::Experiment,
                Some(Reveal::Run { against_saved: command == Command::CompareWithSaved }),
            ));
        }
    }
    None
}
