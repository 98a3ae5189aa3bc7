-- Views: empty tables that stand for data which a script may read and not change.
--
-- A view must pass for a plain table, so that the usual ways to copy, print and serialise one work on it. So every
-- function that would see through it is replaced here by one that looks at the data.

---@type table<string, function>, table<string, any>
local native, sandbox = ...
local framed, metatable_of = native.framed, native.metatable_of
local getmetatable, rawget, rawlen, rawset, setmetatable, type =
  getmetatable, rawget, rawlen, rawset, setmetatable, type

---Marks the metatable of a view. No script can get hold of it.
local function seal() end

local function refuse_change()
  error("this table is read-only; to change a stored list or map, assign a new one in its place", 2)
end

---@param value any
---@return any # What a view stands for, or any other value as it is.
local function data_of(value)
  if getmetatable(value) ~= seal then return value end
  local data = metatable_of(value)[2]
  if type(data) == "function" then return data(value) end
  return data
end

---@param view table
---@return integer
local function length(view) return #data_of(view) end

---`tables.rs` knows a view by the first two items of its metatable, and makes read-only ones itself.
---@param data table|function What it stands for, or a function that takes a snapshot of that from the view.
---@param index table|function Answers reads.
---@param newindex function Takes writes.
---@return table
local function view_of(data, index, newindex)
  local metatable = { seal, data, __index = index, __newindex = newindex, __len = length, __metatable = seal }
  return setmetatable({}, metatable) --[[@as table]]
end

---@param data table
---@return table
function sandbox.read_only(data) return view_of(data, data, refuse_change) end

sandbox.framed, sandbox.seal, sandbox.refuse_change = framed, seal, refuse_change
sandbox.view_of, sandbox.data_of, sandbox.view_length = view_of, data_of, length

local globals = sandbox.globals

---The metatables that all scripts share, and that none may see.
local hidden = { [seal] = true }

---@param meta table
function sandbox.hide_metatable(meta) hidden[meta] = true end

---@param value any
---@return any
function globals.getmetatable(value)
  local meta = getmetatable(value)
  if hidden[meta] then return nil end
  return meta
end

globals.rawget = framed(function(t, key) return rawget(data_of(t), key) end)
globals.rawlen = framed(function(t) return rawlen(data_of(t)) end)

globals.rawset = framed(function(t, key, value)
  if getmetatable(t) == seal then refuse_change() end
  return rawset(t, key, value)
end)

globals.setmetatable = framed(function(t, meta)
  if type(meta) == "table" then
    -- These run where the budget cannot stop them.
    if rawget(meta, "__gc") ~= nil then error("`__gc` is not available in scripts", 0) end
    if rawget(meta, "__close") ~= nil then error("`__close` is not available in scripts", 0) end
  end
  return setmetatable(t, meta)
end)

---Looks a metamethod up as Lua does: raw, and whatever `__metatable` says.
---@param value any
---@param name string
---@return any
function sandbox.metafield(value, name)
  local meta = metatable_of(value)
  return meta and rawget(meta, name)
end
