-- The start of the game and the end of a turn.

condition("is_mulligan", {
  doc = "True while the opening hand is being chosen.",
  run = function(ctx) return ctx.world:is_mulligan() end,
})

condition("low_health", {
  doc = "True when our health is under a threshold.",
  params = { below = { type = "number", default = 10, min = 0, max = 30 } },
  run = function(ctx, args) return ctx.world:me().health < args.below end,
})

action("mulligan", {
  doc = "Keeps the cheap cards of the opening hand, and exchanges the rest.",
  params = {
    keep_up_to = { type = "integer", default = 3000, min = 0, max = 10000, doc = "The dearest card worth keeping." },
  },
  run = function(ctx, args)
    ---@type Card[]
    local too_dear = {}
    for _, card in ipairs(ctx.world:hand()) do
      if card.cost > args.keep_up_to then table.insert(too_dear, card) end
    end
    return ctx.world:mulligan(too_dear)
  end,
})

action("end_turn", {
  doc = "Passes the turn to the rival.",
  run = function(ctx) return ctx.world:end_turn() end,
})
