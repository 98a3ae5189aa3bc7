-- Each seat has a secret digit, and wins by naming the other's.
return {
  format = 1,
  seats = 2,
  start = function() return { secrets = { math.random(9), math.random(9) }, turn = 1 } end,
  to_move = function(state) return state.turn end,
  moves = function() return { 1, 2, 3, 4, 5, 6, 7, 8, 9 } end,
  apply = function(state, digit)
    if digit == state.secrets[3 - state.turn] then state.winner = state.turn end
    state.turn = 3 - state.turn
  end,
  outcome = function(state) return state.winner and { winner = state.winner } end,
  observe = function(state, seat) return { own = state.secrets[seat], turn = state.turn, winner = state.winner } end,
  sample = function(view, seat)
    local secrets = { [seat] = view.own, [3 - seat] = math.random(9) }
    return { secrets = secrets, turn = view.turn, winner = view.winner }
  end,
  queries = { secrets = function(view) return view.secrets end },
}
