//! Nothing that a script can observe differs between VMs. Left to itself, Lua seeds each VM's hashes by its address,
//! so VMs that are alive together differ just as processes do.

use crate::rig::*;

/// What an action says, or its fault. It must be the same in every VM.
#[track_caller]
fn the_one_result(root: &str, script: &str) -> String {
    let mut rigs: Vec<_> = (0..12).map(|_| Rig::with_script(root, script)).collect();
    let mut results = Vec::new();
    for rig in &mut rigs {
        rig.runtime.set_tracing(rig.agent, true);
        rig.tick();
        let agent = rig.runtime.agent(rig.agent);
        let fault = agent.fault().map(|fault| fault.diagnostic.message().to_owned());
        results.push(fault.unwrap_or_else(|| rig.said()));
    }
    assert!(results.iter().all(|result| *result == results[0]), "{results:#?}");
    results.remove(0)
}

#[track_caller]
fn of_action(body: &str) -> String {
    the_one_result(r#"Action(leaf: "it")"#, &format!("action('it', function(ctx)\n{body}\nend)"))
}

#[test]
fn the_length_of_a_table_with_gaps() {
    let lengths = of_action(
        "local lengths = {}
        for round = 1, 300 do
          local bag = {}
          for _ = 1, 40 do
            local key = math.random(2) == 1 and math.random(12) or 'field' .. math.random(8)
            bag[key] = math.random(3) > 1 and { round } or nil
          end
          lengths[round] = #bag
        end
        ctx.world:say(table.concat(lengths, ' '))",
    );
    assert_eq!(lengths.split(' ').count(), 300);
}

#[test]
fn objects_as_keys_come_in_the_order_in_which_they_were_made() {
    let walk = "local set, order = { name = 'n', [true] = 't', [9] = 9 }, {}
        for i = 1, 6 do set[i % 2 == 0 and {} or function() return i end] = i; local _ = ('x'):rep(i * 50) end
        for _, value in WALK do order[#order + 1] = value end
        ctx.world:say(table.concat(order))";
    for way in ["pairs(set)", "next, set"] {
        assert_eq!(of_action(&walk.replace("WALK", way)), "9nt123456");
    }
}

#[test]
fn a_weak_table_stays_strong_however_it_got_its_mode() {
    let count = of_action(
        "local late = {}
        local tables = { setmetatable({}, { __mode = 'kv' }), setmetatable({}, late) }
        rawset(late, '__mode', 'v')
        for i = 1, 20000 do for _, t in ipairs(tables) do t[i] = {} end end
        local count = 0
        for _, t in ipairs(tables) do for _ in pairs(t) do count = count + 1 end end
        ctx.world:say(tostring(count))",
    );
    assert_eq!(count, "40000");
}

#[test]
fn no_error_holds_an_address() {
    for raised in
        ["{}", "print", "setmetatable({}, { __name = 'Point' })", "coroutine.create(print)"]
    {
        for (kind, declarer) in [("Action", "action"), ("Condition", "condition")] {
            let script = format!("{declarer}('it', function() error({raised}) end)");
            assert_has(
                &the_one_result(&format!(r#"{kind}(leaf: "it")"#), &script),
                "`error` was called with",
            );
        }
    }
    let own_words = "error(setmetatable({}, { __tostring = function() return 'no path' end }))";
    assert_has(&of_action(own_words), "no path");
    assert_has(&of_action("error('the colour is: 0xff00ff')"), "the colour is: 0xff00ff");
    assert_eq!(
        of_action("ctx.world:say(tostring(setmetatable({}, { __name = 'Point' })))"),
        "Point"
    );
}

#[test]
fn a_value_with_several_mistakes_always_names_the_same_one() {
    assert_has(
        &of_action("ctx.bb.any = { a = print, b = 0 / 0, c = '\\xff' }"),
        "cannot leave Lua",
    );
    assert_has(
        &of_action("ctx.bb.any = { [{}] = print, [{}] = 0 / 0, c = '\\xff' }"),
        "keys must be",
    );
}
