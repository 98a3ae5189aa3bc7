-- Holds a move against the project's habits. With no move, it only lists them.

---@param world World
---@param move Move?
---@return table[]
return function(world, move)
  local found = {}
  for place, habit in ipairs(require("lib.habits")) do
    if type(habit.name) ~= "string" or type(habit.broken) ~= "function" then
      error("habit " .. place .. " of scripts/lib/habits.lua needs a `name`, and a function `broken`")
    end
    if move then
      local why = habit.broken(world, move)
      found[place] = { why = why and tostring(why) or nil }
    else
      found[place] = { name = habit.name, doc = habit.doc, absurd = habit.absurd }
    end
  end
  return found
end
