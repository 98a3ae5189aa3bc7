-- Attacking the rival, and the rival's companies.

list("fights", {
  doc = "Every attack that we can make on one of the rival's companies.",
  run = function(ctx) return ctx.world:moves("fight") end,
})

score("fight_gain", {
  doc = "What a fight gains over sending the same company at the rival.",
  params = {
    at_least = { type = "number", optional = true, doc = "Rules out fights that gain less." },
  },
  ---@param fight Move
  run = function(ctx, args, fight)
    -- With a Defender in the way the rival cannot be reached, and wearing it down is worth a little more.
    local instead = ctx.world:gain({ kind = "attack", card = fight.card }) or -2
    local gain = assert(ctx.world:gain(fight)) - instead
    if args.at_least and gain < args.at_least then return nil end
    return gain
  end,
})

score("biggest_threat", {
  doc = "Prefers the move that is aimed at the company with the most attack.",
  ---@param move Move
  run = function(ctx, _, move) return move.target and assert(ctx.world:card(move.target)).attack end,
})

score("hurts_rival", {
  doc = "Prefers the move that takes most health from the rival, and rules out those that take none.",
  ---@param move Move
  run = function(ctx, _, move)
    local damage = ctx.world:damage(move) or 0
    if damage == 0 then return nil end
    return damage
  end,
})

action("attack_face", {
  doc = "Attacks the rival investor with one company.",
  run = function(ctx)
    local attack = ctx.world:moves("face")[1]
    if not attack then return false, "no company can reach the rival" end
    return ctx.world:make(attack)
  end,
})
