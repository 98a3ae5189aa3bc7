action("bid_high", {
  doc = "Bids our highest card, unless it is beaten already.",
  run = function(ctx)
    local moves = ctx.world:moves()
    local highest = moves[#moves]
    if highest.number < ctx.world:position().best_bid then return false, "we cannot beat the best bid" end
    local settings = ctx.profile.settings
    if settings and math.random() < settings.thrift then return false, "we would rather not pay" end
    return ctx.world:make(highest)
  end,
})
