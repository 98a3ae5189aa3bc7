-- What makes one NPC choose differently from another that sees the same options.

local habits = require("lib.habits")
local priorities = require("lib.priorities")

local character = {}

-- In points of attack and health: the most that a first priority adds to a move. Each later one adds less.
local PRIORITY, FADE = 0.8, 0.6
-- The same, for each trait at its strongest.
local OPPORTUNISM, RISK, WHIM = 2, 0.6, 0.35
-- The same, for each step of a model's preference.
local IMITATION = 2

local NO_EFFECT = {
  gain = 0, healing = 0, damage = 0, drawn = 0, discarded = 0, taken = 0, strengthens = false, goes_on = false,
}

---@param world World
---@param move Move
---@return Outlook
function character.outlook(world, move)
  local kind = move.kind
  local effect = (kind == "buy" or kind == "attack") and assert(world:effect(move)) or NO_EFFECT
  return { move = move, kind = kind, card = kind == "buy" and world:card(move.card) or nil, effect = effect }
end

---@param profile table
---@param outlook Outlook
---@return number
local function temperament(profile, outlook)
  local daring = ((profile.risk or 0.5) - 0.5) * 2 * RISK
  if outlook.kind == "borrow" then return daring * (daring < 0 and 3 or 1) end
  if outlook.kind == "attack" and outlook.move.target then return -daring / 2 end
  -- An opportunist holds an event until it would do much.
  if outlook.card and outlook.card.is_event and outlook.effect.gain < 5 then
    return -(profile.opportunism or 0) * OPPORTUNISM
  end
  return 0
end

---Gives the function by which this NPC, in this turn, turns an option's value into its appeal. That bends the value by
---its temperament, model, priorities and habits.
---@param ctx Context
---@return fun(value: number, outlook: Outlook): number
function character.taste(ctx)
  local world, profile = ctx.world, ctx.profile
  local whim, model = (profile.impulsiveness or 0) * WHIM, profile.model
  local ranked, kept = {}, {}
  for rank, name in ipairs(profile.priorities or {}) do ranked[rank] = priorities[name] end
  for _, name in ipairs(ctx.bb.habits or {}) do kept[name] = true end

  return function(value, outlook)
    local move, kind = outlook.move, outlook.kind
    local appeal = value + temperament(profile, outlook) + (2 * math.random() - 1) * whim
    if model then appeal = appeal + IMITATION * profile.imitation * assert(world:preference(move, model)) end
    if kind ~= "end" then
      for rank = 1, #ranked do appeal = appeal + PRIORITY * FADE ^ (rank - 1) * ranked[rank](outlook, world) end
    end
    for place = 1, #habits do
      local habit = habits[place]
      local applies = kept[habit.name] and (habit.kind or kind) == kind
      if applies and habit.broken(world, move) then appeal = appeal - habit.weight end
    end
    return appeal
  end
end

return character
