return {
  format = 1,
  seats = { "chaser", "runner" },
  tick = 0.1,
  start = function() return { at = { 0, 10 }, way = { 0, 0 }, seconds = 0 } end,
  actors = function() return { { id = 1, seat = 1, name = "Chaser" }, { id = 2, seat = 2 } } end,
  queries = { gap = function(state, id) return state.at[3 - id] - state.at[id] end },
  intents = { go = function(state, id, way) state.way[id] = way end },
  tasks = { rest = function(state, id) state.resting = id end },
  orders = { shove = function(state, seat, by) state.at[seat] = state.at[seat] + by end },
  advance = function(state, dt, game)
    state.seconds = state.seconds + dt
    for id = 1, 2 do state.at[id] = state.at[id] + state.way[id] * dt end
    if state.at[2] - state.at[1] < 5 then game:send(2, "near", state.at[1]) end
    if state.resting then game:complete(state.resting, "rested") end
    state.resting = nil
  end,
  outcome = function(state)
    if state.at[1] >= state.at[2] then return { winner = 1 } end
    if state.seconds >= 20 then return { winner = 2 } end
  end,
}
