-- Borrowing and repaying.

local plans = require("lib.plans")

condition("in_debt", {
  doc = "True when we owe at least this much.",
  params = { at_least = { type = "integer", default = 1000, min = 1000, max = 3000 } },
  run = function(ctx, args) return ctx.world:me().debt >= args.at_least end,
})

condition("credit_is_cheap", {
  doc = "True when the rate is no higher than this, in per cent.",
  params = { rate = { type = "number", default = 15, min = 0, max = 100 } },
  run = function(ctx, args) return ctx.world:rate() <= args.rate end,
})

list("loans", {
  doc = "Every loan that we can take now.",
  run = function(ctx) return ctx.world:moves("borrow") end,
})

score("loan_gain", {
  doc = "How much better a card a loan would buy, after its interest.",
  params = { at_least = { type = "number", default = 3, doc = "Rules out loans that gain less." } },
  ---@param loan Move
  run = function(ctx, args, loan)
    local gain = plans.best_purchase(ctx.world, loan) - plans.best_purchase(ctx.world)
    if gain < args.at_least then return nil end
    return gain
  end,
})

action("borrow", {
  doc = "Borrows this much, or as much of it as we can.",
  params = { amount = { type = "integer", default = 1000, min = 1000, max = 3000 } },
  run = function(ctx, args)
    local amount = math.min(args.amount // 1000 * 1000, ctx.world:me().credit)
    if amount == 0 then return false, "we have no credit left" end
    return ctx.world:borrow(amount)
  end,
})

action("repay", {
  doc = "Repays as much as our capital allows.",
  run = function(ctx)
    local repayments = ctx.world:moves("repay")
    if #repayments == 0 then return false, "nothing can be repaid" end
    return ctx.world:make(repayments[#repayments])
  end,
})
