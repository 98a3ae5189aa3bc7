-- What makes one NPC choose differently from another that sees the same options.

local habits = require("lib.habits")
local priorities = require("lib.priorities")

-- In points of attack and health: the most that a first priority adds to a move. Each later one adds less.
local PRIORITY, FADE = 0.8, 0.6
-- The same, for each trait at its strongest.
local OPPORTUNISM, RISK, WHIM = 2, 0.6, 0.5
-- The same, for each step of a model's preference.
local IMITATION = 2

action("recall_habits", {
  doc = "Decides which habits the NPC keeps to in this turn, each as often as its file says.",
  run = function(ctx)
    local kept, adherence = {}, ctx.profile.habits or {}
    for _, habit in ipairs(habits) do
      if math.random() < (adherence[habit.name] or 0) then table.insert(kept, habit.name) end
    end
    ctx.bb.habits = kept
  end,
})

---@param ctx Context
---@param name string
---@return boolean
local function keeps_to(ctx, name)
  for _, kept in ipairs(ctx.bb.habits or {}) do
    if kept == name then return true end
  end
  return false
end

condition("keeps_to", {
  doc = "True when the NPC is keeping to a habit in this turn.",
  params = { habit = { type = "text", default = "take_lethal" } },
  run = function(ctx, args) return keeps_to(ctx, args.habit) end,
})

condition("acts_on_impulse", {
  doc = "True now and then: for one move in two at an impulsiveness of 1, and one in eight at 0.5.",
  run = function(ctx) return math.random() < (ctx.profile.impulsiveness or 0) ^ 2 / 2 end,
})

---@param ctx Context
---@param move Move
---@return number
local function temperament(ctx, move)
  local profile, world = ctx.profile, ctx.world
  local daring = ((profile.risk or 0.5) - 0.5) * 2 * RISK
  if move.kind == "borrow" then return daring * (daring < 0 and 3 or 1) end
  if move.kind == "attack" and move.target then return -daring / 2 end
  -- An opportunist holds an event until it would do much.
  if move.kind == "buy" and assert(world:card(move.card)).is_event and world:gain(move) < 5 then
    return -(profile.opportunism or 0) * OPPORTUNISM
  end
  return 0
end

score("appeal", {
  doc = "What an option is worth to this NPC: its value, bent by its temperament, model, priorities and habits.",
  ---@param option Option
  run = function(ctx, _, option)
    local world, move = ctx.world, option.move
    local appeal = option.value + temperament(ctx, move)
    appeal = appeal + (math.random() - math.random()) * (ctx.profile.impulsiveness or 0) * WHIM
    if ctx.profile.model then
      appeal = appeal + IMITATION * ctx.profile.imitation * assert(world:preference(move, ctx.profile.model))
    end

    if move.kind ~= "mulligan" and move.kind ~= "end" then
      local card = move.card and world:card(move.card)
      local outlook = { move = move, card = card, now = world:position(), after = assert(world:what_if(move)) }
      for rank, name in ipairs(ctx.profile.priorities or {}) do
        appeal = appeal + PRIORITY * FADE ^ (rank - 1) * priorities[name](outlook)
      end
    end

    for _, habit in ipairs(habits) do
      if keeps_to(ctx, habit.name) and habit.broken(world, move) then appeal = appeal - habit.weight end
    end
    return appeal
  end,
})
