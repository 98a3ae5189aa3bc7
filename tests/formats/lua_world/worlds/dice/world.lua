return {
  format = 1,
  seats = { min = 2, max = 3 },
  options = { limit = { type = "integer", default = 9 } },
  start = function(setup) return { totals = { 0 }, seats = setup.seats, limit = setup.options.limit } end,
  to_move = function(state) return #state.totals end,
  moves = function() return { "roll", "stop" } end,
  apply = function(state, move)
    local seat = #state.totals
    if move == "roll" then state.totals[seat] = state.totals[seat] + math.random(6) end
    if state.totals[seat] > state.limit then state.totals[seat] = -1 end
    if move == "stop" or state.totals[seat] < 0 then state.totals[seat + 1] = 0 end
  end,
  outcome = function(state)
    if #state.totals > state.seats then return { scores = { table.unpack(state.totals, 1, state.seats) } } end
  end,
  queries = { total = function(state, seat) return state.totals[seat] end },
}
