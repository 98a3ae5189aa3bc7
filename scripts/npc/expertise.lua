-- How well an NPC sees the game. A beginner knows its mechanics, an intermediate its tactics, and an expert its
-- strategy. Each of these actions writes `bb.options`, and how it came by them in `bb.insight`.

local options = require("lib.options")
local plans = require("lib.plans")
local sense = require("lib.sense")

-- Together these keep an expert within 1,000 steps of search a move.
local PLAYOUTS, POSITIONS_FOR_A_WIN = 800, 200

-- What an expert knows that `greedy` does not: cards in hand and attack on the board pay later, and debt costs later.
local STRATEGY = {
  health = 1.35, board = 1.3, hand = 2.1, rival_hand = -2.5, debt = -2.3, attack = 1.4, rival_attack = -0.85,
}

-- What each stance cares about more, or less.
local STANCES = {
  race = { rival_health = -1.25, health = 1.3 },
  hold = { health = 1.7, rival_attack = -1.1 },
  stall = { rival_health = -0.9, rival_board = -1.2, hand = 2.3 },
}

---What exchanging some cards is worth to someone who keeps those up to a price.
---@param world World
---@param move Move
---@param too_dear integer
---@return number
local function exchange(world, move, too_dear)
  local value = 0
  for _, id in ipairs(move.cards or {}) do
    value = value + (assert(world:card(id)).cost - too_dear) / 500
  end
  return value
end

---@param ctx Context
---@param insight string
---@param seen Option[]
local function see(ctx, insight, seen)
  ctx.bb.insight, ctx.bb.options = insight, seen
end

condition("difficulty_is", {
  doc = "True when the NPC's file gives this difficulty.",
  params = { level = { type = "text", default = "hard", choices = { "easy", "normal", "hard" } } },
  run = function(ctx, args) return ctx.profile.difficulty == args.level end,
})

action("see_a_win", {
  doc = "Sees a way to win this turn, or fails. A beginner counts only the attackers on the table.",
  run = function(ctx)
    local world, difficulty = ctx.world, ctx.profile.difficulty
    -- It keeps to a win that it has begun on, or it might borrow for one and then finish with another.
    local rest = ctx.memory.turn == world:turn() and ctx.memory.rest
    local plan = rest and sense.wins(world, rest) and rest or plans.lethal(world)
    if plan and difficulty == "easy" and plan[1].kind ~= "attack" then plan = nil end
    if not plan and difficulty == "hard" and world:opponent().health <= world:reach() + 8 then
      plan = world:forced_win(14, POSITIONS_FOR_A_WIN)
    end
    if not plan then return false, "it sees no win" end
    plan = sense.tidy_win(world, plan)
    ctx.memory.turn, ctx.memory.rest = world:turn(), { table.unpack(plan, 2) }
    see(ctx, "a win", { { name = plan[1].name or "borrow", move = plan[1], value = 0 } })
  end,
})

action("go_by_looks", {
  doc = "Rates moves by how they look: a big card is good, and so is hitting something.",
  params = { as = { type = "text", default = "mechanics", choices = { "mechanics", "a slip" } } },
  run = function(ctx, args)
    local world = ctx.world
    see(ctx, args.as, options.rated(world, function(move)
      local target = move.target and world:card(move.target)
      if move.kind == "mulligan" then
        return exchange(world, move, 5750)
      elseif move.kind == "buy" then
        return 2 + move.amount / 4000 + (target and target.attack / 4 or 0)
      elseif move.kind == "attack" and target then
        return assert(world:card(move.card)).attack >= target.health and 0.5 + target.attack / 4 or 0.3
      elseif move.kind == "borrow" then
        local opens_a_card = #world:moves("buy") == 0 and #world:moves("buy", move) > 0
        return opens_a_card and 0.2 - move.amount / 2000 or -10
      end
      return ({ attack = 1.5, repay = 1 })[move.kind] or 0
    end))
  end,
})

action("weigh_gains", {
  doc = "Rates each move by what it gains at once, with an eye to the next purchase.",
  run = function(ctx)
    local world = ctx.world
    see(ctx, "tactics", options.rated(world, function(move)
      local gain = assert(world:gain(move))
      if move.kind == "mulligan" then
        return exchange(world, move, 3250)
      elseif move.kind == "buy" then
        return gain < 0 and gain or (gain + plans.best_purchase(world, move)) / 6
      elseif move.kind == "attack" and move.target then
        -- Wearing a Defender down is worth a little, since nothing else can be reached.
        return #world:moves("face") == 0 and gain + 2 or gain
      elseif move.kind == "borrow" then
        return #world:moves("buy") > 0 and -10 or (plans.best_purchase(world, move) - 3) / 6
      elseif move.kind == "repay" then
        return move.amount / 50000
      end
      return move.kind == "end" and 0 or gain
    end))
  end,
})

action("look_ahead", {
  doc = "Rates each move by playing out the rest of this turn, and the rival's, many times.",
  params = { stance = { type = "text", optional = true, doc = "What it cares about: race, hold or stall." } },
  run = function(ctx, args)
    local weights = {}
    for name, usual in pairs(STRATEGY) do weights[name] = usual end
    for name, own in pairs(STANCES[args.stance] or {}) do weights[name] = own end
    see(ctx, "strategy", options.searched(ctx.world, PLAYOUTS, weights))
  end,
})
