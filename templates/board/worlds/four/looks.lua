-- How a cell looks to a player. People go by where a cell lies, and by what is next to it, as well as by its lines.

local lines = require("lines")

local WAYS = { across = { 1, 0 }, down = { 0, 1 }, slant = { 1, 1 }, back_slant = { -1, 1 } }

---@param cell integer
---@param other integer?
---@return number
local function nearness(cell, other)
  if not other then return 0 end
  local across = cell % lines.COLUMNS - other % lines.COLUMNS
  local down = cell // lines.COLUMNS - other // lines.COLUMNS
  return 1 / math.sqrt(across ^ 2 + down ^ 2)
end

---Gives the seat whose piece is so many steps along a way from a cell, 0 if that is free, or nil off the board.
---@param state FourState
---@param cell integer
---@param way integer[]
---@param steps integer
---@return integer?
local function along(state, cell, way, steps)
  local column, row = cell % lines.COLUMNS + steps * way[1], cell // lines.COLUMNS + steps * way[2]
  if column < 0 or column >= lines.COLUMNS or row < 0 or row >= lines.ROWS then return nil end
  return state.cells[row * lines.COLUMNS + column + 1]
end

---Counts a seat's pieces that a piece in a cell would join along a way, and the free cells at the ends of that run.
---@param state FourState
---@param cell integer
---@param way integer[]
---@param seat integer
---@return integer joined
---@return integer open_ends
local function run(state, cell, way, seat)
  local joined, open_ends = 0, 0
  for direction = -1, 1, 2 do
    local steps = 1
    while along(state, cell, way, direction * steps) == seat do steps = steps + 1 end
    joined = joined + steps - 1
    if along(state, cell, way, direction * steps) == 0 then open_ends = open_ends + 1 end
  end
  return joined, open_ends
end

---Adds how a cell looks to what it does to the lines.
---@param state FourState
---@param seat integer
---@param cell integer
---@param found table<string, number>
---@return table<string, number>
return function(state, seat, cell, found)
  found.from_centre = math.abs(cell % lines.COLUMNS - (lines.COLUMNS - 1) / 2)
  found.on_edge = (cell < lines.COLUMNS or cell >= lines.COLUMNS * (lines.ROWS - 1)) and 1 or 0
  found.near_their_last = nearness(cell, state.last)
  found.near_our_last = nearness(cell, state.before_last)
  found.pieces = state.pieces
  for side, owner in pairs({ our = seat, their = 3 - seat }) do
    local neighbours, runs_of_three, open_threes, near = 0, 0, 0, 0
    for name, way in pairs(WAYS) do
      local joined, open_ends = run(state, cell, way, owner)
      neighbours = neighbours + math.min(joined, 1)
      if joined == 2 and open_ends > 0 then runs_of_three = runs_of_three + 1 end
      if joined == 2 and open_ends == 2 then open_threes = open_threes + 1 end
      if name == "across" or name == "down" then found[side .. "_run_" .. name] = joined end
    end
    for index, piece in ipairs(state.cells) do
      if piece == owner then near = near + nearness(cell, index - 1) ^ 2 end
    end
    found[side .. "_neighbours"], found[side .. "_nearness"] = neighbours, near
    found[side .. "_runs_of_three"], found[side .. "_open_threes"] = runs_of_three, open_threes
  end
  return found
end
