-- An NPC's habits and impulses, and how much an option appeals to it.

local character = require("lib.character")
local habits = require("lib.habits")

action("recall_habits", {
  doc = "Decides which habits the NPC keeps to in this turn, each as often as its file says.",
  run = function(ctx)
    local kept, adherence = {}, ctx.profile.habits or {}
    for _, habit in ipairs(habits) do
      if math.random() < (adherence[habit.name] or 0) then kept[#kept + 1] = habit.name end
    end
    ctx.bb.habits = kept
  end,
})

condition("keeps_to", {
  doc = "True when the NPC is keeping to a habit in this turn.",
  params = { habit = { type = "text", default = "take_lethal" } },
  run = function(ctx, args)
    for _, kept in ipairs(ctx.bb.habits or {}) do
      if kept == args.habit then return true end
    end
    return false
  end,
})

condition("acts_on_impulse", {
  doc = "True now and then: for one move in two at an impulsiveness of 1, and one in eight at 0.5.",
  run = function(ctx) return math.random() < (ctx.profile.impulsiveness or 0) ^ 2 / 2 end,
})

score("appeal", {
  doc = "What an option is worth to this NPC: its value, bent by its temperament, model, priorities and habits.",
  ---@param option Option
  run = function(ctx, _, option)
    return character.taste(ctx)(option.value, character.outlook(ctx.world, option.move))
  end,
})
