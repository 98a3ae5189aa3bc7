-- Moves that make no sense after what has already been done in a turn. Only a beginner thinks of them.

local sense = {}

local LOAN_STEP = 1000
-- The kinds of move in a winning line, from the simplest line up. An end wins if the rival has no card to draw.
local ORDERS = { { "attack", "end" }, { "buy", "attack", "end" }, { "borrow", "buy", "attack", "end" } }

---What we have done in this turn, in our mind or for real.
---@class TurnSoFar
---@field has_repaid? boolean
---@field has_attacked? boolean
---@field has_just_borrowed? boolean
---@field turn integer
---@field memory table Under `buff ID`, the last turn in which that card could have strengthened our companies.

---@param ctx Context
---@return TurnSoFar
function sense.so_far(ctx)
  local world = ctx.world
  local so_far = { turn = world:turn(), memory = ctx.memory }
  for _, played in ipairs(world:this_turn()) do
    so_far.has_repaid = so_far.has_repaid or played.kind == "repay"
    so_far.has_attacked = so_far.has_attacked or played.kind == "attack"
    so_far.has_just_borrowed = played.kind == "borrow"
  end
  return so_far
end

---Whether a purchase is a buff that should have come before the attacks. It notes each buff, since its attackers may be
---gone by the time that it is looked at again.
---@param purchase Move
---@param effect Effect
---@param so_far TurnSoFar
---@return boolean
local function is_too_late(purchase, effect, so_far)
  local buff = "buff " .. purchase.card
  if effect.strengthens then so_far.memory[buff] = so_far.turn end
  return so_far.has_attacked and so_far.memory[buff] == so_far.turn or false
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
      if not is_too_late(purchase, effect, so_far) and effect.gain > math.max(without or 0, 0) then return true end
    end
  end
  return false
end

---@param world World
---@param outlook Outlook
---@param so_far TurnSoFar
---@return boolean
function sense.is_silly(world, outlook, so_far)
  local move = outlook.move
  if move.kind == "buy" then return is_too_late(move, outlook.effect, so_far) end
  -- A loan is spent at once.
  if so_far.has_just_borrowed then return true end
  return move.kind == "borrow" and (so_far.has_repaid or not has_a_purpose(world, move, so_far))
end

---@param world World
---@param line Move[]
---@return boolean
function sense.wins(world, line)
  local effect = line[1] and world:effect(line)
  return effect and effect.damage >= world:opponent().health or false
end

---Puts a winning line in the order that a person would: it leaves out a loan that the win has no use for, and spends
---before it attacks.
---@param world World
---@param line Move[]
---@return Move[]
function sense.tidy_win(world, line)
  for _, order in ipairs(ORDERS) do
    local tidy = {}
    for _, kind in ipairs(order) do
      for _, move in ipairs(line) do
        if move.kind == kind then tidy[#tidy + 1] = move end
      end
    end
    if sense.wins(world, tidy) then return tidy end
  end
  return line
end

return sense
