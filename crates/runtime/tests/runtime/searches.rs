//! A host's search that asks a script for its evaluation.

use tickwright_runtime::*;

use crate::rig::*;

/// `world:sum(n, f)` adds up `f(1)` to `f(n)`, or as many as it is allowed.
fn rig(body: &str) -> Rig {
    let signature = Signature::new("sum", "")
        .param(Param::number("n"))
        .param(Param::new("f", ParamType::Any).optional());
    let api = api().search(signature, |_, request| {
        let count = request.number(0) as u32;
        move |evaluation| {
            let mut evaluation = evaluation.ok_or("no function was given")?;
            Ok((1..=count).map_while(|number| evaluation.of(&number.into())).sum::<f64>().into())
        }
    });
    let mut options = Options::default();
    options.limits.instructions = 50_000;
    let script = format!("action('it', function(ctx) local world = ctx.world\n{body}\nend)");
    Rig::from(api, sources(r#"Action(leaf: "it")"#, &script), &options)
}

#[test]
fn evaluations_may_ask_and_have_a_budget_apart_from_the_tick() {
    let mut rig = rig(
        "ctx.bb.n = world:sum(40, function(n) for _ = 1, 10000 do end return n + world:coins() end) world:say('done')",
    );
    assert_eq!(rig.expect(&["done = S"]).get("n"), 820.into());
}

#[test]
fn a_search_whose_evaluations_use_up_their_share_stops_with_no_fault() {
    let mut rig = rig("ctx.bb.n = world:sum(1e6, function() for _ = 1, 10000 do end return 1 end)");
    let done = rig.expect(&["= S"]).get("n").as_number().unwrap();
    assert!((100.0..1000.0).contains(&done), "{done}");
    assert_eq!(rig.expect(&["= S"]).get("n"), done.into());
}

#[test]
fn a_bad_evaluation_is_a_fault_at_its_line() {
    for (function, cause) in [
        ("nil", "no function was given"),
        ("function() while true do end end", "instructions"),
        ("function() return 'high' end", "must give a finite number"),
        ("function() return 0 / 0 end", "must give a finite number"),
        ("function() world:say('hi') return 1 end", "say"),
        ("function() ctx:yield() return 1 end", "yield"),
        ("function() return world:sum(1, print) end", "cannot start another search"),
    ] {
        let mut rig = rig(&format!("world:sum(3, {function})"));
        let fault = rig.fault();
        assert_has(&fault.to_string(), cause);
        assert_eq!((fault.diagnostic.line(), rig.said().as_str()), (Some(2), ""), "{function}");
    }
}
