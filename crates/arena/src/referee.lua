-- Holds a move against a world's habits. With no move, it only lists them.

---@param world World
---@param module string The script that lists them.
---@param move Move?
---@return table[]
return function(world, module, move)
  local found = {}
  for place, habit in ipairs(require(module)) do
    if type(habit.name) ~= "string" or type(habit.broken) ~= "function" then
      local file = "scripts/" .. module:gsub("%.", "/") .. ".lua"
      error("habit " .. place .. " of " .. file .. " needs a `name`, and a function `broken`")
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
