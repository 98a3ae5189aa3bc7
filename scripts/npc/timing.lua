-- A person's timing, for a tree that decides each move afresh. One that plans its turn has this from `play_option`.

local pace = require("lib.pace")

action("deliberate", {
  doc = "Takes a person's time over a choice, reading, pointing and hesitating. It costs no ticks.",
  params = { choice = { type = "any", doc = "The option that was picked." } },
  run = function(ctx, args)
    local world, move = ctx.world, args.choice.move
    ctx.memory.pace = ctx.memory.pace or pace.tempo(ctx.profile)
    local seconds = pace.of_move(ctx.memory.pace, move)
    if ctx.memory.turn ~= world:turn() then
      ctx.memory.turn = world:turn()
      local thought = { doubt = #world:moves() / 8, opens_turn = true, sees_a_win = false }
      seconds = pace.of_thought(ctx.memory.pace, thought)
    end
    pace.spend(world, seconds, move)
  end,
})
