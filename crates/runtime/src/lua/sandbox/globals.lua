-- The globals that each file sees. Those that a file adds are its own, and the libraries are shared.

---@type table<string, function>, table<string, any>
local native, sandbox = ...
local globals, libraries = sandbox.globals, sandbox.libraries
local error, next, rawequal, rawget, rawset, setmetatable, type =
  error, next, rawequal, rawget, rawset, setmetatable, type

libraries.math = { random = native.random }
for name, member in next, math do
  if name ~= "random" and name ~= "randomseed" then libraries.math[name] = member end
end

---A script may add to a library while it loads, as with `function math.clamp(…)`, and may change nothing else in it.
---@param library string
---@param members table<string, any>
---@return table
local function extensible(library, members)
  setmetatable(members, {
    __index = function(_, name)
      if type(name) == "string" then return native.addition(library, name) end
    end,
  })
  return sandbox.view_of(members, members, function(_, name, value)
    local standard = rawget(members, name)
    if standard ~= nil and rawequal(standard, value) then return end
    if standard ~= nil or type(name) ~= "string" or not native.loading() then
      error("`" .. library .. "` is read-only, since all scripts share it; a script can only add to it as it loads", 2)
    end
    native.add_to_library(library, name, value)
  end)
end

for library, members in next, libraries do
  libraries[library] = extensible(library, members)
  globals[library] = libraries[library]
end

globals._VERSION, globals.assert, globals.error, globals.ipairs = _VERSION, assert, error, ipairs
globals.select, globals.type = select, type
globals.action, globals.condition = native.action, native.condition
globals.list, globals.score = native.list, native.score

---The globals of one file. While it loads it may add its own, and probe for those of other Luas, which read as nil.
---After that, to name any other is a mistake.
---@param given table<string, any> What it has beyond the standard ones.
---@return table
function sandbox.make_environment(given)
  for name, value in next, globals do given[name] = value end
  local environment, own = {}, {}

  ---@param name any
  ---@param created boolean
  local function complain(name, created)
    local known = native.sorted_keys(given)
    for _, declared in ipairs(native.sorted_keys(own)) do known[#known + 1] = globals.tostring(declared) end
    error(native.unknown_global(globals.tostring(name), known, created), 3)
  end

  setmetatable(given, {
    __index = function(_, name)
      if own[name] then return nil end
      if not native.loading() then complain(name, false) end
      return name == "_G" and environment or nil
    end,
  })
  return setmetatable(environment, {
    __index = given,
    __newindex = function(_, name, value)
      if not (own[name] or native.loading()) then complain(name, true) end
      own[name] = true
      rawset(environment, name, value)
    end,
    __metatable = false,
  })
end
