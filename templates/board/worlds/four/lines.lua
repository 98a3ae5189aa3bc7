-- Every run of four cells on the board. It is worked out once, as the file loads, and never changes.

local lines = { COLUMNS = 9, ROWS = 4 }

---@type integer[][]
lines.all = {}

---The lines that each cell is in.
---@type table<integer, integer[][]>
lines.through = {}

for cell = 0, lines.COLUMNS * lines.ROWS - 1 do lines.through[cell] = {} end

for cell = 0, lines.COLUMNS * lines.ROWS - 1 do
  local column, row = cell % lines.COLUMNS, cell // lines.COLUMNS
  for _, way in ipairs({ { 1, 0 }, { 0, 1 }, { 1, 1 }, { -1, 1 } }) do
    local last_column, last_row = column + 3 * way[1], row + 3 * way[2]
    if last_column >= 0 and last_column < lines.COLUMNS and last_row < lines.ROWS then
      local line = {}
      for step = 0, 3 do
        local member = cell + step * (way[1] + way[2] * lines.COLUMNS)
        table.insert(line, member)
        table.insert(lines.through[member], line)
      end
      table.insert(lines.all, line)
    end
  end
end

return lines
