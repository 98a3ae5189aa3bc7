action("graze", {
  doc = "Eats, and now and then takes a step.",
  run = function(ctx)
    ctx:wait(1 + math.random() * 2)
    return ctx.world:step(math.random() * 2 - 1)
  end,
})
