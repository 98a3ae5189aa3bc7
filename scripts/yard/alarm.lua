-- How the guards, who are one group, help each other.

action("raise_alarm", {
  doc = "In the yard, shouts, and calls the other guards to `last_seen`.",
  run = function(ctx)
    ctx:emit_group("alarm")
    return ctx.world:shout()
  end,
})

action("keep_track", {
  doc = "In the yard, tells the other guards where an agent is, by writing `last_seen`.",
  params = { of = { type = "entity", doc = "An agent." } },
  run = function(ctx, args)
    local quarry = assert(ctx.world:actor(args.of))
    ctx.bb.last_seen = vec(quarry.x, quarry.y)
    ctx.draw:line(ctx.world:myself(), ctx.bb.last_seen, "bad")
    ctx.draw:circle(ctx.bb.last_seen, 0.7, "bad")
  end,
})
