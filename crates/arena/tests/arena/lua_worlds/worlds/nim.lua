return {
  format = 1,
  seats = 2,
  start = function() return { heap = 10, turn = 1 } end,
  to_move = function(state) return state.turn end,
  moves = function(state)
    local moves = {}
    for matches = 1, math.min(state.heap, 3) do moves[matches] = matches end
    return moves
  end,
  apply = function(state, matches)
    state.heap, state.turn = state.heap - matches, 3 - state.turn
  end,
  outcome = function(state)
    if state.heap == 0 then return { winner = state.turn } end
  end,
}
