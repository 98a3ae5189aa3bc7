-- Draws the board. A cell is 1 across.

local lines = require("lines")

local MARGIN = 0.25

---@param cell integer
---@return Vector
local function centre(cell)
  return vec(cell % lines.COLUMNS + 0.5 + MARGIN, cell // lines.COLUMNS + 0.5 + MARGIN)
end

---@param state FourState
---@param picture Picture
return function(state, picture)
  local size = vec(lines.COLUMNS + 2 * MARGIN, lines.ROWS + 2 * MARGIN)
  picture:size(size.x, size.y)
  picture:prompt("click a free cell")
  picture:badges({ "", "" })

  picture:layer("board")
  picture:rectangle({ at = size / 2, size = size, rounding = 0.4, colour = "surface" })
  for cell = 0, #state.cells - 1 do
    picture:circle({ at = centre(cell), radius = 0.42, colour = "sunken", click = cell, tooltip = "Cell " .. cell })
    picture:text({ at = centre(cell), text = cell, size = 0.24, colour = "muted" })
  end

  picture:layer("pieces")
  for cell = 0, #state.cells - 1 do
    local owner = state.cells[cell + 1]
    if owner == 0 then
      picture:circle({ at = centre(cell), radius = 0.38, colour = state.turn, opacity = 0.4, preview = cell })
    else
      picture:circle({ at = centre(cell), radius = 0.4, colour = owner, outline = cell == state.last and "text" })
    end
  end
  if state.won_by then
    picture:line({ points = { centre(state.won_by[1]), centre(state.won_by[4]) }, width = 0.1, colour = "text" })
  end
end
