-- The start of the game, the end of a turn, and making whatever move has been chosen.

condition("is_mulligan", {
  doc = "True while the opening hand is being chosen.",
  run = function(ctx) return ctx.world:is_mulligan() end,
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

list("legal_moves", {
  doc = "Every move that we may make.",
  run = function(ctx) return ctx.world:moves() end,
})

score("gain", {
  doc = "How much better a move leaves us, in points of attack and health.",
  params = { at_least = { type = "number", optional = true, doc = "Rules out moves that gain less." } },
  ---@param move Move
  run = function(ctx, args, move)
    local gain = ctx.world:gain(move)
    if gain and args.at_least and gain < args.at_least then return nil end
    return gain
  end,
})

score("at_random", {
  doc = "Makes every item as likely as the next.",
  run = function() return math.random() end,
})

action("make_move", {
  doc = "Makes a move: a purchase, an attack, a loan or any other.",
  params = { move = { type = "any", doc = "A move, such as the one that a PickBest chose." } },
  run = function(ctx, args) return ctx.world:make(args.move) end,
})

action("end_turn", {
  doc = "Passes the turn to the rival.",
  run = function(ctx) return ctx.world:end_turn() end,
})
