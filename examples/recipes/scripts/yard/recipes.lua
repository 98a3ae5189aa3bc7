-- The leaves of the recipes. The yard's own tasks, `move_to` and `fight`, need no script.

condition("sees_intruder", {
  doc = "True while the intruder is in our sight.",
  run = function(ctx) return ctx.world:myself().sees_intruder end,
})

action("chase_intruder", {
  doc = "Runs after the intruder until it is halted.",
  run = function(ctx) return ctx.world:pursue(assert(ctx.world:intruder())) end,
})

list("posts", {
  doc = "The patrol posts within 20 tiles, the nearest first.",
  run = function(ctx) return ctx.world:posts(20) end,
})

list("guards_nearby", {
  doc = "The living guards within 8 tiles, the nearest first.",
  run = function(ctx)
    local guards = {}
    for _, actor in ipairs(ctx.world:nearby(8)) do
      if actor.kind == "guard" and actor.health > 0 then table.insert(guards, actor) end
    end
    return guards
  end,
})

score("easy_prey", {
  doc = "Higher for a weaker guard. One point of health counts as much as ten tiles of distance.",
  ---@param guard Actor
  run = function(ctx, _, guard) return -10 * guard.health - ctx.world:distance(vec(guard.x, guard.y)) end,
})

condition("health_below", {
  doc = "True when our health is under a limit.",
  params = { limit = { type = "number", min = 0, doc = "The intruder begins with 10 health, and a guard with 4." } },
  run = function(ctx, args) return ctx.world:myself().health < args.limit end,
})

action("strike_nearest", {
  doc = "Strikes the nearest living guard within reach. With no guard in reach, it does nothing and succeeds.",
  run = function(ctx)
    for _, actor in ipairs(ctx.world:nearby(1.5)) do
      if actor.kind == "guard" and actor.health > 0 then
        ctx.world:strike(actor)
        return
      end
    end
  end,
})
