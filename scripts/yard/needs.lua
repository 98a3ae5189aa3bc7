-- Villagers' needs. Each object advertises what it does for them, so a new object needs no new code.

list("objects", {
  doc = "In the yard, the objects around us.",
  params = { within = { type = "number", default = 20, min = 0, max = 64, doc = "In tiles." } },
  run = function(ctx, args) return ctx.world:objects(args.within) end,
})

score("relief", {
  doc = "In the yard, how much an object would do for us. A need counts by its square, so the worst comes first.",
  params = { laziness = { type = "number", default = 0.004, doc = "What each tile of the way takes off." } },
  ---@param object Object
  run = function(ctx, args, object)
    local me, relief = ctx.world:myself(), 0
    for _, need in ipairs({ "hunger", "rest", "company" }) do
      relief = relief + me[need] ^ 2 - math.max(0, me[need] - object[need]) ^ 2
    end
    return relief - args.laziness * object.distance
  end,
})
