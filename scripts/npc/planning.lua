-- Plans a turn, thinks once, and carries it out.
--
-- The tree takes every decision twice. First it rehearses: each choice is made only in its mind, and is added to
-- `bb.plan` with the options that it was chosen from. When the plan is whole, the NPC thinks for as long as those
-- choices were hard. Then the tree goes through the same decisions for real, on the options that it remembers. News,
-- such as a card that has been drawn, makes the position differ from the planned one, and it plans again.

local character = require("lib.character")
local decisions = require("lib.decisions")
local pace = require("lib.pace")
local sense = require("lib.sense")

-- A longer turn is planned in parts.
local MOST_STEPS = 12
-- It remembers the option that it chose, and so many of the others.
local RUNNERS_UP = 2
-- In points of attack and health: an option that is this far behind the best is not worth a second look.
local HOPELESS = 10

---@class Step
---@field name string
---@field position string
---@field options Option[]
---@field insight string
---@field doubt number
---@field passed_over integer?

---@class Plan
---@field name string What the debugger shows.
---@field steps Step[]

---Tells a position from any other that a plan may come upon.
---@param world World
---@return string
local function position_of(world)
  local me = world:me()
  return ("%d %.3f %d %d"):format(world:turn(), world:evaluate(), me.capital, me.deck_size)
end

condition("needs_a_plan", {
  doc = "True at the start of a turn, and after news that the plan did not foresee.",
  run = function(ctx)
    local plan, place = ctx.bb.plan, ctx.bb.step
    if plan and not place then return #plan.steps ~= ctx.world:rehearsed() end
    local step = plan and plan.steps[place]
    return not step or step.position ~= position_of(ctx.world)
  end,
})

condition("is_carrying_out", {
  doc = "True once the plan is whole, so that moves are being made for real.",
  run = function(ctx) return ctx.bb.step ~= nil end,
})

action("begin_a_plan", {
  doc = "Forgets the last plan. A hard NPC plans against the deck that the rival's cards have suggested.",
  run = function(ctx)
    ctx.bb.plan, ctx.bb.step = { name = "nothing yet", steps = {} }, nil
    if ctx.profile.difficulty == "hard" then
      ctx.world:infer_deck()
      ctx:yield()
    end
  end,
})

action("recall_options", {
  doc = "Takes up the options that were planned for this position, or fails if the plan is still being made.",
  run = function(ctx)
    if not ctx.bb.step then return false, "it is still planning" end
    local step = ctx.bb.plan.steps[ctx.bb.step]
    ctx.bb.options, ctx.bb.insight = step.options, step.insight
  end,
})

action("consider_options", {
  doc = "Rates the options by the NPC's character, best first, and notes which decisions each serves.",
  run = function(ctx)
    local world, taste, considered = ctx.world, character.taste(ctx), {}
    local is_a_win = ctx.bb.insight == "a win"
    -- Only a beginner thinks of silly moves.
    local so_far = not (is_a_win or ctx.profile.difficulty == "easy") and sense.so_far(ctx)
    local best = -math.huge
    for _, option in ipairs(ctx.bb.options) do
      local move = option.move
      local is_worth_a_look = option.value > best - HOPELESS or move.kind == "end"
      local outlook = is_worth_a_look and character.outlook(world, move)
      if outlook and not (so_far and sense.is_silly(world, outlook, so_far)) then
        local serves = is_a_win and { win = true } or decisions.served_by(outlook)
        local value = taste(option.value, outlook)
        considered[#considered + 1] = { name = option.name, move = move, value = value, serves = serves }
        best = math.max(best, value)
      end
    end
    -- It can come to this after a loan for a win that has since been lost.
    if #considered == 0 then
      considered[1], best = { name = "end the turn", move = { kind = "end" }, value = 0, serves = { pass = true } }, 0
    end
    for _, option in ipairs(considered) do option.value = option.value - best end
    table.sort(considered, function(a, b) return a.value > b.value end)
    ctx.bb.options = considered
  end,
})

list("options_to", {
  doc = "The options that serve one decision.",
  params = { decision = { type = "text", default = "buy", choices = decisions.names } },
  run = function(ctx, args)
    local options, decision, serving = ctx.bb.options, args.decision, {}
    for _, option in ipairs(options) do
      if option.serves[decision] then serving[#serving + 1] = option end
    end
    return serving
  end,
})

score("good_enough", {
  doc = "How an option compares with the best of all, which scores 0. One that is too far behind is ruled out.",
  params = { keenness = { type = "number", default = 0, min = 0, doc = "How many points it may give up." } },
  ---@param option Option
  run = function(_, args, option) return option.value >= -args.keenness and option.value or nil end,
})

---Adds a choice to the plan. The plan is whole once the turn or the game would end, or a card would be drawn.
---@param ctx Context
---@param choice Option
local function rehearse(ctx, choice)
  local world, move, plan = ctx.world, choice.move, ctx.bb.plan
  local doubt, passed_over = pace.doubt(world, choice, ctx.bb.options)
  local remembered = { choice }
  for _, option in ipairs(ctx.bb.options) do
    if #remembered > RUNNERS_UP then break end
    if option.value ~= choice.value then remembered[#remembered + 1] = option end
  end
  local steps = { table.unpack(plan.steps) }
  steps[#steps + 1] = {
    name = choice.name, position = position_of(world), options = remembered, insight = ctx.bb.insight,
    doubt = doubt, passed_over = passed_over and passed_over.card,
  }
  ctx.bb.plan = { name = #steps == 1 and choice.name or plan.name .. ", " .. choice.name, steps = steps }
  local effect = assert(world:effect(move))
  if effect.goes_on and effect.drawn == 0 and move.kind ~= "mulligan" and #steps < MOST_STEPS then
    return world:rehearse(move)
  end
  ctx.bb.step = 1
  return world:stop_rehearsing()
end

---Takes the time of the whole plan before its first move, and only the time of a hand before each later one.
---@param ctx Context
---@param move Move
local function take_time(ctx, move)
  local world = ctx.world
  if not ctx.bb.tempo then ctx.bb.tempo = pace.tempo(ctx.profile) end
  if ctx.bb.step > 1 then return pace.spend(world, pace.of_move(ctx.bb.tempo, move), move) end
  local steps = ctx.bb.plan.steps
  local doubt, hardest = 0, steps[1]
  for _, step in ipairs(steps) do
    doubt = doubt + step.doubt
    if step.doubt > hardest.doubt then hardest = step end
  end
  local opens_turn = #world:this_turn() == 0
  local thought = { doubt = doubt, opens_turn = opens_turn, sees_a_win = ctx.bb.insight == "a win", mood = ctx.bb.mood }
  pace.spend(world, pace.of_thought(ctx.bb.tempo, thought), move, hardest.passed_over)
end

action("play_option", {
  doc = "Adds an option to the plan or, once that is whole, takes a person's time and makes its move.",
  params = { choice = { type = "any", doc = "The option that was picked." } },
  run = function(ctx, args)
    if not ctx.bb.step then return rehearse(ctx, args.choice) end
    take_time(ctx, args.choice.move)
    ctx.bb.step = ctx.bb.step + 1
    return ctx.world:make(args.choice.move)
  end,
})
