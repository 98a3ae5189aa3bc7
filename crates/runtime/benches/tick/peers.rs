//! The same tree with script leaves, in the two ways in which a game would otherwise get them. Neither has a guard.

use bonsai_bt::{BT, Behavior, Event, UpdateArgs};
use mlua::{Function, Lua};

/// The tree and its leaves are all in stock Lua.
pub fn pure_lua() -> Box<dyn FnMut()> {
    let lua = Lua::new();
    let tick: Function = lua.load(include_str!("pure_tree.lua")).eval().unwrap();
    Box::new(move || {
        let _alive = &lua;
        assert!(tick.call::<bool>(()).unwrap());
    })
}

/// The blackboard is a plain Lua table, which is the quickest for a leaf to read.
pub fn bonsai_with_mlua() -> Box<dyn FnMut()> {
    let lua = Lua::new();
    let leaf = |limit| lua.load(format!("function(board) return board.health > {limit} end"));
    let leaves: [Function; 2] = [10, 90].map(|limit| leaf(limit).eval().unwrap());
    let board = lua.create_table_from([("health", 50)]).unwrap();
    let sequence =
        Behavior::Sequence([0; 9].into_iter().chain([1]).map(Behavior::Action).collect());
    let mut tree = BT::new(Behavior::Select(vec![sequence; 10]), ());
    let update = Event::from(UpdateArgs { dt: 0.1 });
    Box::new(move || {
        let _alive = &lua;
        let result = tree.tick(&update, &mut |leaf: bonsai_bt::ActionArgs<'_, _, usize>, ()| {
            let holds: bool = leaves[*leaf.action].call(&board).unwrap();
            (if holds { bonsai_bt::Success } else { bonsai_bt::Failure }, leaf.dt)
        });
        assert_eq!(result.unwrap().0, bonsai_bt::Failure);
        tree.reset_bt();
    })
}
