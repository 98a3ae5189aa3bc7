-- Leaning on a model that `tickwright learn` has trained.

score("preference", {
  doc = "How much the player that a model learned from would like a move.",
  params = { model = { type = "text", default = "markets", doc = "A file under data/models/, without .ron." } },
  run = function(ctx, args, move) return ctx.world:preference(move, args.model) end,
})

condition("likely_to_win", {
  doc = "True when a model gives us at least this chance of winning.",
  params = {
    model = { type = "text", default = "markets", doc = "A file under data/models/, without .ron." },
    chance = { type = "number", default = 0.7, min = 0, max = 1 },
  },
  run = function(ctx, args) return ctx.world:win_chance(args.model) >= args.chance end,
})
