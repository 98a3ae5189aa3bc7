//! Loading scripts: their names, their globals, and which of them a runtime needs.

use tickwright_runtime::*;

use crate::rig::*;

fn files(root: &str, scripts: &[(&str, &str)]) -> Sources {
    let mut files = sources(root, "");
    for (name, text) in scripts {
        files.insert(&format!("scripts/{name}.lua"), text);
    }
    files
}

fn saying(lua: &str) -> String {
    format!(r#"Action(lua: "world:say({lua})")"#)
}

/// Each as `code: message; help`.
fn diagnostics(script: &str) -> Vec<String> {
    let project = Project::compile(&files("Succeed()", &[("main", script)]), api().manifest());
    let ours = project.diagnostics().iter().filter(|found| found.file() == "scripts/main.lua");
    ours.map(|found| {
        format!("{}: {}; {}", found.code(), found.message(), found.help().unwrap_or_default())
    })
    .collect()
}

#[test]
fn a_module_is_told_its_name_and_a_folder_may_have_an_init() {
    let tell = "local name, file = ...; return name .. ' in ' .. file";
    let scripts = [("maze/room", tell), ("dice/init", tell), ("both", tell), ("both/init", tell)];
    for (written, told) in [
        ("maze.room", "maze.room in scripts/maze/room.lua"),
        ("dice", "dice in scripts/dice/init.lua"),
        ("dice.init", "dice in scripts/dice/init.lua"),
        (".both", "both in scripts/both.lua"),
        ("both.init", "both.init in scripts/both/init.lua"),
    ] {
        let root = saying(&format!("require('{written}')"));
        Rig::from(api(), files(&root, &scripts), &Options::default())
            .expect(&[&format!("{told} = S")]);
    }
}

#[test]
fn a_script_loads_again_when_a_name_that_it_required_comes_to_mean_another_file() {
    let user = "local _, extra = pcall(require, 'extra'); local dice = require('dice')
        action('it', function(ctx) ctx.world:say(dice .. (extra == true and '+' or '')) end)";
    let files = files(r#"Action(leaf: "it")"#, &[("main", user), ("dice/init", "return 'folder'")]);
    let mut rig = Rig::from(api(), files, &Options::default());
    rig.expect(&["folder = S"]).reload("scripts/dice.lua", "return 'file'").unwrap();
    rig.expect(&["file = S"]).reload("scripts/extra.lua", "").unwrap();
    rig.expect(&["file+ = S"]);
}

#[test]
fn what_a_script_adds_to_a_library_comes_and_goes_with_it() {
    let files = files(
        &saying("tostring(math.half and math.half(8))"),
        &[("util", "function math.half(x) return x // 2 end")],
    );
    let mut rig = Rig::from(api(), files, &Options::default());
    rig.expect(&["4 = S"])
        .reload("scripts/util.lua", "function math.half() return 0 end error('no')")
        .unwrap_err();
    rig.expect(&["4 = S"]).reload("scripts/util.lua", "").unwrap();
    rig.expect(&["nil = S"]);
    assert_has(&diagnostics("math.floor = math.ceil")[0], "`math` is read-only");
}

#[test]
fn a_probe_for_a_global_is_no_mistake_and_any_other_unknown_global_is() {
    for probe in [
        "local _ = unpack or table.unpack",
        "local _ = table.unpack or unpack",
        "if jit then jit.off() end",
        "local _ = type(love) == 'table' and love.timer",
        "local _ = setfenv ~= nil, not bit, _G.loadstring or _G.load",
        "Class = Class or {}",
    ] {
        assert_eq!(diagnostics(probe), [""; 0], "{probe}");
    }
    for (mistake, part) in [
        (
            "SPEED = 1; local _ = { speed = SPEDE }",
            "unknown-global: there is no global `SPEDE`; did you mean `SPEED`?",
        ),
        ("DEBUG = true; if DEBGU then print(1) end", "did you mean `DEBUG`?"),
        ("local _ = unpack", "write `table.unpack`"),
        (
            "local _ = unpack or 1\naction('a', function() return unpack({}) end)",
            "write `table.unpack`",
        ),
        ("action('a', function() if enemy then return end end)", "there is no global `enemy`"),
        ("acton('a', print)", "lua-error: there is no global `acton`; did you mean `action`?"),
        ("local _ = os.time()", "lua-error: there is no global `os`; scripts cannot reach"),
    ] {
        assert_has(&diagnostics(mistake).join("\n"), part);
    }
    let mut rig = Rig::with_script(
        r#"Action(leaf: "it")"#,
        "local _ = jit or 1\naction('it', function() return jit end)",
    );
    assert_has(rig.fault().diagnostic.message(), "there is no global `jit`");
}

#[test]
fn loading_on_demand_gives_the_same_results_and_leaves_unneeded_scripts_out() {
    // Each holds 6 MiB, so whether they are loaded shows in what a leaf can still allocate.
    let ballast: String =
        format!("local shared = require('shared'); local held = '{}'", "x".repeat(6 << 20));
    let unused =
        |name: &str| format!("{ballast}\naction('{name}', function() return #held > #shared end)");
    let first = unused("first");
    let second = unused("second");
    let scripts = [
        ("shared", "return {}"),
        ("via", "return { add = function(item) table.insert(require('shared'), item) end, list = require('shared') }"),
        ("a_caller", "require('z_early'); action('caller', print)"),
        ("m_setter", "local shared = require('shared'); shared[#shared + 1] = 'set'"),
        ("z_early", "require('via').add('early')"),
        ("library", "function string.loud(text) return text:upper() end"),
        ("late", "return 'late'"),
        ("talker", "print('hello')"),
        ("first", &first),
        ("second", &second),
        (
            "main",
            "local shared = require('shared')
            action('it', function(ctx) ctx.world:say(table.concat(shared, ' '):loud() .. require('la' .. 'te')) end)
            action('hoard', function(ctx) local held = ('x'):rep(9 << 20); ctx:yield(); return #held > 0 end)",
        ),
    ];
    let files =
        files(r#"Sequence(children: [Action(leaf: "it"), Action(leaf: "hoard")])"#, &scripts);
    let mut options = Options::default();
    options.limits.memory_bytes = 20 << 20;
    let project = Project::compile_with(&files, api().manifest(), &options);
    let play = |mut runtime: Runtime<World>| {
        let agent = runtime.spawn("main", Spawn::seed(1)).unwrap();
        let mut world = World::default();
        let status = runtime.tick(agent, &mut world, TICK);
        (world.journal, runtime.drain_log().next().unwrap().text, status)
    };
    let expected = |status| (vec!["EARLY SETlate".to_owned()], "hello".to_owned(), status);
    assert_eq!(play(Runtime::new(&api(), &project).unwrap()), expected(Status::Fault));
    assert_eq!(
        play(Runtime::loading_on_demand(&api(), &project).unwrap()),
        expected(Status::Running)
    );
}
