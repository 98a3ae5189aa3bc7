//! Scripts give the same results here as in a stock Lua 5.4, which has none of the sandbox in it.

use tickwright_runtime::*;

use crate::rig::*;

const DATA: &str =
    r#"{ name = "Ana", route = { 7, 8, 9 }, place = { x = 1.5, y = 2 }, empty = {} }"#;

/// What a chunk returns in stock Lua. It can `require` the modules, and is given [`DATA`].
fn in_stock_lua(modules: &[(&str, &str)], chunk: &str) -> String {
    let lua = mlua::Lua::new();
    let preload: mlua::Table = lua.load("package.preload").eval().unwrap();
    for (name, text) in modules {
        preload.set(*name, lua.load(*text).set_name("=module").into_function().unwrap()).unwrap();
    }
    lua.load(format!("local data = {DATA}\n{chunk}")).eval().unwrap()
}

/// The same in a leaf, where the data comes from the blackboard.
fn in_a_leaf(modules: &[(&str, &str)], chunk: &str) -> String {
    let script = format!(
        "local function run(data) {chunk} end
        action('it', function(ctx) ctx.bb.any = {DATA}; ctx.world:say(run(ctx.bb.any)) end)"
    );
    let mut files = sources(r#"Action(leaf: "it")"#, &script);
    for (name, text) in modules {
        files.insert(&format!("scripts/{name}.lua"), text);
    }
    let mut rig = Rig::from(api(), files, &Options::default());
    rig.tick();
    rig.runtime.agent(rig.agent).fault().map(Fault::to_string).unwrap_or_else(|| rig.said())
}

#[test]
fn common_idioms() {
    let modules = [("idioms", include_str!("idioms.lua"))];
    let names = in_stock_lua(&modules, "return table.concat(require('idioms').names, ' ')");
    assert!(names.split(' ').count() > 20);
    for name in names.split(' ') {
        let chunk = format!("return require('idioms').run('{name}', data)");
        assert_eq!(in_a_leaf(&modules, &chunk), in_stock_lua(&modules, &chunk), "{name}");
    }
}

#[test]
#[ignore = "needs Debian's lua-inspect, lua-dkjson, lua-binaryheap and lua-basexx"]
fn real_libraries() {
    let uses = [
        ("inspect", "return lib({ data, [data.route] = { [true] = print ~= nil } })"),
        (
            "dkjson",
            "return lib.encode(data, { keyorder = { 'name', 'route', 'place', 'x', 'y', 'empty' } })",
        ),
        (
            "dkjson",
            "return tostring(#lib.decode('[' .. ('{\"a\": [1, \"two\"]},'):rep(1500) .. '0]'))",
        ),
        (
            "binaryheap",
            "local heap = lib.minUnique()
            for i, far in ipairs(data.route) do heap:insert(-far, { i }) end
            return tostring(heap:pop()[1])",
        ),
        ("basexx", "return lib.to_base64(data.name) .. lib.from_hex(lib.to_hex(data.name))"),
    ];
    for (name, chunk) in uses {
        let text = std::fs::read_to_string(format!("/usr/share/lua/5.2/{name}.lua")).unwrap();
        let modules = [(name, &*text)];
        let chunk = format!("local lib = require('{name}')\n{chunk}");
        assert_eq!(in_a_leaf(&modules, &chunk), in_stock_lua(&modules, &chunk), "{name}");
    }
}
