local SPEED = 2 -- Metres a second.

action("walk_to", {
  doc = "Walks to a place on the wall.",
  params = { goal = { type = "number" } },
  run = function(ctx, args)
    while math.abs(args.goal - ctx.world:position()) > 0.01 do
      local most = SPEED * ctx.dt
      ctx.world:step(math.max(-most, math.min(most, args.goal - ctx.world:position())))
      ctx:yield()
    end
  end,
})
