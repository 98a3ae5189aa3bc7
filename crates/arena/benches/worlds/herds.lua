-- Two herds of 100 wander, and shy away from their nearest rival. Each actor has a task at all times.

local SIDE, SPEED = 60, 3

return {
  format = 1,
  seats = 2,
  tick = 0.1,
  start = function()
    local animals = {}
    for id = 1, 200 do animals[id] = { at = vec(math.random() * SIDE, math.random() * SIDE), seat = 1 + id % 2 } end
    return { animals = animals, seconds = 0 }
  end,
  actors = function(state)
    local actors = {}
    for id, animal in ipairs(state.animals) do actors[id] = { id = id, seat = animal.seat } end
    return actors
  end,
  queries = {
    place = function(state, id) return state.animals[id].at end,
    gap = function(state, id)
      local own, nearest = state.animals[id], math.huge
      for _, other in ipairs(state.animals) do
        if other.seat ~= own.seat then
          nearest = math.min(nearest, (own.at.x - other.at.x) ^ 2 + (own.at.y - other.at.y) ^ 2)
        end
      end
      return math.sqrt(nearest)
    end,
  },
  tasks = {
    move_to = {
      params = { place = { type = "vector" } },
      start = function(state, id, place) state.animals[id].goal = place end,
      cancel = function(state, id) state.animals[id].goal = nil end,
    },
  },
  advance = function(state, dt, game)
    state.seconds = state.seconds + dt
    for id, animal in ipairs(state.animals) do
      if animal.goal and animal.at:distance(animal.goal) <= SPEED * dt then
        animal.at, animal.goal = animal.goal, nil
        game:complete(id)
      elseif animal.goal then
        animal.at = animal.at + (animal.goal - animal.at):normalised() * SPEED * dt
      end
    end
  end,
  outcome = function(state)
    if state.seconds >= 60 then return { draw = true } end
  end,
}
