-- Keeps a game even, for an NPC whose file says `adaptive: true`. While it leads by more than a good player would let
-- it, it gives some of the lead back, by choices that a weaker player might really make.

local habits = require("lib.habits")

-- In points of attack and health, at the start of its turn: the lead that it leaves alone, until the rival has shown
-- itself to be weak, and the least that this falls to.
local FAIR_LEAD, LEAST_LEAD = 6, -14
-- How much of each turn's extra lead it takes as a sign of that.
local LESSON = 0.6
-- The most that one move gives away.
local MOST_GIVEN = 8

action("size_up_the_rival", {
  doc = "Sets `bb.slack`, the points that an adaptive NPC can give away in this turn. Run it once a turn.",
  run = function(ctx)
    if not ctx.profile.adaptive or ctx.world:turn() < 3 then return end
    local lead, allowed = ctx.world:evaluate(), ctx.memory.allowed or FAIR_LEAD
    ctx.memory.allowed = math.max(LEAST_LEAD, math.min(FAIR_LEAD, allowed - LESSON * lead))
    ctx.bb.slack = math.max(0, lead - ctx.memory.allowed)
  end,
})

---Whether a move would show that the NPC is not trying.
---@param world World
---@param move Move
---@return boolean
local function gives_the_game_away(world, move)
  if move.kind == "end" then return #world:moves("attack") > 0 and #world:moves("face") > 0 end
  for _, habit in ipairs(habits) do
    if habit.absurd and habit.broken(world, move) then return true end
  end
  return false
end

score("evens_the_game", {
  doc = "Prefers the option that gives away most, within what can be spared. It rules out the best and the absurd.",
  params = { slack = { type = "number", default = 0, min = 0, doc = "The points that can be spared." } },
  ---@param option Option
  run = function(ctx, args, option)
    local plan, left = ctx.bb.plan, args.slack
    for place = 1, ctx.bb.step and ctx.bb.step - 1 or #plan.steps do left = left - plan.steps[place].given end
    local given = -option.value
    local can_spare = given > 0.5 and given <= math.min(left, MOST_GIVEN)
    if not can_spare or gives_the_game_away(ctx.world, option.move) then return nil end
    return given
  end,
})
