-- Attacking the rival, and the rival's companies.

local worth = require("lib.worth")

condition("has_lethal", {
  doc = "True when our ready companies can finish the rival this turn.",
  run = function(ctx)
    local damage = 0
    for _, attack in ipairs(ctx.world:attacks()) do
      if not attack.target then damage = damage + attack.attacker.attack end
    end
    return damage >= ctx.world:opponent().health
  end,
})

action("attack_face", {
  doc = "Attacks the rival investor with one company.",
  run = function(ctx)
    for _, attack in ipairs(ctx.world:attacks()) do
      if not attack.target then return ctx.world:attack(attack.attacker) end
    end
    return false, "no company can reach the rival"
  end,
})

list("fights", {
  doc = "Every attack that we can make on one of the rival's companies.",
  run = function(ctx)
    ---@type Attack[]
    local fights = {}
    for _, attack in ipairs(ctx.world:attacks()) do
      if attack.target then table.insert(fights, attack) end
    end
    return fights
  end,
})

score("fight_gain", {
  doc = "What the rival loses in a fight, less what we lose.",
  params = {
    at_least = { type = "number", optional = true, doc = "Rules out fights that gain less." },
  },
  ---@param fight Attack
  run = function(_, args, fight)
    local ours, theirs = fight.attacker, assert(fight.target)
    local gain = worth.lost(theirs, ours.attack) - worth.lost(ours, theirs.attack)
    -- A Defender stands in everyone's way, so wearing it down is worth a little more.
    if theirs.defender then gain = gain + 2 end
    if args.at_least and gain < args.at_least then return nil end
    return gain
  end,
})

action("attack", {
  doc = "Makes an attack.",
  params = { fight = { type = "any", doc = "An attack, such as the one that a PickBest chose." } },
  run = function(ctx, args) return ctx.world:attack(args.fight.attacker, args.fight.target) end,
})
