//! The Lua API.

use tickwright_runtime::*;

use crate::rig::*;

#[track_caller]
fn passes(body: &str) {
    Rig::action(body).expect(&["= S"]);
}

#[track_caller]
fn faults(body: &str, part: &str) {
    let fault = Rig::action(body).fault();
    assert_has(fault.diagnostic.message(), part);
    assert_eq!(
        (fault.diagnostic.file(), fault.diagnostic.line()),
        ("scripts/main.lua", Some(2)),
        "{body}"
    );
}

#[test]
fn what_an_action_returns() {
    for (body, status) in
        [("", "= S"), ("return true", "= S"), ("return false", "= F"), ("return nil", "= F")]
    {
        Rig::action(body).expect(&[status]);
    }
    assert_has(
        Rig::action("return 'failure'").fault().diagnostic.message(),
        r#"returned "failure""#,
    );
    let mut rig = Rig::action("return false, 'too far'");
    rig.runtime.set_tracing(rig.agent, true);
    rig.tick();
    assert!(
        rig.runtime
            .agent(rig.agent)
            .trace()
            .any(|(_, traced)| *traced == Traced::Reason("too far".into()))
    );
}

#[test]
fn ctx_stays_valid_across_yields() {
    let body = "local bb, world = ctx.bb, ctx.world; ctx:yield(); bb.n = ctx.time; ctx:wait(0.2); world:say(ctx.time .. ' ' .. ctx.dt)";
    assert_eq!(
        Rig::action(body).expect(&["= R", "= R", "= R", "0.3 0.1 = S"]).get("n"),
        0.1.into()
    );
}

#[test]
fn clean_up_runs_last_first_on_every_ending() {
    let body = "local function say(s) return function() ctx.world:say(s) end end
        ctx:on_exit(say('exit 1')); ctx:on_halt(say('halt')); ctx:on_exit(say('exit 2')); ctx:yield(); assert(not ctx.bb.flag)";
    Rig::action(body).expect(&["= R", "exit 2, exit 1 = S"]);
    assert_eq!(Rig::action(body).expect(&["= R"]).end_turn().said(), "exit 2, halt, exit 1");
    let mut rig = Rig::action(body);
    rig.expect(&["= R"]).set("flag", true).fault();
    assert_eq!(rig.said(), "exit 2, exit 1");
    faults("ctx:on_exit(function() ctx:yield() end)", "not from its clean-up");
    faults("ctx:on_exit(function() ctx.world:buy(1) end)", "clean-up may issue only intents");
}

#[test]
fn a_move_applies_at_once_and_a_second_waits_for_the_next_tick() {
    let mut rig = Rig::action(
        "ctx.world:buy(1); assert(ctx.world:coins() == 1); ctx.world:buy({ id = 2 }); return ctx.world:buy(3)",
    );
    rig.world.coins = 2;
    rig.expect(&["buy 1 = R", "buy 2 = R", "= F"]);
    assert_eq!(rig.log(), ["`buy` was refused: no coins"]);
    passes(
        "local ok, why = ctx.world:say('rude'); assert(ok == nil and why == 'mind your manners')",
    );
}

