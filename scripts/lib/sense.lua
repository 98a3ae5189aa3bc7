-- Moves that make no sense after what has already been done in a turn. Only a beginner thinks of them.

local sense = {}

local LOAN_STEP = 1000

---What we have done in this turn, in our mind or for real.
---@class TurnSoFar
---@field has_repaid? boolean
---@field has_attacked? boolean
---@field has_just_borrowed? boolean

---@param world World
---@return TurnSoFar
function sense.so_far(world)
  local so_far = {}
  for _, played in ipairs(world:this_turn()) do
    so_far.has_repaid = so_far.has_repaid or played.kind == "repay"
    so_far.has_attacked = so_far.has_attacked or played.kind == "attack"
    so_far.has_just_borrowed = played.kind == "borrow"
  end
  return so_far
end

---Whether a loan is just enough for a card that is worth it, or turns on a card that does more in debt.
---@param world World
---@param loan Move
---@param so_far TurnSoFar
---@return boolean
local function has_a_purpose(world, loan, so_far)
  local me = world:me()
  for _, purchase in ipairs(world:moves("buy", loan)) do
    local is_needed = purchase.amount > me.capital + loan.amount - LOAN_STEP
    local begins_a_debt = me.debt == 0 and loan.amount == LOAN_STEP
    if is_needed or begins_a_debt then
      local without = is_needed and 0 or world:gain(purchase)
      local effect = assert(world:effect({ loan, purchase }))
      local is_too_late = so_far.has_attacked and effect.strengthens
      if effect.gain > math.max(without or 0, 0) and not is_too_late then return true end
    end
  end
  return false
end

---@param world World
---@param move Move
---@param so_far TurnSoFar
---@return boolean
function sense.is_silly(world, move, so_far)
  if move.kind == "buy" then return so_far.has_attacked == true and assert(world:effect(move)).strengthens end
  -- A loan is spent at once.
  if so_far.has_just_borrowed then return true end
  return move.kind == "borrow" and (so_far.has_repaid or not has_a_purpose(world, move, so_far))
end

return sense
