-- Four in a row, on 4 rows of 9 free cells. A move is a cell's number, from 0 to 35, row by row.

local lines = require("lines")
local looks = require("looks")

---@class FourState
---@field cells integer[] The seat whose piece is in each cell, or 0. Cell 0 is at index 1.
---@field turn integer
---@field last integer? The cell that was played last.
---@field before_last integer? The one before that.
---@field pieces integer How many are on the board.
---@field won_by integer[]? The cells of the line that won.

---Counts a seat's pieces in a line, and its rival's.
---@param state FourState
---@param line integer[]
---@param seat integer
---@return integer ours
---@return integer theirs
local function count(state, line, seat)
  local ours, theirs = 0, 0
  for _, cell in ipairs(line) do
    local owner = state.cells[cell + 1]
    if owner == seat then
      ours = ours + 1
    elseif owner ~= 0 then
      theirs = theirs + 1
    end
  end
  return ours, theirs
end

local MAKES = { [0] = "ones", "twos", "threes", "wins" }
local SPOILS = { "spoils_ones", "spoils_twos", "blocks" }

---Counts the lines that a piece in a free cell would build on, and those of the rival's that it would spoil.
---@param state FourState
---@param seat integer
---@param cell integer
---@return table<string, integer>
local function effects(state, seat, cell)
  local found = { ones = 0, twos = 0, threes = 0, wins = 0, spoils_ones = 0, spoils_twos = 0, blocks = 0 }
  for _, line in ipairs(lines.through[cell]) do
    local ours, theirs = count(state, line, seat)
    local effect = (theirs == 0 and MAKES[ours]) or (ours == 0 and SPOILS[theirs])
    if effect then found[effect] = found[effect] + 1 end
  end
  return found
end

---@param state FourState
---@return integer[]
local function free_cells(state)
  local free = {}
  for index, owner in ipairs(state.cells) do
    if owner == 0 then free[#free + 1] = index - 1 end
  end
  return free
end

---@type Rules
return {
  format = 1,
  title = "Four in a row",
  how_to_play = "Take turns to put a piece in any free cell. Four in a row wins: across, down or on a slant.",
  seats = 2,

  start = function()
    local cells = {}
    for index = 1, lines.COLUMNS * lines.ROWS do cells[index] = 0 end
    return { cells = cells, turn = 1, pieces = 0 }
  end,

  to_move = function(state) return state.turn end,

  moves = free_cells,

  apply = function(state, cell)
    state.cells[cell + 1] = state.turn
    state.pieces = state.pieces + 1
    state.before_last, state.last = state.last, cell
    for _, line in ipairs(lines.through[cell]) do
      if count(state, line, state.turn) == 4 then state.won_by = { table.unpack(line) } end
    end
    state.turn = 3 - state.turn
  end,

  outcome = function(state)
    if state.won_by then return { winner = 3 - state.turn } end
    if state.pieces == #state.cells then return { draw = true } end
  end,

  -- There is no luck, so without this every game between two players would be the same.
  opening = 4,

  -- `greedy` and minimax add these up, times their weights. Each is our lead in open lines that have so many pieces.
  features = function(state, seat)
    local leads = { 0, 0, 0, 0 }
    for _, line in ipairs(lines.all) do
      local ours, theirs = count(state, line, seat)
      if theirs == 0 and ours > 0 then leads[ours] = leads[ours] + 1 end
      if ours == 0 and theirs > 0 then leads[theirs] = leads[theirs] - 1 end
    end
    return { ones = leads[1], twos = leads[2], threes = leads[3] }
  end,
  weights = { ones = 1, twos = 3, threes = 9 },

  -- `learn` and `tells` go by these: what a move does to the lines, and where it lies.
  move_features = function(state, seat, cell) return looks(state, seat, cell, effects(state, seat, cell)) end,

  queries = {
    free_cells = { doc = "The cells that can be played.", returns = "integer[]", run = free_cells },
    effects = {
      doc = "Counts what a piece of ours in a free cell would do to the lines through it: "
        .. "`ones`, `twos`, `threes`, `wins`, `spoils_ones`, `spoils_twos` and `blocks`.",
      params = { cell = { type = "integer", min = 0, max = lines.COLUMNS * lines.ROWS - 1 } },
      returns = "table<string, integer>",
      run = effects,
    },
  },

  describe = function(_, cell) return "cell " .. cell end,
  narrate = function(_, cell) return "plays cell " .. cell end,

  draw = require("draw"),
}
