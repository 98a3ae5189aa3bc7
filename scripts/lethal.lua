-- Winning this turn.

local plans = require("lib.plans")

condition("has_lethal", {
  doc = "True when our companies, with a card and a loan if need be, can finish the rival this turn.",
  run = function(ctx) return plans.lethal(ctx.world) ~= nil end,
})

action("finish_rival", {
  doc = "Makes the next move towards winning this turn.",
  run = function(ctx)
    local plan = plans.lethal(ctx.world)
    if not plan then return false, "the rival cannot be finished this turn" end
    return ctx.world:make(plan[1])
  end,
})
