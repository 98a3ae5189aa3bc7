-- A race to 20. Each turn, step 2 or roll a die, on which a 1 sends you back to the start.
-- The first five functions are a whole game. Write your own over them, and the match follows as you type.

local GOAL = 20

---@type Rules
return {
  format = 1,
  title = "The race",
  how_to_play = "Step 2, or roll a die. A roll of 1 sends you back to the start. The first to reach the goal wins.",
  seats = 2,

  -- The state is plain data: numbers, texts, booleans, and tables of those.
  start = function()
    return { places = { 0, 0 }, turn = 1 }
  end,

  to_move = function(state)
    return state.turn
  end,

  moves = function()
    return { "step", "roll" }
  end,

  apply = function(state, move)
    local seat = state.turn
    local gain = move == "roll" and math.random(6) or 2
    state.places[seat] = gain == 1 and 0 or state.places[seat] + gain
    state.turn = 3 - seat
  end,

  outcome = function(state)
    for seat, place in ipairs(state.places) do
      if place >= GOAL then return { winner = seat } end
    end
  end,

  -- The rest is optional. `greedy` plays for the score.
  score = function(state, seat)
    return state.places[seat]
  end,

  narrate = function(before, move, after)
    return ("plays %s, and is now on %d"):format(move, after.places[before.turn])
  end,

  -- Trees ask these: `world:place()`.
  queries = {
    place = function(state, seat) return state.places[seat] end,
    rival_place = function(state, seat) return state.places[3 - seat] end,
  },

  draw = function(state, picture)
    picture:size(GOAL + 3, 6)
    for seat, place in ipairs(state.places) do
      local y = 2 * seat
      for square = 0, GOAL do
        local colour = square == GOAL and "good" or "surface"
        picture:rectangle({ at = { square + 1.5, y }, size = { 0.9, 1.4 }, rounding = 0.15, colour = colour })
      end
      picture:circle({ at = { math.min(place, GOAL) + 1.5, y }, radius = 0.55, colour = seat, id = seat })
    end
  end,
}
