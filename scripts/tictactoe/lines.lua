-- Tic-tac-toe. Cells count from 0, row by row.

local LINES = {
  { 0, 1, 2 }, { 3, 4, 5 }, { 6, 7, 8 }, { 0, 3, 6 }, { 1, 4, 7 }, { 2, 5, 8 }, { 0, 4, 8 }, { 2, 4, 6 },
}

action("tictactoe_complete", {
  doc = "In tic-tac-toe, marks the free cell of a line that holds two of one player's marks.",
  params = { whose = { type = "text", default = "ours", choices = { "ours", "theirs" } } },
  run = function(ctx, args)
    local cells = ctx.world:position().cells
    for _, line in ipairs(LINES) do
      local marks, free = 0, nil
      for _, cell in ipairs(line) do
        if cells[cell + 1] == args.whose then marks = marks + 1 end
        if cells[cell + 1] == "free" then free = cell end
      end
      if marks == 2 and free then return ctx.world:make(free) end
    end
    return false, "no line is one short"
  end,
})
