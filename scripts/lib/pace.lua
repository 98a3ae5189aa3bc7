-- How long an NPC takes, and what its hand does meanwhile. People think once, at the start of a turn, and then play it
-- out. The figures are fitted to people's records: see docs/believability.md.

local pace = {}

-- Seconds at a think time of 1.5: for a plan with no doubt in it, for a new plan after news, to carry out a move, and
-- for a move that takes no card.
local PLAN, SECOND_PLAN, MOVE, PASS = 5.5, 1.8, 1.4, 0.85
local LONGEST = 70
-- A plan takes this much longer for each close decision in it, up to so many.
local DOUBT, MOST_DOUBTS = 0.4, 5
-- How much each of those varies by chance from move to move, and from one game to the next, in its logarithm.
local THOUGHT_VARIES, HAND_VARIES, THOUGHT_TEMPO, HAND_TEMPO = 0.62, 0.98, 0.25, 0.42
local BY_MOOD = { calm = 1, confident = 0.85, worried = 1.25, frustrated = 0.75 }
-- A win that has been seen needs only counting.
local WIN = 0.7
-- An impulsive NPC plans for less long, and stops to wonder as it goes.
local IMPULSIVE, ERRATIC = -0.1, 0.15
-- An expert is steadier, and nobody is as steady on one day as on the next.
local STEADY, FORM = 0.14, 0.12

---About normal, with a deviation of 1.
---@return number
local function bell()
  return (math.random() + math.random() + math.random() + math.random() - 2) * math.sqrt(3)
end

---How quick the NPC's head and hand are in one game.
---@alias Tempo { thought: number, hand: number, varies: number }

---@param profile table
---@return Tempo
function pace.tempo(profile)
  local usual = 0.25 + (profile.think_time or 1.5) / 2
  local varies = 1 + ERRATIC * (profile.impulsiveness or 0) - (profile.difficulty == "hard" and STEADY or 0)
  return {
    thought = usual * math.exp(THOUGHT_TEMPO * bell() + IMPULSIVE * (profile.impulsiveness or 0)),
    hand = usual * math.exp(HAND_TEMPO * bell()),
    varies = varies + FORM * bell(),
  }
end

---Seconds to make a plan.
---@param tempo Tempo
---@param thought { doubt: number, opens_turn: boolean, sees_a_win: boolean, mood: string? }
---@return number
function pace.of_thought(tempo, thought)
  local seconds = (thought.opens_turn and PLAN or SECOND_PLAN) * (BY_MOOD[thought.mood] or 1)
  seconds = seconds * (thought.sees_a_win and WIN or 1 + DOUBT * math.min(thought.doubt, MOST_DOUBTS))
  return math.min(LONGEST, seconds * tempo.thought * math.exp(THOUGHT_VARIES * tempo.varies * bell()))
end

---Seconds to carry out a move that has been decided.
---@param tempo Tempo
---@param move Move
---@return number
function pace.of_move(tempo, move)
  local seconds = (move.card and MOVE or PASS) * tempo.hand
  return math.min(LONGEST, seconds * math.exp(HAND_VARIES * tempo.varies * bell()))
end

---Finds how close a choice was, from 0 to 1, and the best option that it rules out. Moves that can both be made are no
---cause for doubt.
---@param world World
---@param choice Option
---@param options Option[] The best first.
---@return number doubt
---@return Move? passed_over
function pace.doubt(world, choice, options)
  local chosen = choice.move
  for _, option in ipairs(options) do
    local other = option.move
    local is_other = other.name ~= chosen.name and other.kind ~= "end" and other.kind ~= "borrow"
    if is_other and world:why_not({ chosen, other }) then
      return 1 / (1 + math.abs(choice.value - option.value)), other
    end
  end
  return 0, nil
end

---Fills the time. A long think reads the rival's newest company, wanders over the cards, and tries the card that was
---passed over. All end on the cards of the move.
---@param world World
---@param seconds number
---@param move Move
---@param passed_over? integer The id of a card.
function pace.spend(world, seconds, move, passed_over)
  local reaching = move.card and math.min(seconds, 0.3 + math.random() * 0.6) or 0
  local left = seconds - reaching
  local cards = {}
  if left > 1.5 then
    cards = world:opponent_board()
    local rivals_newest = cards[#cards]
    for _, card in ipairs(world:hand()) do cards[#cards + 1] = card end
    if left > 4 and cards[1] and math.random() < 0.6 then
      world:read(rivals_newest or cards[1], 1.4)
      left = left - 1.4
    end
  end
  while left > 1.5 and #cards > 0 do
    local pause, look = math.random() * left / 3, 0.3 + math.random() * 0.7
    world:think(pause)
    if passed_over and world:card(passed_over) then
      world:pick_up(passed_over, look)
      passed_over = nil
    else
      world:hover(cards[math.random(#cards)], look)
    end
    left = left - pause - look
  end
  world:think(math.max(left, 0))
  if move.card then world:pick_up(move.card, reaching) end
end

return pace
