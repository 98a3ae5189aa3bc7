-- Runs of moves, tried out with the world's forecasts.

local plans = {}

-- No starter card adds more damage than this to a turn, so there is no use looking further.
local MOST_FROM_HAND = 8

---Follows some opening moves with every attack on the rival that they leave.
---@param world World
---@param plan Move[]
---@return Move[]
local function with_all_attacks(world, plan)
  for _, attack in ipairs(world:moves("face", plan)) do
    table.insert(plan, attack)
  end
  return plan
end

---Some moves, after `first` if there is one.
---@param first Move?
---@param ... Move
---@return Move[]
local function following(first, ...)
  return first and { first, ... } or { ... }
end

---A way to win this turn, with at most one purchase, as things stand or after a first move.
---@param world World
---@param first? Move
---@return Move[]?
function plans.lethal(world, first)
  local health = world:opponent().health
  if world:reach() + MOST_FROM_HAND < health then return nil end
  local credit = first and assert(world:what_if(first)).me.credit or world:me().credit
  local loan = credit > 0 and { kind = "borrow", amount = credit } or nil

  ---@type Move[][]
  local openings = { following(first) }
  for _, purchase in ipairs(world:moves("buy", following(first, loan))) do
    local plan = following(first, purchase)
    table.insert(openings, world:why_not(plan) and following(first, loan, purchase) or plan)
  end
  for _, opening in ipairs(openings) do
    local plan = with_all_attacks(world, opening)
    if world:damage(plan) == health then return plan end
  end
  return nil
end

---The most that one purchase would gain after a move, or as things stand.
---@param world World
---@param first? Move
---@return number
function plans.best_purchase(world, first)
  local best = 0
  for _, purchase in ipairs(world:moves("buy", first)) do
    best = math.max(best, world:gain(first and { first, purchase } or purchase) or 0)
  end
  return best
end

return plans
