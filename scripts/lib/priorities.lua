-- The seven priorities. Each says how well a move serves it, mostly from -1 to 1.

---@class Outlook A move, with the positions before and after it.
---@field move Move
---@field card Card? What is bought, or attacks.
---@field now Position
---@field after Position

---@param board Card[]
---@return number
local function worth(board)
  local sum = 0
  for _, company in ipairs(board) do
    sum = sum + company.worth
  end
  return sum
end

---@type table<string, fun(outlook: Outlook): number>
return {
  hold_still = function(outlook) return outlook.move.kind == "end" and 0 or -1 end,

  gain_health = function(outlook)
    local shelter = outlook.move.kind == "buy" and not outlook.card.is_event and outlook.card.health / 8 or 0
    if shelter > 0 and outlook.card.defender then shelter = shelter + 0.5 end
    return (outlook.after.me.health - outlook.now.me.health) / 3 + shelter
  end,

  play_attackers = function(outlook)
    return outlook.move.kind == "buy" and math.min(outlook.card.attack, 5) / 5 or 0
  end,

  damage_rival = function(outlook)
    if outlook.move.kind == "attack" and outlook.move.target then return 0 end
    return outlook.after.opponent.health < outlook.now.opponent.health and 1 or 0
  end,

  play_many = function(outlook)
    return outlook.move.kind == "buy" and 1.5 - outlook.move.amount / 4000 + math.random() / 2 or 0
  end,

  draw = function(outlook)
    if outlook.move.kind ~= "buy" then return 0 end
    return math.min(1, outlook.after.me.hand_size + 1 - outlook.now.me.hand_size)
  end,

  hinder = function(outlook)
    local discarded = outlook.now.opponent.hand_size - outlook.after.opponent.hand_size
    local taken = worth(outlook.now.opponent_board) - worth(outlook.after.opponent_board)
    return math.min(3, taken / 2 + math.max(0, discarded))
  end,
}
