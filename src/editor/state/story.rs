//! The story: a person plays each NPC in turn, from the easiest up. Every game is kept, for `tells` and for studies.

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};
use tickwright_arena::{MatchSetup, PlayerSpec};

use super::Editor;
use crate::disk::stored::Format;
use crate::editor::live::Control;
use crate::editor::worker::Request;
use crate::lab::people;
use crate::project;

const PROGRESS: Format =
    Format { field: "tickwright_story", version: 1, holds: "a story's progress" };
const PROGRESS_FILE: &str = "story.json";

/// How far a person has come. It is kept in their own folder, beside their games.
#[derive(Default, Serialize, Deserialize)]
struct Progress {
    beaten: BTreeSet<String>,
    /// How many games have been dealt, whether or not they were finished.
    games: u64,
}

pub struct Story {
    pub person: String,
    folder: PathBuf,
    progress: Progress,
    /// The NPC that is being played, and its place among so many.
    pub rival: String,
    pub chapter: (usize, usize),
    /// The setup of the story's game. The story is left when another setup is dealt.
    setup: MatchSetup,
    /// The count of deals before the story's, so that the last game's ending is not taken for this one's.
    dealt_before: u64,
    pub has_won: Option<bool>,
}

impl Story {
    pub fn is_finished(&self) -> bool {
        self.has_won == Some(true) && self.chapter.0 == self.chapter.1
    }
}

/// Says why a person's name cannot be that of their folder, if it cannot.
pub fn check_name(name: &str) -> Result<(), String> {
    let is_plain = name.chars().all(|c| c.is_alphanumeric() || " -_".contains(c));
    if name.trim().is_empty() || !is_plain {
        return Err("a name is made of letters, digits, spaces, `-` and `_`".to_owned());
    }
    Ok(())
}

impl Editor {
    /// Names the NPCs of the default world, the easiest first.
    fn rivals(&self) -> Vec<String> {
        let world = &self.live.worlds.default_world().name;
        let readable =
            self.live.npcs.iter().filter_map(|(name, file)| Some((name, file.npc.as_ref().ok()?)));
        let mut rivals: Vec<_> =
            readable.filter(|(_, npc)| self.seating().home_of(&npc.tree).name == *world).collect();
        rivals.sort_by_key(|(_, npc)| npc.difficulty as u8);
        rivals.into_iter().map(|(name, _)| name.clone()).collect()
    }

    /// Deals a person's next game. One who has beaten everyone begins again.
    pub fn play_story(&mut self, person: &str) -> Result<()> {
        project::check_present(&self.workspace.folder)?;
        let folder = self.workspace.folder.join(people::FOLDER).join(person.trim().to_lowercase());
        let file = folder.join(PROGRESS_FILE);
        let mut progress: Progress =
            if file.exists() { PROGRESS.read(&file)? } else { Progress::default() };
        let rivals = self.rivals();
        ensure!(!rivals.is_empty(), "there is no NPC to play");
        if rivals.iter().all(|rival| progress.beaten.contains(rival)) {
            progress.beaten.clear();
        }
        let place = rivals.iter().position(|rival| !progress.beaten.contains(rival)).unwrap_or(0);
        progress.games += 1;
        PROGRESS.write(&file, &progress)?;

        // Seats alternate, or a study's judges could tell the person by who moves first.
        let mut setup = self.seating().table(self.live.worlds.default_world(), PlayerSpec::Human);
        let own_seat = progress.games as usize % 2;
        self.seating().sit(&mut setup, 1 - own_seat, PlayerSpec::Npc(rivals[place].clone()));
        self.seating().sit(&mut setup, own_seat, PlayerSpec::Human);
        setup.seed =
            xxhash_rust::xxh3::xxh3_64_with_seed(person.as_bytes(), progress.games) % 1_000_000;
        self.story = Some(Story {
            person: person.trim().to_owned(),
            folder,
            progress,
            rival: rivals[place].clone(),
            chapter: (place + 1, rivals.len()),
            setup: setup.clone(),
            dealt_before: self.live.games,
            has_won: None,
        });
        self.live.control(Control::Deal(setup));
        self.live.control(Control::Playing(true));
        Ok(())
    }

    /// Keeps a story's game once it is over. Any other match on the table leaves the story.
    pub fn follow_story(&mut self) -> Result<()> {
        let live = &mut self.live;
        self.story.take_if(|story| {
            story.setup.seed != live.setup.seed
                || !story.setup.all_players().eq(live.setup.all_players())
        });
        let Some(story) =
            self.story.as_mut().filter(|story| live.games_shown() > story.dealt_before)
        else {
            return Ok(());
        };
        let present = live.frame().filter(|frame| frame.past.is_none() && story.has_won.is_none());
        let Some(ending) = present.and_then(|frame| frame.ending.as_ref()) else { return Ok(()) };
        let has_won =
            ending.winner().is_some_and(|seat| *live.setup.player(seat) == PlayerSpec::Human);
        story.has_won = Some(has_won);
        let replay = story.folder.join(format!(
            "{}-{}.replay",
            story.progress.games,
            story.rival.replace('/', "-")
        ));
        live.control(Control::Debug(Request::SaveReplay(replay)));
        if has_won {
            story.progress.beaten.insert(story.rival.clone());
        }
        PROGRESS.write(&story.folder.join(PROGRESS_FILE), &story.progress)
    }
}
