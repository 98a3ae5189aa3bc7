action("nth", {
  params = { place = { type = "integer", min = 1 } },
  run = function(ctx, args)
    local moves = ctx.world:moves()
    return ctx.world:make(moves[math.min(args.place, #moves)])
  end,
})
