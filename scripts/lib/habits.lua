-- Good practice: what players of Fantasy Markets agree on. Rewrite these when the meta moves.
-- An NPC keeps to each as often as its file says, and `tells` holds any player's moves against them all.

local plans = require("lib.plans")

---@class Habit
---@field name string What an NPC's file calls it.
---@field doc string
---@field weight number What breaking it costs an NPC that is keeping to it, in points of attack and health.
---@field kind? string The only kind of move that can break it, which saves asking about the others.
---@field absurd? boolean Whether not even a beginner would break it.
---@field broken fun(world: World, move: Move): string? Says how a move breaks it, if it does.

---Whether a card can wait until after the attacks, since it changes nothing about them.
---@param world World
---@param move Move
---@return boolean
local function can_wait(world, move)
  if move.target or assert(world:card(move.card)).is_event then return false end
  return not (world:does(move.card, "buff", "purchase") or world:does(move.card, "draw", "purchase"))
end

---Whether an attack throws its company away: it falls, and what it hit cannot be finished this turn.
---@param world World
---@param fight Move
---@return boolean
local function is_suicide(world, fight)
  local attacker, target = assert(world:card(fight.card)), assert(world:card(fight.target))
  return target.attack >= attacker.health and not attacker.insured and world:reach() < target.health
end

---@type Habit[]
return {
  {
    name = "take_lethal",
    doc = "Take a win when it is there.",
    weight = 50,
    broken = function(world, move)
      if plans.lethal(world) and not plans.lethal(world, move) then return "the rival could have been finished" end
    end,
  },
  {
    name = "draw_first",
    doc = "Draw before spending, to see what there is to spend on.",
    weight = 0.6,
    kind = "buy",
    broken = function(world, move)
      if move.kind ~= "buy" or world:does(move.card, "draw", "purchase") then return end
      for _, later in ipairs(world:moves("buy", move)) do
        if world:does(later.card, "draw", "purchase") then return "it could first " .. later.name end
      end
    end,
  },
  {
    name = "spend_capital",
    doc = "Leave no capital idle.",
    weight = 3,
    kind = "end",
    broken = function(world, move)
      if move.kind ~= "end" then return end
      for _, purchase in ipairs(world:moves("buy")) do
        if world:gain(purchase) >= 2 then return "it could still " .. purchase.name end
      end
    end,
  },
  {
    name = "attack_first",
    doc = "Attack first, and then buy what cannot attack yet.",
    weight = 1,
    kind = "buy",
    broken = function(world, move)
      if move.kind == "buy" and #world:moves("face") > 0 and can_wait(world, move) then
        return "it had attacks still to make"
      end
    end,
  },
  {
    name = "use_attackers",
    doc = "Leave no free attack unmade.",
    weight = 5,
    kind = "end",
    broken = function(world, move)
      local attack = move.kind == "end" and world:moves("face")[1]
      if attack then return "it could still " .. attack.name end
    end,
  },
  {
    name = "never_help_rival",
    doc = "Never help the rival, or harm your own side for nothing.",
    weight = 50,
    absurd = true,
    broken = function(world, move)
      if move.kind == "buy" and world:gain(move) < -2.5 then return "that leaves it worse off" end
      if move.kind == "attack" and move.target and is_suicide(world, move) and world:gain(move) < 0 then
        return "that throws a company away"
      end
    end,
  },
  {
    name = "keep_good_hand",
    doc = "Keep the cheap companies of an opening hand.",
    weight = 50,
    kind = "mulligan",
    absurd = true,
    broken = function(world, move)
      for _, id in ipairs(move.cards or {}) do
        local card = assert(world:card(id))
        if card.cost <= 2000 and not card.is_event then return "it gave back " .. card.name end
      end
    end,
  },
}
