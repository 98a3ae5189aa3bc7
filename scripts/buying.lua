-- Choosing and buying companies.

list("affordable_cards", {
  doc = "The cards in hand that we can buy now.",
  run = function(ctx) return ctx.world:playable() end,
})

score("fills_budget", {
  doc = "Prefers the card that, together with the best second card, leaves the least capital idle.",
  ---@param card Card
  run = function(ctx, _, card)
    local left = ctx.world:me().capital - card.cost
    local second = 0
    for _, other in ipairs(ctx.world:playable()) do
      if other.id ~= card.id and other.cost <= left then second = math.max(second, other.cost) end
    end
    -- Of two cards that go together, the dearer comes first.
    return card.cost + 0.9 * second
  end,
})

action("buy", {
  doc = "Buys a card.",
  params = { card = { type = "any", doc = "A card in hand, such as the one that a PickBest chose." } },
  run = function(ctx, args) return ctx.world:buy(args.card) end,
})
