-- The leaves of the trees that play Eights. They see what a player would, and never another hand.

list("playable_cards", {
  doc = "Our cards that can go on the pile: the twos, the eights, or the others.",
  params = { kind = { type = "text", choices = { "twos", "eights", "others" } } },
  run = function(ctx, args)
    local kinds = { ["2"] = "twos", ["8"] = "eights" }
    local found = {}
    for _, card in ipairs(ctx.world:playable()) do
      if (kinds[ctx.world:rank(card)] or "others") == args.kind then table.insert(found, card) end
    end
    return found
  end,
})

score("long_suit", {
  doc = "Prefers a card of the suit that we hold most of, so that we can follow it next time.",
  run = function(ctx, _, card) return ctx.world:suit_length(card) end,
})

action("lay_card", {
  doc = "Plays a card.",
  params = { card = { type = "text" } },
  run = function(ctx, args) return ctx.world:make(args.card) end,
})
