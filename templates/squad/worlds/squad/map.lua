-- The field, and what can be seen on it. A tile is 1 across. `#` is a wall, and `+` is cover.

local map = {
  rows = {
    "........................",
    "........#.....+.........",
    "....+...#.........##....",
    "........#..+......#.....",
    "..............##........",
    ".....##..+..........+...",
    "......#.................",
    ".................#......",
    "...+..........+..##.....",
    "........##..............",
    ".....#......+..#........",
    "....##.........#...+....",
    ".........+.....#........",
    "........................",
  },
  SIZE = vec(24, 14),
  FLAG = vec(12, 7),
  FLAG_RADIUS = 2,
  SIGHT = 8,
}

---The character of each tile, by row and then by column, both from 0.
---@type table<integer, table<integer, string>>
local tiles = {}

---The centre of each tile of cover.
---@type Vector[]
map.cover = {}

for y = 0, #map.rows - 1 do
  tiles[y] = {}
  for x = 0, #map.rows[y + 1] - 1 do
    tiles[y][x] = map.rows[y + 1]:sub(x + 1, x + 1)
    if tiles[y][x] == "+" then table.insert(map.cover, vec(x + 0.5, y + 0.5)) end
  end
end

---@param x number
---@param y number
---@return string?
local function tile_at(x, y)
  local row = tiles[math.floor(y)]
  return row and row[math.floor(x)]
end

---@param place Vector
---@return boolean
function map.is_cover(place) return tile_at(place.x, place.y) == "+" end

---Whether one place is near enough to be seen from another, with no wall between.
---@param from Vector
---@param to Vector
---@return boolean
function map.is_in_sight(from, to)
  local distance = from:distance(to)
  if distance > map.SIGHT then return false end
  local steps = math.ceil(3 * distance)
  for step = 1, steps - 1 do
    local share = step / steps
    if tile_at(from.x + (to.x - from.x) * share, from.y + (to.y - from.y) * share) == "#" then return false end
  end
  return true
end

local GRID = { rows = map.rows }

---Gives the points to walk through, or nil and the reason that there is no way.
---@param from Vector
---@param to Point
---@return Vector[]?
---@return number|string
function map.way(from, to) return paths.on_grid(GRID, from, to) end

return map
