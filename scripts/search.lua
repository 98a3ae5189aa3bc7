-- Handing a hard decision to search. These work in every world.

action("search_move", {
  doc = "Makes the move that a search likes best.",
  params = {
    how = { type = "text", default = "mcts:300", doc = "Such as mcts:300, minimax:4 or vegas:200." },
    weights = { type = "any", optional = true, doc = 'What to care about, such as Map({"rival_health": -2}).' },
  },
  run = function(ctx, args)
    local found = ctx.world:search(args.how, args.weights)
    if not found then return false, "it is not our move" end
    return ctx.world:make(found.move)
  end,
})

action("force_win", {
  doc = "Makes the next move of a win that nothing can stop. Fails if it finds none.",
  params = {
    within = { type = "integer", default = 12, min = 1, max = 64, doc = "The most moves, counting both players'." },
    positions = { type = "integer", default = 2000, min = 1, max = 1000000, doc = "The most to look at." },
  },
  run = function(ctx, args)
    local moves = ctx.world:forced_win(args.within, args.positions)
    if not moves then return false, "no sure win was found" end
    return ctx.world:make(moves[1])
  end,
})
