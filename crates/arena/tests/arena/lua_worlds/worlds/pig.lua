return {
  format = 1,
  seats = 2,
  start = function() return { scores = { 0, 0 }, stake = 0, turn = 1 } end,
  to_move = function(state) return state.turn end,
  moves = function(state) return state.stake > 0 and { "roll", "hold" } or { "roll" } end,
  apply = function(state, move)
    local seat = state.turn
    state.die = move == "roll" and math.random(6) or nil
    state.stake = state.die == 1 and 0 or state.stake + (state.die or 0)
    if move == "hold" or state.die == 1 or state.scores[seat] + state.stake >= 100 then
      state.scores[seat], state.stake, state.turn = state.scores[seat] + state.stake, 0, 3 - seat
    end
  end,
  outcome = function(state)
    for seat, score in ipairs(state.scores) do
      if score >= 100 then return { winner = seat } end
    end
  end,
  score = function(state, seat) return state.scores[seat] end,
  narrate = function(_, move, after) return after.die and move .. " " .. after.die or move end,
}
