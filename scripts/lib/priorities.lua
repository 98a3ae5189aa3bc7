-- The seven priorities. Each says how well a move serves it, mostly from -1 to 1.

---@class Outlook A move, with what it would change.
---@field move Move
---@field kind string The move's.
---@field card Card? What is bought.
---@field effect Effect

---How much an opening hand is bettered by giving back the cards that do not do something, and keeping those that do.
---@param world World
---@param move Move
---@param effect string
---@return number
local function digs_for(world, move, effect)
  local sum = 0
  for _, id in ipairs(move.cards or {}) do sum = sum + (world:does(id, effect, "purchase") and -6 or 3) end
  return sum
end

---@type table<string, fun(outlook: Outlook, world: World): number>
return {
  hold_still = function(outlook) return outlook.kind == "mulligan" and 0 or -1 end,

  gain_health = function(outlook, world)
    if outlook.kind == "mulligan" then return digs_for(world, outlook.move, "heal") end
    local card, healing = outlook.card, outlook.effect.healing
    -- A card that heals is kept until there is something to heal.
    if card and healing < 2 and world:does(card.id, "heal", "purchase") then return -3 end
    local shelter = card and card.health / 8 + (card.defender and 0.5 or 0) or 0
    -- A company that is gone deals no more damage.
    return healing / 2 + shelter + math.min(1, outlook.effect.taken / 6)
  end,

  play_attackers = function(outlook) return outlook.card and math.min(outlook.card.attack, 5) / 5 or 0 end,

  damage_rival = function(outlook)
    if outlook.kind == "attack" and outlook.move.target then return -0.5 end
    return outlook.effect.damage > 0 and 1 or 0
  end,

  play_many = function(outlook) return outlook.card and 2 - outlook.card.cost / 2500 + math.random() / 2 or 0 end,

  draw = function(outlook, world)
    if outlook.kind == "mulligan" then return digs_for(world, outlook.move, "draw") end
    return 2 * math.min(1, outlook.effect.drawn)
  end,

  hinder = function(outlook) return math.min(3, outlook.effect.taken / 2 + outlook.effect.discarded) end,
}
