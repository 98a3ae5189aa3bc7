-- The seven priorities. Each says how well a move serves it, mostly from -1 to 1.

---@class Outlook A move, with what it would change.
---@field move Move
---@field kind string The move's.
---@field card Card? What is bought.
---@field effect Effect

---@type table<string, fun(outlook: Outlook): number>
return {
  hold_still = function(outlook) return outlook.kind == "end" and 0 or -1 end,

  gain_health = function(outlook)
    local card = outlook.card
    local shelter = card and card.health / 8 + (card.defender and 0.5 or 0) or 0
    -- A company that is gone deals no more damage.
    return outlook.effect.healing / 3 + shelter + math.min(1, outlook.effect.taken / 6)
  end,

  play_attackers = function(outlook) return outlook.card and math.min(outlook.card.attack, 5) / 5 or 0 end,

  damage_rival = function(outlook)
    if outlook.kind == "attack" and outlook.move.target then return 0 end
    return outlook.effect.damage > 0 and 1 or 0
  end,

  play_many = function(outlook) return outlook.card and 1.5 - outlook.card.cost / 4000 + math.random() / 2 or 0 end,

  draw = function(outlook) return math.min(1, outlook.effect.drawn) end,

  hinder = function(outlook) return math.min(3, outlook.effect.taken / 2 + outlook.effect.discarded) end,
}
