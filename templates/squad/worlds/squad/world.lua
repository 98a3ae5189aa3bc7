-- Two squads fight over a flag, in real time. Each soldier runs its side's tree, and a side's soldiers are one group.

local battle = require("battle")
local map = require("map")

local SECONDS_TO_HOLD = 15
local TIME_LIMIT = 90
local NAMES = { "Alpha", "Bravo", "Charlie", "Delta", "Echo", "Foxtrot", "Golf", "Hotel", "India", "Juliett" }

---@param state SquadState
---@param seat integer
---@param id integer
---@return boolean
local function is_seen_by(state, seat, id)
  for _, soldier in ipairs(battle.living(state)) do
    for _, seen in ipairs(soldier.sees) do
      if soldier.seat == seat and seen == id then return true end
    end
  end
  return false
end

---@param state SquadState
---@param id integer
---@param place Vector
---@return boolean
local function is_taken(state, id, place)
  for _, other in ipairs(battle.living(state)) do
    local goal = other.way and other.way[#other.way] or other.at
    if other.id ~= id and other.seat == state.soldiers[id].seat and goal:distance(place) < 0.5 then return true end
  end
  return false
end

---@type Rules
return {
  format = 1,
  title = "Squads",
  how_to_play = {
    "Hold the flag alone for " .. SECONDS_TO_HOLD .. " seconds in all, or defeat the other squad. "
      .. "Walls block sight, and a soldier in cover is hit less than half as often.",
    "If you lead a side, click the ground to send your squad there. It fights by itself once it has arrived.",
  },
  seats = 2,
  tick = 0.1,
  options = { size = { type = "integer", default = 3, min = 1, max = 5, doc = "How many soldiers each side has." } },

  start = function(setup)
    local soldiers = {}
    for seat = 1, 2 do
      for rank = 1, setup.options.size do
        local at = vec(1.5, 5.5 + 2 * rank - setup.options.size)
        local id = #soldiers + 1
        at = seat == 1 and at or map.SIZE - at
        soldiers[id] = { id = id, seat = seat, at = at, health = battle.HEALTH, reloading = 0, sees = {} }
      end
    end
    return {
      soldiers = soldiers, held = { 0, 0 }, seconds = 0, shots = {},
      is_led = setup.people, rally = { false, false }, has_news = { false, false },
    }
  end,

  actors = function(state)
    local actors = {}
    for _, soldier in ipairs(battle.living(state)) do
      local id, seat = soldier.id, soldier.seat
      -- A person brings no tree, so their soldiers are given one.
      local tree = state.is_led[seat] and "squad/parts/follow"
      table.insert(actors, { id = id, seat = seat, name = NAMES[id], group = seat, tree = tree })
    end
    return actors
  end,

  advance = battle.advance,

  outcome = function(state)
    local is_alive = { false, false }
    for _, soldier in ipairs(battle.living(state)) do is_alive[soldier.seat] = true end
    if is_alive[1] ~= is_alive[2] then return { winner = is_alive[1] and 1 or 2 } end
    local is_held = math.max(state.held[1], state.held[2]) >= SECONDS_TO_HOLD
    if is_held or not is_alive[1] or state.seconds >= TIME_LIMIT then return { scores = state.held } end
  end,

  score = function(state, seat) return math.floor(state.held[seat]) end,

  queries = {
    place = { doc = "Where we are.", returns = "Vector", run = function(state, id) return state.soldiers[id].at end },
    health = {
      doc = "Our health, from 100 down.",
      returns = "number",
      run = function(state, id) return state.soldiers[id].health end,
    },
    flag = { doc = "Where the flag is.", returns = "Vector", run = function() return map.FLAG end },
    is_in_cover = {
      doc = "Whether we stand in cover.",
      returns = "boolean",
      run = function(state, id) return map.is_cover(state.soldiers[id].at) end,
    },
    enemies = {
      doc = "The enemies that we can see.",
      returns = "{ id: integer, at: Vector, health: number, is_in_cover: boolean }[]",
      run = function(state, id)
        local enemies = {}
        for place, seen in ipairs(state.soldiers[id].sees) do
          local enemy = state.soldiers[seen]
          enemies[place] = { id = seen, at = enemy.at, health = enemy.health, is_in_cover = map.is_cover(enemy.at) }
        end
        return enemies
      end,
    },
    free_cover = {
      doc = "The cover near us that no friend is in, or on the way to.",
      params = { within = { type = "number" } },
      returns = "Vector[]",
      run = function(state, id, within)
        local free = {}
        for _, place in ipairs(map.cover) do
          if state.soldiers[id].at:distance(place) <= within and not is_taken(state, id, place) then
            table.insert(free, place)
          end
        end
        return free
      end,
    },
  },

  -- A task is an action that needs no script. `battle.advance` ends it.
  tasks = {
    move_to = {
      doc = "Walks to a place, round any walls.",
      params = { place = { type = "vector", size = 2 } },
      start = function(state, id, place)
        local way, reason = map.way(state.soldiers[id].at, place)
        if not way then return false, reason end
        state.soldiers[id].way = way
        return ("heads for %d, %d"):format(math.floor(place.x), math.floor(place.y))
      end,
      cancel = function(state, id) state.soldiers[id].way = nil end,
    },
    shoot = {
      doc = "Fires one shot as soon as it has reloaded. It fails if the target goes out of sight first.",
      params = { target = { type = "entity" } },
      start = function(state, id, target)
        if not state.soldiers[target] then return false, "there is no such soldier" end
        state.soldiers[id].target = target
        return "aims at " .. NAMES[target]
      end,
      cancel = function(state, id) state.soldiers[id].target = nil end,
    },
  },

  events = {
    spotted = { doc = "An enemy has come into sight, at this place.", type = "vector" },
    ordered = { doc = "Our leader has sent us to this place.", type = "vector" },
  },

  -- A click on the ground gives the order "rally X Y".
  orders = {
    rally = {
      params = { x = { type = "integer" }, y = { type = "integer" } },
      run = function(state, seat, x, y)
        local place = vec(x + 0.5, y + 0.5)
        if not map.way(map.FLAG, place) then return false, "nobody can stand there" end
        state.rally[seat], state.has_news[seat] = place, true
        return ("sends the squad to %d, %d"):format(x, y)
      end,
    },
  },

  -- A leader's picture shows only the enemies that their squad can see.
  observe = function(state, seat)
    local known = {}
    for _, soldier in ipairs(state.soldiers) do
      if soldier.seat == seat or is_seen_by(state, seat, soldier.id) then table.insert(known, soldier) end
    end
    state.soldiers, state.rally[3 - seat] = known, false
    return state
  end,
  reveal = function(state) return state end,

  draw = require("draw"),
}
