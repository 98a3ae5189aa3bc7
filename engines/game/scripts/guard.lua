action("chase", {
  doc = "Tells the others where the runner is, and goes there.",
  run = function(ctx)
    ctx.bb.last_seen = ctx.world:runner()
    ctx.world:shout()
    return ctx.world:walk_to(ctx.bb.last_seen)
  end,
})

action("wander", {
  doc = "Walks to any cell of the field, and looks round.",
  run = function(ctx)
    ctx.world:walk_to(vec(math.random(0, 11), math.random(0, 11)))
    ctx:wait(0.2)
  end,
})
