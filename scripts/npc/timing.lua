-- How long an NPC takes over a move, and what its hand does meanwhile. The causes multiply, which gives the long tail
-- that people's times have.

local options = require("lib.options")

-- Seconds for an ordinary move, at a think time of 1.5.
local USUAL, LONGEST = 1.9, 70
-- Each of these adds to the logarithm of the time.
local CLOSE, GOOD, FORCED, SLIP, HABITUAL, IMPULSIVE = 1.7, 0.2, -1.2, -0.5, -0.3, -0.4
local EXPERTISE = { easy = 0.15, normal = 0, hard = -0.15 }
-- How much the tempo wanders, how much of it lasts from move to move, and how much is left to chance.
local DRIFT, INERTIA, NOISE = 0.7, 0.8, 0.8

---About normal, with a deviation of 1.
---@return number
local function bell()
  return (math.random() + math.random() + math.random() + math.random() - 2) * math.sqrt(3)
end

---How the decision feels: how close the two best moves are, from 0 to 1; whether the choice is one of the best; and
---the best move with another card. An NPC that has not searched takes a quick look, which does not change its choice.
---@param ctx Context
---@param choice Move
---@return number closeness
---@return boolean is_good
---@return Move? runner_up
local function feel(ctx, choice)
  local rated = ctx.bb.insight == "strategy" and ctx.bb.options or options.searched(ctx.world, 200)
  local is_good, runner_up = false, nil
  for _, option in ipairs(rated) do
    if option.name == choice.name then is_good = is_good or option.value > -0.3 end
    if not runner_up and option.move.card and option.move.card ~= choice.card then runner_up = option.move end
  end
  return 1 / (1 - rated[2].value / 0.5), is_good, runner_up
end

---Reads up to two cards that it has not met in this game.
---@param ctx Context
---@param pace number
local function read_new_cards(ctx, pace)
  local known, unread = {}, 2
  for name in pairs(ctx.memory.known or {}) do
    known[name] = true
  end
  for _, cards in ipairs({ ctx.world:opponent_board(), ctx.world:hand() }) do
    for _, card in ipairs(cards) do
      if not known[card.name] and unread > 0 then
        known[card.name], unread = true, unread - 1
        ctx.world:read(card, pace * (0.3 + math.random() * 0.7))
      end
    end
  end
  if unread < 2 then ctx.memory.known = known end
end

---Fills the time: a long think wanders over the table and tries another card, and all end on the cards of the move.
---@param world World
---@param seconds number
---@param choice Move
---@param runner_up Move?
local function hesitate(world, seconds, choice, runner_up)
  local reaching = choice.card and math.min(seconds, 0.3 + math.random() * 0.6) or 0
  local left, cards = seconds - reaching, world:hand()
  table.move(world:opponent_board(), 1, #world:opponent_board(), #cards + 1, cards)
  while left > 1.5 and #cards > 0 do
    local pause, look = math.random() * left / 3, 0.3 + math.random() * 0.7
    world:think(pause)
    if runner_up and left > 3 and math.random() < 0.4 then
      world:pick_up(runner_up.card, look + 0.5)
      left, runner_up = left - 0.5, nil
    else
      world:hover(cards[math.random(#cards)], look)
    end
    left = left - pause - look
  end
  world:think(math.max(left, 0))
  for _, id in ipairs(choice.cards or {}) do
    world:hover(id, 0.3 + math.random() * 0.4)
  end
  if choice.card then world:pick_up(choice.card, reaching) end
end

action("deliberate", {
  doc = "Takes a person's time over a choice, reading, pointing and hesitating. It costs no ticks.",
  params = { choice = { type = "any", doc = "The option that was picked." } },
  run = function(ctx, args)
    local profile, choice = ctx.profile, args.choice.move
    local tempo = (ctx.memory.tempo or bell()) * INERTIA + bell() * math.sqrt(1 - INERTIA ^ 2)
    ctx.memory.tempo = tempo

    local pace = (0.25 + (profile.think_time or 1.5) / 2)
      * math.exp(DRIFT * tempo + EXPERTISE[profile.difficulty or "normal"] + IMPULSIVE * (profile.impulsiveness or 0))
    local effort, runner_up = FORCED, nil
    if #ctx.world:moves() > 1 then
      local closeness, is_good
      closeness, is_good, runner_up = feel(ctx, choice)
      effort = CLOSE * (closeness - 0.5) + (is_good and GOOD or 0)
    end
    if ctx.bb.insight == "a slip" then effort = effort + SLIP end
    -- A habit has settled it when there is nothing left to do but end the turn, or a win to be played out.
    if choice.kind == "end" or ctx.bb.insight == "a win" then effort = effort + HABITUAL end

    if ctx.bb.insight ~= "a slip" then read_new_cards(ctx, pace) end
    local seconds = pace * (0.15 + USUAL * math.exp(effort + NOISE * bell()))
    hesitate(ctx.world, math.min(seconds, LONGEST), choice, runner_up)
  end,
})
