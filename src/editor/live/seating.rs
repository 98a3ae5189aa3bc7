//! Who can sit at the table in each world, and what becomes of the seats when the world changes.

use std::collections::{BTreeMap, BTreeSet};

use tickwright_arena::learning::Model;
use tickwright_arena::{Arena, IMPORTED, MatchSetup, PlayerSpec, Worlds};
use tickwright_runtime::{Document, FileKind, Node, Scope, tree_name};
use tickwright_world::WorldSpec;

use crate::editor::model::Files;
use crate::editor::model::npcs::NpcFiles;
use crate::project::FALLBACK;
use crate::project::data_files::name_in;

/// All that decides who can play where.
#[derive(Clone, Copy)]
pub struct Seating<'a> {
    pub worlds: &'a Worlds,
    pub files: &'a Files,
    pub npcs: &'a NpcFiles,
}

impl<'a> Seating<'a> {
    /// Gives the spec of a world, or of the default one if there is no such world.
    pub fn spec(self, world: &str) -> &'a WorldSpec {
        self.worlds.spec(world).unwrap_or(self.worlds.default_world())
    }

    /// Gives the world that the tree at a path names, if it is one of ours.
    pub fn world_of(self, path: &str) -> Option<&'a WorldSpec> {
        self.worlds.spec(self.named_by(path)?).ok()
    }

    /// Gives the name and the title of each world that can be chosen. One that only trees name is played in a sandbox.
    pub fn choices(self) -> Vec<(String, String)> {
        let ours = self.worlds.specs().map(|spec| (spec.name.clone(), spec.title.clone()));
        let named = self.files.trees().filter_map(|(_, tree)| tree.world());
        let outside: BTreeSet<_> = named.filter(|world| !self.worlds.contains(world)).collect();
        ours.chain(
            outside.into_iter().map(|world| (world.to_owned(), format!("{world} (sandbox)"))),
        )
        .collect()
    }

    /// Gives the world that the tree at a path names, whether or not it is one of ours.
    pub fn named_by(self, path: &str) -> Option<&'a str> {
        self.files.document(path).ok()?.world()
    }

    /// Gives the world that an NPC's tree plays in. A tree that the project lacks is the starter's, in the default world.
    pub fn home_of(self, tree: &str) -> &'a WorldSpec {
        let named = self.files.tree_path(tree).and_then(|path| self.world_of(path));
        named.unwrap_or(self.worlds.default_world())
    }

    fn fits(self, path: &str, world: &str) -> bool {
        self.named_by(path).is_none_or(|named| named == world)
    }

    /// Lists every player of a world that is not a person.
    pub fn players(self, world: &str) -> Vec<PlayerSpec> {
        let spec = self.spec(world);
        let mut players = Vec::new();
        if !spec.is_real_time() && self.worlds.contains(world) {
            players.extend([PlayerSpec::Random, PlayerSpec::Greedy]);
            players.extend(spec.searches.iter().filter_map(|name| name.parse().ok()));
            players.extend(self.models(world).into_iter().map(PlayerSpec::Learned));
        }
        for (name, file) in self.npcs {
            let Ok(npc) = &file.npc else { continue };
            let is_borrowed = || self.worlds.default_world().name == world;
            if self
                .files
                .tree_path(&npc.tree)
                .map_or_else(is_borrowed, |path| self.fits(path, world))
            {
                players.push(PlayerSpec::Npc(name.clone()));
            }
        }
        let parts = self.parts();
        let mut paths: Vec<_> = self
            .files
            .trees()
            .map(|(path, _)| path)
            .filter(|path| self.fits(path, world) && !parts.contains(&tree_name(path)))
            .collect();
        paths.sort_by_key(|path| path.matches('/').count());
        players.extend(paths.into_iter().map(|path| PlayerSpec::Tree(tree_name(path))));
        players
    }

    /// Names the trees that are only parts of players: another calls them, and they take parameters or lie in a folder
    /// of their own, or that other is a part itself.
    fn parts(self) -> BTreeSet<String> {
        let folder_of = |path: &'a str| path.rsplit_once('/').map(|(folder, _)| folder);
        let mut parts = BTreeSet::new();
        let mut calls = Vec::new();
        for (caller, document) in self.files.trees() {
            for callee in
                document.nodes().flat_map(Node::trees).filter_map(|name| self.files.tree_path(name))
            {
                let keys = || self.files.document(callee).map(Document::keys).unwrap_or_default();
                let is_apart =
                    folder_of(callee) != folder_of(caller) && folder_of(callee) != Some("trees");
                calls.push((tree_name(caller), tree_name(callee)));
                if is_apart || keys().iter().any(|key| key.scope == Scope::Param) {
                    parts.insert(tree_name(callee));
                }
            }
        }
        while let Some((_, callee)) =
            calls.iter().find(|(caller, callee)| parts.contains(caller) && !parts.contains(callee))
        {
            parts.insert(callee.clone());
        }
        parts
    }

    /// Names a world's models, the project's and the starter's.
    pub fn models(self, world: &str) -> Vec<String> {
        let own = self.files.iter().filter(|(path, _)| path.starts_with(Model::FOLDER));
        let own = own.map(|(path, content)| (path, content.text()));
        let starter = FALLBACK.files_under(Model::FOLDER, FileKind::Data);
        let starter = starter.filter_map(|(path, text)| Some((path, text.ok()?.into())));
        let named = starter
            .chain(own)
            .filter_map(|(path, text)| Some((name_in(Model::FOLDER, path)?, text)));
        // This is asked in every frame, so it only glances at them.
        let quoted = format!("\"{world}\"");
        BTreeMap::from_iter(named)
            .into_iter()
            .filter(|(_, text)| text.contains(&quoted))
            .map(|(name, _)| name)
            .collect()
    }

    /// Gives the tree that a seat of a world is first tried with: one that is named after its role, or else the world's
    /// usual one, or else any of the world's.
    pub fn usual_tree(self, spec: &WorldSpec, seat: usize) -> Option<PlayerSpec> {
        let rank = |name: &String| {
            let has_its_role = spec.seats.named_by(name) == Some(seat);
            (!has_its_role, spec.usual_tree.as_ref() != Some(name), name.matches('/').count())
        };
        let own = self.files.trees().filter(|(_, tree)| tree.world() == Some(&spec.name));
        own.map(|(path, _)| tree_name(path)).min_by_key(rank).map(PlayerSpec::Tree)
    }

    /// Gives the player that takes a seat when a person does not.
    pub fn stand_in(self, spec: &WorldSpec, seat: usize) -> PlayerSpec {
        let tree = if spec.is_real_time() { self.usual_tree(spec, seat) } else { None };
        tree.unwrap_or(PlayerSpec::Greedy)
    }

    /// Sets up the first match in a project, with the tree at a path in it.
    pub fn first(self, tree: Option<&str>) -> MatchSetup {
        let player = tree.map_or(PlayerSpec::Human, |tree| PlayerSpec::Tree(tree_name(tree)));
        match tree.and_then(|tree| self.named_by(tree)) {
            Some(world) if !self.worlds.contains(world) => MatchSetup::sandbox(world, player, 1),
            Some(world) => self.table(self.spec(world), player),
            None if let Some(world) = self.only_outside_world() => {
                MatchSetup::sandbox(&world, player, 1)
            }
            None if let Some(import) = tree.and_then(|tree| self.unfinished_import(tree)) => {
                MatchSetup::sandbox(&import, player, 1)
            }
            None => self.table(self.worlds.usual_world(), player),
        }
    }

    /// Names a sandbox for the tree at a path, if an import made its folder and has left leaves to write or placeholders.
    fn unfinished_import(self, path: &str) -> Option<String> {
        let name = tree_name(path);
        let (folder, _) = name.split_once('/')?;
        let script = format!("scripts/{folder}");
        let mut scripts = self.files.iter().filter(|(path, _)| path.starts_with(&script));
        let mut trees =
            self.files.trees().filter(|(path, _)| path.starts_with(&format!("trees/{folder}/")));
        let is_unfinished = scripts.any(|(_, content)| content.text().contains(IMPORTED))
            || trees.any(|(_, tree)| tree.nodes().any(Node::is_placeholder));
        let world = if self.worlds.contains(folder) {
            format!("{folder}-import")
        } else {
            folder.to_owned()
        };
        is_unfinished.then_some(world)
    }

    /// Gives the project's own world, if it has just one, and that is known only by its manifest.
    fn only_outside_world(self) -> Option<String> {
        let manifests =
            self.files.iter().filter_map(|(path, _)| name_in(Arena::WORLDS_FOLDER, path));
        let mut outside = manifests.filter(|world| !self.worlds.contains(world));
        outside
            .next()
            .filter(|_| outside.next().is_none() && self.worlds.of_project().next().is_none())
    }

    /// Gives another setup for a match, if the project has so changed that this one cannot be dealt: its tree names
    /// another world, its world has come or gone, or that world's seats or options are not those of `dealt_as`.
    pub fn refitted(self, setup: &MatchSetup, dealt_as: Option<&WorldSpec>) -> Option<MatchSetup> {
        let tree = setup.all_players().find_map(|player| match player {
            PlayerSpec::Tree(tree) => self.files.tree_path(tree),
            _ => None,
        });
        let world = tree.and_then(|tree| self.named_by(tree)).unwrap_or(&setup.world);
        if setup.scenario.is_some() {
            return None;
        } else if world != setup.world || setup.is_sandbox == self.worlds.contains(world) {
            return Some(self.first(tree)).filter(|fresh| fresh != setup);
        }
        let spec = self.worlds.playable(world).ok()?;
        let old = dealt_as?;
        let mut fitted = setup.clone();
        if (old.is_real_time(), &old.seats, &old.steerable)
            != (spec.is_real_time(), &spec.seats, &spec.steerable)
        {
            let player = tree.map_or(PlayerSpec::Human, |tree| PlayerSpec::Tree(tree_name(tree)));
            fitted = self.table(spec, player);
        } else if old.options != spec.options {
            fitted.options.clear();
            fitted.map = None;
        }
        (fitted != *setup).then_some(fitted)
    }

    /// Sets up a match with a player in the first seat, or in the role that it is named after. In real time, a person has
    /// the first other role that one can.
    pub fn table(self, spec: &WorldSpec, player: PlayerSpec) -> MatchSetup {
        let own_seat = spec.seats.named_by(&player.to_string()).unwrap_or(0);
        let mut setup = MatchSetup::of(&spec.name, vec![self.stand_in(spec, 0)], 1);
        *setup.deck_mut(0) = usual_deck(spec, 0);
        self.resize(&mut setup, spec.seats.usual);
        *setup.player_mut(own_seat) = player;
        let is_free = |&&seat: &&usize| seat != own_seat && seat < setup.seats();
        if let Some(&seat) = spec.steerable.iter().find(is_free).filter(|_| !spec.seats.are_alike())
        {
            *setup.player_mut(seat) = PlayerSpec::Human;
        }
        setup
    }

    /// Adds seats at the end, or takes them away.
    pub fn resize(self, setup: &mut MatchSetup, seats: usize) {
        let spec = self.spec(&setup.world);
        let before = setup.seats();
        let kept = setup.all_players().take(seats).cloned();
        setup.set_players(
            kept.chain((before..seats).map(|seat| self.stand_in(spec, seat))).collect(),
        );
        for seat in before..seats {
            *setup.deck_mut(seat) = usual_deck(spec, seat);
        }
    }

    /// Seats a player. An NPC brings its own deck, and whoever takes its place gets the usual one.
    pub fn sit(self, setup: &mut MatchSetup, seat: usize, player: PlayerSpec) {
        if seat < setup.seats() && *setup.player(seat) != player {
            let usual = self.worlds.spec(&setup.world).ok().and_then(|spec| usual_deck(spec, seat));
            let kept = setup.deck_mut(seat).take().or(usual);
            *setup.deck_mut(seat) = kept.filter(|_| !matches!(player, PlayerSpec::Npc(_)));
            *setup.player_mut(seat) = player;
        }
    }

    /// Seats a player against a person, or with no `person` against whoever is not one. In turns, the person moves first.
    pub fn face(self, setup: &mut MatchSetup, player: PlayerSpec, person: bool) {
        if setup.is_sandbox {
            return self.sit(setup, 0, player);
        }
        let spec = self.spec(&setup.world);
        let own_seat = usize::from(person && !spec.is_real_time() && setup.seats() > 1);
        let can_be_theirs = |&seat: &usize| {
            seat != own_seat && (!spec.is_real_time() || spec.steerable.contains(&seat))
        };
        let persons_seat = (0..setup.seats()).find(can_be_theirs).filter(|_| person);
        for seat in 0..setup.seats() {
            if seat == own_seat {
                self.sit(setup, seat, player.clone());
            } else if Some(seat) == persons_seat {
                self.sit(setup, seat, PlayerSpec::Human);
            } else if *setup.player(seat) == PlayerSpec::Human {
                self.sit(setup, seat, self.stand_in(spec, seat));
            }
        }
    }

    /// Moves a match to another world. A tree that cannot play there gives way to one that can, and a search to the size
    /// that suits it.
    pub fn change_world(self, setup: &mut MatchSetup, world: &str) {
        if setup.world == world {
            return;
        } else if !self.worlds.contains(world) {
            let own = self.files.trees().filter(|(_, tree)| tree.world() == Some(world));
            *setup =
                self.first(own.map(|(path, _)| path).min_by_key(|path| path.matches('/').count()));
            return;
        }
        let spec = self.spec(world);
        let mut moved = self.table(spec, self.usual_tree(spec, 0).unwrap_or(PlayerSpec::Greedy));
        moved.seed = setup.seed;
        if !spec.is_real_time() && !setup.is_sandbox {
            let known = self.players(world);
            for (seat, player) in setup.all_players().enumerate().take(moved.seats()) {
                *moved.player_mut(seat) =
                    self.carried_over(player, self.spec(&setup.world), spec, &known);
            }
        }
        *setup = moved;
    }

    /// Gives the player that takes another's seat in a new world. `known` are the players of that world.
    fn carried_over(
        self,
        player: &PlayerSpec,
        from: &WorldSpec,
        to: &WorldSpec,
        known: &[PlayerSpec],
    ) -> PlayerSpec {
        let method = |player: &PlayerSpec| player.to_string().split(':').next().map(str::to_owned);
        match player {
            PlayerSpec::Tree(_) | PlayerSpec::Npc(_) | PlayerSpec::Learned(_)
                if !known.contains(player) =>
            {
                self.usual_tree(to, 0).unwrap_or(PlayerSpec::Greedy)
            }
            PlayerSpec::Search(search)
                if from.searches.contains(&search.to_string())
                    || search.check_seats(to, to.seats.usual).is_err() =>
            {
                known
                    .iter()
                    .find(|other| method(other) == method(player))
                    .cloned()
                    .unwrap_or(PlayerSpec::Greedy)
            }
            _ => player.clone(),
        }
    }
}

fn usual_deck(spec: &WorldSpec, seat: usize) -> Option<String> {
    spec.decks.as_ref().map(|decks| if seat == 0 { &decks.default } else { &decks.rival }.clone())
}
