-- The leaves of the soldiers' trees. `move_to` and `shoot` are tasks of the world, and need no script.

condition("sees_an_enemy", {
  doc = "True while an enemy is in sight.",
  run = function(ctx) return #ctx.world:enemies() > 0 end,
})

score("easy_target", {
  doc = "Prefers an enemy who is hurt, in the open, or the one that the squad is already shooting at.",
  params = { squads_target = { type = "entity", optional = true }, teamwork = { type = "number", default = 0 } },
  run = function(_, args, enemy)
    local joining_in = enemy.id == args.squads_target and args.teamwork or 0
    return joining_in - enemy.health - (enemy.is_in_cover and 50 or 0)
  end,
})

score("close_by", {
  doc = "Prefers the place that is nearest to us.",
  run = function(ctx, _, place) return -ctx.world:place():distance(place) end,
})

action("walk_near", {
  doc = "Walks to somewhere near a place, so that a squad does not end up on one tile.",
  params = { place = { type = "vector", size = 2 }, spread = { type = "number", default = 1 } },
  run = function(ctx, args)
    local offset = vec(2 * math.random() - 1, 2 * math.random() - 1) * args.spread
    return ctx.world:move_to(args.place + offset) or ctx.world:move_to(args.place)
  end,
})