#[test]
fn a_condition_neither_runs_on_nor_changes_the_world() {
    for (lua, part) in [
        ("world:say('x')", "only an action may"),
        ("world:buy(1)", "only an action may"),
        ("ctx:wait(1)", "only an action can wait"),
    ] {
        assert_has(
            Rig::new(&format!(r#"Condition(lua: "{lua}")"#)).fault().diagnostic.message(),
            part,
        );
    }
}

#[test]
fn values_are_copied_and_read_back_read_only() {
    passes(
        "local t = { a = { 1, 2 } }; ctx.bb.any = t; t.a[1] = 9; assert(ctx.bb.any.a[1] == 1 and #ctx.bb.any.a == 2)",
    );
    passes("ctx.bb.n = 6 / 2; assert(math.type(ctx.bb.n) == 'integer')");
    passes(
        "ctx.bb.any = { b = 1, a = 2 }; ctx.bb.any = { ctx.bb.any }; assert(next(ctx.bb.any[1]) == 'a' and table.unpack(ctx.bb.any).b == 1)",
    );
    passes(
        "local cards = ctx.world:cards(); table.sort(cards, function(a, b) return a.id < b.id end); assert(cards[1].id == 1)",
    );
    passes(
        "ctx.memory.a = 1; assert(rawget(ctx.memory, 'a') == 1 and not (ctx.memory[1] or args[1] or ctx.bb[1]))",
    );
    faults("ctx.bb.any = { 1 }; rawset(ctx.bb.any, 1, 2)", "read-only");
    faults("ctx.bb.any = { 1 }; ctx.bb.any[1] = 2", "read-only");
    faults("ctx.bb.any = {}; return table.insert(ctx.bb.any, 2)", "read-only");
    faults("ctx.bb.n = 'three'", "`n` is a Number key, and cannot hold text");
    faults("ctx.bb.n = 1 / 0", "not a finite number");
    faults("ctx.bb.any = print", "only plain data");
    faults("ctx.bb.any = { [0.5] = 1 }", "keys must be");
    faults("local t = {}; t[1] = t; ctx.bb.any = t", "contains itself");
}

#[test]
fn mistakes_suggest_the_nearest_name() {
    faults("return ctx.bb.flga", "did you mean `flag`?");
    faults("return ctx.world:coin()", "did you mean `coins`?");
    faults("return ctx.wrold", "did you mean `world`?");
    faults("return pirnt()", "did you mean `print`?");
    faults("total = 1", "write `local total`");
    faults("score = 1", "cannot create the global `score`");
    faults("return ctx.world.coins()", "call it with a colon");
    faults("return ctx.world.buy({ id = 1 })", "call it with a colon");
    faults(
        "return ctx.world:buy('one')",
        "in `buy`, `card` must be a whole number, but it is text",
    );
    faults("ctx.count = 1", "keep it in `ctx.memory`");
    faults("return args.size", "no parameter `size`");
}

#[test]
fn an_error_is_caught_as_text() {
    passes(
        "local ok, why = pcall(function() return ctx.bb.nope end); assert(not ok and why:find('not declared'))",
    );
    passes("assert(select(2, xpcall(error, function(why) return why .. '!' end, 'oh')) == 'oh!')");
}

#[test]
fn memory_and_profile_belong_to_one_agent() {
    let mut rig = Rig::action(
        "ctx.memory.runs = (ctx.memory.runs or 0) + 1; ctx.world:say(ctx.memory.runs .. tostring(ctx.profile.name)); ctx:yield()",
    );
    rig.expect(&["1nil = R"]).end_turn().expect(&["2nil = R"]);
    rig.agent = rig
        .runtime
        .spawn("main", Spawn::seed(1).profile(Value::map([("name", "Amy".into())])))
        .unwrap();
    rig.expect(&["1Amy = R"]);
}

#[test]
fn globals_are_private_to_a_file_and_require_reaches_only_scripts() {
    let mut files = sources(
        r#"Action(leaf: "it")"#,
        "LIMIT = 1\nlocal lib = require('lib.sums')\naction('it', function(ctx) ctx.world:say(lib.peek() .. LIMIT) end)",
    );
    files.insert(
        "scripts/lib/sums.lua",
        "LIMIT = 2\nprint('loaded')\nreturn { peek = function() return LIMIT end }",
    );
    let mut rig = Rig::from(api(), files, &Options::default());
    assert_eq!(rig.expect(&["21 = S"]).log(), ["loaded"]);
    faults("require('../secrets')", "reaches only the scripts folder");
    faults("string.len = nil", "read-only");
}

#[test]
fn nothing_depends_on_addresses_or_hash_order() {
    passes("local keys = {}; for key in pairs({ c = 1, a = 1, b = 1, [2] = 1, [1] = 1, [true] = 1 }) do keys[#keys + 1] = tostring(key) end
        assert(table.concat(keys) == '12abctrue')");
    passes(
        "local t, seen = { z = 1, y = 1, x = 1 }, ''; for key in next, t do seen = seen .. key; t[key] = nil end; assert(seen == 'xyz')",
    );
    passes("local t = {}; for i = 1, 301 do t[i] = i end; table.sort(t, function(a, b) return a % 2 < b % 2 end)
        for i = 1, 301 do assert(t[i] == (i <= 150 and 2 * i or 2 * (i - 150) - 1)) end");
    passes("assert(tostring({}) .. ('%s'):format(print) == 'tablefunction')");
    faults("return ('%p'):format({})", "addresses differ");
    assert_eq!(
        Rig::action("print('hand', { 1, { a = 'b' } }, nil)").expect(&["= S"]).log(),
        [r#"hand {1, {a = "b"}} nil"#]
    );
}

#[test]
fn random_numbers_follow_the_agents_seed() {
    let mut rig = Rig::action("ctx.world:say(math.random(1000000) .. ' ' .. math.random())");
    let mut draw = |seed| {
        rig.agent = rig.runtime.spawn("main", Spawn::seed(seed)).unwrap();
        rig.step()
    };
    assert_eq!(draw(5), draw(5));
    assert_ne!(draw(5), draw(6));
}

#[test]
fn scripts_may_have_coroutines_of_their_own() {
    passes(
        "local sum = 0; for n in coroutine.wrap(function() coroutine.yield(1); coroutine.yield(2) end) do sum = sum + n end; assert(sum == 3)",
    );
    faults("coroutine.wrap(function() ctx:yield() end)()", "coroutine of its own");
}

#[test]
fn a_key_given_as_an_argument_is_live_and_checked() {
    let script = "action('it', { params = { size = { type = 'number', max = 5 } }, run = function(ctx, args) while true do ctx.world:say(tostring(args.size)); ctx:yield() end end })";
    let mut rig = Rig::with_script(r#"Action(leaf: "it", args: {"size": Key("n")})"#, script);
    rig.expect(&["0 = R"]).set("n", 4).expect(&["4 = R"]).set("n", 6);
    assert_has(
        rig.fault().diagnostic.message(),
        "at most 5, but it is 6; it comes from the key `n`",
    );
}
