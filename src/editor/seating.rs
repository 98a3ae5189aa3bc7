//! Who can sit at the table in each world, and what becomes of the seats when the world changes.

use std::collections::BTreeMap;

use tickwright_arena::learning::Model;
use tickwright_arena::{MatchSetup, PlayerSpec, WORLDS, WorldInfo, yard};
use tickwright_runtime::{FileKind, tree_name};

use super::model::npcs::NpcFiles;
use super::model::{Files, npcs};
use crate::data_files::name_in;
use crate::project::STARTER;

/// The built-in world that the tree at a path names.
pub fn world_of(files: &Files, path: &str) -> Option<&'static str> {
    Some(WorldInfo::of(files.document(path).ok()?.world()?)?.name)
}

fn fits(files: &Files, path: &str, world: &str) -> bool {
    files.document(path).ok().and_then(|tree| tree.world()).is_none_or(|named| named == world)
}

/// Every player that is not a person.
pub fn players(files: &Files, npcs: &NpcFiles, world: &str) -> Vec<PlayerSpec> {
    let searches = WorldInfo::of(world)
        .into_iter()
        .flat_map(|world| world.searches)
        .filter_map(|name| name.parse().ok());
    let mut paths: Vec<_> =
        files.trees().map(|(path, _)| path).filter(|path| fits(files, path, world)).collect();
    paths.sort_by_key(|path| path.matches('/').count());
    let trees = paths.into_iter().map(|path| PlayerSpec::Tree(tree_name(path)));
    // A tree that the project lacks is the starter's.
    let plays_here = |tree: &str| {
        files.tree_path(tree).map_or(world == WORLDS[0], |path| fits(files, path, world))
    };
    let npcs =
        npcs.iter().filter(|(_, file)| file.npc.as_ref().is_ok_and(|npc| plays_here(&npc.tree)));
    let built_in = [PlayerSpec::Random, PlayerSpec::Greedy]
        .into_iter()
        .filter(|_| world != yard::NAME)
        .chain(searches);
    let learned = models(files, world).into_iter().map(PlayerSpec::Learned);
    built_in
        .chain(learned)
        .chain(npcs.map(|(name, _)| PlayerSpec::Npc(name.clone())))
        .chain(trees)
        .collect()
}

/// The names of a world's models, the project's and the starter's.
pub fn models(files: &Files, world: &str) -> Vec<String> {
    let own = files
        .iter()
        .filter(|(path, _)| path.starts_with(Model::FOLDER))
        .map(|(path, content)| (path, content.text()));
    let starter = STARTER.files(FileKind::Data).filter(|(path, _)| path.starts_with(Model::FOLDER));
    let starter = starter.filter_map(|(path, text)| Some((path, text.ok()?.into())));
    let named =
        starter.chain(own).filter_map(|(path, text)| Some((name_in(Model::FOLDER, path)?, text)));
    // This is asked in every frame, so it only glances at them.
    let quoted = format!("\"{world}\"");
    BTreeMap::from_iter(named)
        .into_iter()
        .filter(|(_, text)| text.contains(&quoted))
        .map(|(name, _)| name)
        .collect()
}

/// The path of the tree that a world is first tried with.
pub fn usual_tree<'a>(files: &'a Files, world: &str) -> Option<&'a str> {
    let own =
        files.trees().map(|(path, _)| path).filter(|path| world_of(files, path) == Some(world));
    own.min_by_key(|path| {
        (!matches!(*path, "trees/starter.ron" | "trees/yard/guard.ron"), path.matches('/').count())
    })
}

/// The first match in a project, with the tree at a path in the first seat.
pub fn first(files: &Files, tree: Option<&str>) -> MatchSetup {
    let player = tree.map_or(PlayerSpec::Human, |tree| PlayerSpec::Tree(tree_name(tree)));
    let mut setup = MatchSetup::new([player, PlayerSpec::Greedy], 1);
    setup.world = tree.and_then(|tree| world_of(files, tree)).unwrap_or(WORLDS[0]).to_owned();
    setup.decks = decks(&setup.world);
    if setup.is_real_time() {
        setup.players[1] = PlayerSpec::Human;
    }
    setup
}

/// An NPC brings its own deck, and whoever takes its place gets the usual one.
pub fn sit(setup: &mut MatchSetup, seat: usize, player: PlayerSpec) {
    if setup.players[seat] != player {
        let kept = setup.decks[seat].take().or(decks(&setup.world)[seat].take());
        setup.decks[seat] = kept.filter(|_| !matches!(player, PlayerSpec::Npc(_)));
        setup.players[seat] = player;
    }
}

fn decks(world: &str) -> [Option<String>; 2] {
    ["clone", "reborn"].map(|deck| (world == WORLDS[0]).then(|| deck.to_owned()))
}

/// Moves a match to another world. A tree that cannot play there gives way to one that can, and a search to
/// the size that suits it.
pub fn change_world(setup: &mut MatchSetup, world: &str, files: &Files) {
    if setup.world == world {
        return;
    }
    let (known, searches) = (players(files, &npcs::all(files), world), |world| {
        WorldInfo::of(world).map(|world| world.searches).unwrap_or_default()
    });
    for player in &mut setup.players {
        let name = player.to_string();
        let method = |name: &str| name.split(':').next().map(str::to_owned);
        *player = match player {
            PlayerSpec::Tree(_) | PlayerSpec::Npc(_) | PlayerSpec::Learned(_)
                if !known.contains(player) =>
            {
                usual_tree(files, world)
                    .map_or(PlayerSpec::Greedy, |path| PlayerSpec::Tree(tree_name(path)))
            }
            PlayerSpec::Search(_) if searches(&setup.world).contains(&&*name) => known
                .iter()
                .find(|other| method(&other.to_string()) == method(&name))
                .unwrap_or(player)
                .clone(),
            _ => continue,
        };
    }
    (setup.world, setup.decks, setup.moves) = (world.to_owned(), decks(world), String::new());
    (setup.map, setup.watched) = (None, None);
    if setup.is_real_time() {
        setup.players = first(files, usual_tree(files, world)).players;
    }
}
