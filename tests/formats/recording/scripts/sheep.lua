action("pick_refuge", {
  doc = "Chooses where the whole flock should run: straight away from the dog.",
  params = { metres = { type = "number", default = 8, min = 0 } },
  run = function(ctx, args)
    local here = ctx.world:position()
    ctx.bb.refuge = here + (here - ctx.world:dog_position()):normalised() * args.metres
    ctx.draw:line(here, ctx.bb.refuge, "warning")
  end,
})
