-- Choosing what to buy.

-- About what a dollar buys, in points of attack and health.
local POINTS_A_DOLLAR = 0.002

list("purchases", {
  doc = "Every card that we can buy now, once for each target that it could have.",
  params = {
    that = {
      type = "text", optional = true, doc = "Gives only the cards with this effect.",
      choices = {
        "damage", "heal", "draw", "buff", "weaken", "summon", "clone", "revive", "return", "discard", "market",
      },
    },
  },
  run = function(ctx, args)
    local moves = ctx.world:moves("buy")
    if not args.that then return moves end
    ---@type Move[]
    local wanted = {}
    for _, move in ipairs(moves) do
      if ctx.world:does(move.card, args.that) then table.insert(wanted, move) end
    end
    return wanted
  end,
})

score("fills_budget", {
  doc = "Prefers the purchase that gains most, counting the second card that the change would buy.",
  params = { at_least = { type = "number", default = 0, doc = "Holds back cards that gain less." } },
  ---@param move Move
  run = function(ctx, args, move)
    local gain = ctx.world:gain(move)
    if not gain or gain < args.at_least then return nil end
    local second = 0
    for _, after in ipairs(ctx.world:moves("buy", move)) do
      second = math.max(second, after.amount)
    end
    return gain + second * POINTS_A_DOLLAR
  end,
})

score("dearest", {
  doc = "Prefers the purchase that costs most.",
  ---@param move Move
  run = function(_, _, move) return move.amount end,
})

score("cheapest", {
  doc = "Prefers the purchase that costs least, so that many cards get played.",
  ---@param move Move
  run = function(_, _, move) return move.amount and -move.amount end,
})
