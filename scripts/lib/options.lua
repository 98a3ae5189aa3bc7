-- An NPC's options: moves, each with what it thinks that move is worth.

local options = {}

---@class Option
---@field name string
---@field move Move
---@field value number In points of attack and health.
---@field serves? table<string, boolean> The decisions that it is one of, once it has been considered.

-- About how many points it takes to go from a sure loss to a sure win, at the slope of an even game.
local POINTS_A_WIN = 70

---Every legal move, rated by a function.
---@param world World
---@param rate fun(move: Move): number
---@return Option[]
function options.rated(world, rate)
  local rated = {}
  for place, move in ipairs(world:moves()) do
    rated[place] = { name = move.name, move = move, value = rate(move) }
  end
  return rated
end

---Every legal move, rated by playing the next two turns out. The best comes first, and is worth 0.
---@param world World
---@param playouts integer The most.
---@param weights? table<string, number>
---@return Option[]
function options.searched(world, playouts, weights)
  local size = math.min(playouts, #world:moves() * playouts // 10)
  local found = assert(world:search("vegas:" .. size .. ",halving", weights))
  local rated = {}
  for place, candidate in ipairs(found.candidates) do
    local value = (candidate.value - found.value) * POINTS_A_WIN
    rated[place] = { name = candidate.move.name, move = candidate.move, value = value }
  end
  return rated
end

return options
