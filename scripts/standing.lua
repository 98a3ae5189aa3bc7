-- How the game stands.

condition("low_health", {
  doc = "True when our health is under a threshold.",
  params = { below = { type = "number", default = 10, min = 0, max = 30 } },
  run = function(ctx, args) return ctx.world:me().health < args.below end,
})

condition("rival_is_low", {
  doc = "True when the rival's health is under a threshold.",
  params = { below = { type = "number", default = 10, min = 0, max = 30 } },
  run = function(ctx, args) return ctx.world:opponent().health < args.below end,
})

condition("in_danger", {
  doc = "True when the rival's companies have the attack to finish us next turn.",
  params = { margin = { type = "number", default = 0, min = 0, max = 30, doc = "Allows for cards in their hand." } },
  run = function(ctx, args) return ctx.world:threat() + args.margin >= ctx.world:me().health end,
})

condition("is_ahead", {
  doc = "True when health, boards, hands and debts add up in our favour.",
  params = { by = { type = "number", default = 0, min = -50, max = 50, doc = "In points of attack and health." } },
  run = function(ctx, args) return ctx.world:evaluate() > args.by end,
})

condition("is_late", {
  doc = "True from a turn on, counting both players' turns.",
  params = { from = { type = "integer", default = 12, min = 1, max = 100 } },
  run = function(ctx, args) return ctx.world:turn() >= args.from end,
})

condition("short_of_cards", {
  doc = "True when our hand is small.",
  params = { below = { type = "integer", default = 3, min = 1, max = 10 } },
  run = function(ctx, args) return ctx.world:me().hand_size < args.below end,
})

condition("rival_just_did", {
  doc = "True when the rival made a move of this kind in their last turn.",
  params = { kind = { type = "text", default = "borrow", choices = { "buy", "attack", "borrow", "repay" } } },
  run = function(ctx, args)
    local last_turn = ctx.world:turn() - 1
    for _, played in ipairs(ctx.world:history(40)) do
      if played.turn == last_turn and played.kind == args.kind then return true end
    end
    return false
  end,
})
