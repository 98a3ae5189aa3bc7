-- Connect four as a designer would first write it: a table for each column, and nothing done for speed.

local COLUMNS, ROWS = 7, 6
local WAYS = { { 1, 0 }, { 0, 1 }, { 1, 1 }, { 1, -1 } }

local function run_from(board, column, row, across, up, seat)
  local length = 0
  while board[column + across] and board[column + across][row + up] == seat do
    column, row, length = column + across, row + up, length + 1
  end
  return length
end

return {
  format = 1,
  seats = 2,
  start = function()
    local board = {}
    for column = 1, COLUMNS do board[column] = {} end
    return { board = board, turn = 1, pieces = 0 }
  end,
  to_move = function(state) return state.turn end,
  moves = function(state)
    local moves = {}
    for column = 1, COLUMNS do
      if #state.board[column] < ROWS then moves[#moves + 1] = column end
    end
    return moves
  end,
  apply = function(state, column)
    local board, seat = state.board, state.turn
    local row = #board[column] + 1
    board[column][row] = seat
    for _, way in ipairs(WAYS) do
      local ahead = run_from(board, column, row, way[1], way[2], seat)
      local behind = run_from(board, column, row, -way[1], -way[2], seat)
      if ahead + behind >= 3 then state.winner = seat end
    end
    state.turn, state.pieces = 3 - seat, state.pieces + 1
  end,
  outcome = function(state)
    if state.winner then return { winner = state.winner } end
    if state.pieces == COLUMNS * ROWS then return { draw = true } end
  end,
}
