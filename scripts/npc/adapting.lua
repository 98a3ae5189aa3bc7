-- Keeps a game even, for an NPC whose file says `adaptive: true`. While it leads by more than it thinks fair, it
-- gives some of the lead back as a weaker player would: it picks the wrong targets, and keeps cards in its hand.

local habits = require("lib.habits")
local options = require("lib.options")

-- The lead that it lets itself keep begins above any that it can have, and falls as the rival shows itself to be weak.
local FAIR_LEAD, LEAST_LEAD = 100, -60
-- How far that falls for each point that it leads by as its turn begins, and for each that the rival's turn threw away.
local BY_LEAD, BY_LOSS = 1.6, 2.2
-- Ending a turn forgoes about so many times the best purchase.
local PURCHASES = 2
-- What it prefers a fight by, while an attack on the rival would widen a lead in health.
local MERCY = 20

---Its lead by the `odds` model, in points. Ten are odds of 2.7 to 1.
---@param world World
---@return number
local function lead_in(world)
  local chance = math.max(0.02, math.min(0.98, assert(world:win_chance("odds"))))
  return 10 * math.log(chance / (1 - chance))
end

action("size_up_the_rival", {
  doc = "Sets `bb.fair_lead`, the lead that an adaptive NPC lets itself keep against this rival. Run it once a turn.",
  run = function(ctx)
    if not ctx.bb.lead then return end
    local lead = lead_in(ctx.world)
    local fair = (ctx.bb.fair_lead or FAIR_LEAD) - BY_LEAD * lead - BY_LOSS * (lead - ctx.bb.lead)
    ctx.bb.fair_lead = math.max(LEAST_LEAD, math.min(FAIR_LEAD, fair))
  end,
})

action("note_the_lead", {
  doc = "Sets `bb.lead` and `bb.slack`, the points that an adaptive NPC can give away now. Run it before each move.",
  run = function(ctx)
    if ctx.world:is_mulligan() then return end
    ctx.bb.lead = lead_in(ctx.world)
    ctx.bb.slack = math.max(0, ctx.bb.lead - (ctx.bb.fair_lead or FAIR_LEAD))
  end,
})

action("count_the_points", {
  doc = "Rates each move by what it gains at once. A search sees little to choose between moves when it is far ahead.",
  run = function(ctx)
    local world = ctx.world
    ctx.bb.insight = "tactics"
    ctx.bb.options = options.rated(world, function(move)
      return move.kind == "end" and 0 or assert(world:gain(move))
    end)
  end,
})

---Whether a move would show that the NPC is not trying.
---@param world World
---@param move Move
---@return boolean
local function is_absurd(world, move)
  if move.kind == "end" then return #world:moves("face") > 0 end
  for _, habit in ipairs(habits) do
    if habit.absurd and habit.broken(world, move) then return true end
  end
  return false
end

---How much less an attack gains than the best that the same company could make.
---@param world World
---@param attack Move
---@return number
local function given_by(world, attack)
  local best = -math.huge
  for _, other in ipairs(world:moves("attack")) do
    if other.card == attack.card then best = math.max(best, assert(world:gain(other))) end
  end
  return best - world:gain(attack)
end

score("evens_the_game", {
  doc = "Prefers a poorly chosen attack, and then ending the turn with cards in hand, as far as they can be spared.",
  params = { slack = { type = "number", default = 0, min = 0, doc = "The points that can be spared." } },
  ---@param option Option
  run = function(ctx, args, option)
    local world, move = ctx.world, option.move
    if move.kind ~= "attack" and move.kind ~= "end" then return nil end
    -- An option that was planned may have become impossible.
    if world:why_not(move) or is_absurd(world, move) then return nil end
    if move.kind == "end" then return -option.value * PURCHASES <= args.slack and -1 or nil end
    local given = given_by(world, move)
    if given > args.slack then return nil end
    return move.target and world:opponent().health < world:me().health and given + MERCY or given
  end,
})
