-- The standard library as scripts see it: deterministic, metered, and with no way out.
--
-- What is written here in Lua is counted by the instruction hook like any script. What stays in C
-- and can do much work in one call is charged for first.

---@type table<string, function>
local native = ...
local framed, charge = native.framed, native.charge
local raw_next, raw_tostring, raw_setmetatable, raw_getmetatable = next, tostring, setmetatable, getmetatable
local error, pcall, rawget, rawset, select, tonumber, type = error, pcall, rawget, rawset, select, tonumber, type

-- Read-only tables ---------------------------------------------------------------------------------

---From each proxy to its data, or to a function that takes a snapshot of its data.
---@type table<table, table|function>
local views = raw_setmetatable({}, { __mode = "k" })

---@param t table
---@return table
local function data_of(t)
  local data = views[t] or t
  if type(data) == "function" then return data() end
  return data
end

---@param view table
---@return integer
local function view_length(view) return #data_of(view) end

local function refuse_change()
  error("this table is read-only; to change a stored list or map, assign a new one in its place", 2)
end

---@param data table
---@return table
local function read_only(data)
  local view = raw_setmetatable({}, {
    __index = data, __newindex = refuse_change, __len = view_length, __metatable = false,
  })
  views[view] = data
  return view
end

-- Order ----------------------------------------------------------------------------------------------
-- Lua's own order of keys, and its sort, differ from one process to the next.

local RANK = { number = 1, string = 2, boolean = 3 }
local quicksort = table.sort

---@param key any
---@return integer
local function rank_of(key)
  return RANK[type(key)] or error("a table with a " .. type(key) .. " for a key has no fixed order; use ids as keys", 0)
end

---Numbers, then texts, then false and true.
---@param a any
---@param b any
---@return boolean
local function precedes(a, b)
  local rank, other = rank_of(a), rank_of(b)
  if rank ~= other then return rank < other end
  if rank == RANK.boolean then return b and not a end
  return a < b
end

---A merge sort: stable, so that ties keep their order.
---@param items any[]
---@param before? fun(a: any, b: any): boolean
local function sort(items, before)
  if type(items) ~= "table" then error("`table.sort` needs a table, not " .. type(items), 0) end
  local count, from, to, width = #items, items, {}, 1
  while width < count do
    for low = 1, count, 2 * width do
      local middle, high = low + width, low + 2 * width
      if middle > count then middle = count + 1 end
      if high > count then high = count + 1 end
      local left, right = low, middle
      for place = low, high - 1 do
        local take_right = left >= middle
        if not take_right and right < high then
          if before then take_right = before(from[right], from[left]) else take_right = from[right] < from[left] end
        end
        if take_right then
          to[place], right = from[right], right + 1
        else
          to[place], left = from[left], left + 1
        end
      end
    end
    from, to, width = to, from, 2 * width
  end
  if from ~= items then
    for place = 1, count do items[place] = from[place] end
  end
end

---@param t table
---@return any[] keys
local function sorted_keys(t)
  local keys, count, kind, mixed = {}, 0, nil, false
  native.charge_slots(t)
  for key in raw_next, t do
    count = count + 1
    keys[count] = key
    kind = kind or type(key)
    mixed = mixed or type(key) ~= kind
  end
  if not mixed and (kind == "string" or kind == "number") then
    quicksort(keys) -- No two keys tie, so this has only one result.
  else
    sort(keys, precedes)
  end
  return keys
end

---@param t table
---@return function
local function ordered_pairs(t)
  if type(t) ~= "table" then error("`pairs` needs a table, not " .. type(t), 2) end
  local meta = raw_getmetatable(t)
  if meta and meta.__pairs then return meta.__pairs(t) end
  local data = data_of(t)
  local keys, place = sorted_keys(data), 0
  return function()
    while true do
      place = place + 1
      local key = keys[place]
      if key == nil then return nil end
      local value = rawget(data, key)
      if value ~= nil then return key, value end
    end
  end
end

---The keys of each table that `next` is walking, and the place of each key among them.
---@type table<table, { keys: any[], places: table<any, integer> }>
local walks = raw_setmetatable({}, { __mode = "k" })

---@param t table
---@param after any
---@return any key
---@return any value
local function ordered_next(t, after)
  if type(t) ~= "table" then error("`next` needs a table, not " .. type(t), 2) end
  local data, walk = data_of(t), walks[t]
  if after == nil or not (walk and walk.places[after]) then
    walk = { keys = sorted_keys(data), places = {} }
    for place, key in ipairs(walk.keys) do walk.places[key] = place end
    walks[t] = walk
  end
  local place = after == nil and 0 or walk.places[after] or error("`next` was given a key that is not there", 2)
  for later = place + 1, #walk.keys do
    local key = walk.keys[later]
    if rawget(data, key) ~= nil then return key, rawget(data, key) end
  end
  return nil
end

-- Text -----------------------------------------------------------------------------------------------

---@param value any
---@return boolean # Whether Lua would write it as an address, which differs between runs.
local function has_address(value)
  if value == nil or RANK[type(value)] then return false end
  local meta = raw_getmetatable(value)
  return not (type(meta) == "table" and rawget(meta, "__tostring"))
end

---@param value any
---@return string
local function safe_tostring(value)
  return has_address(value) and type(value) or raw_tostring(value)
end

---@param ... any
local function print(...)
  local parts = table.pack(...)
  for place = 1, parts.n do
    local part = parts[place]
    parts[place] = has_address(part) and native.show(part) or raw_tostring(part)
  end
  native.print(table.concat(parts, " "))
end

---@param value any
---@return integer
local function size(value) return type(value) == "string" and #value or 1 end

---@param from any
---@param to any
---@return number # As a float, which cannot wrap round.
local function distance(from, to) return (tonumber(to) or 0) + 0.0 - (tonumber(from) or 0) end

---Wraps a function that may read the whole of its first argument.
---@param scan function
---@return function
local function scanning(scan)
  return framed(function(text, ...)
    if size(text) > 64 then charge(#text / 8) end
    return scan(text, ...)
  end)
end

local byte, find, format, gmatch, gsub, match, rep =
  string.byte, string.find, string.format, string.gmatch, string.gsub, string.match, string.rep
local charge_pattern = native.charge_pattern

local safe_string = {
  char = string.char, len = string.len, lower = string.lower, reverse = string.reverse,
  sub = string.sub, upper = string.upper,
  byte = framed(function(text, from, to)
    if to then charge(size(text) / 8) end
    return byte(text, from, to)
  end),
  find = framed(function(text, pattern, start, plain)
    charge_pattern(plain and "plain" or "find", text, pattern, start)
    return find(text, pattern, start, plain)
  end),
  match = framed(function(text, pattern, start)
    charge_pattern("match", text, pattern, start)
    return match(text, pattern, start)
  end),
  gmatch = framed(function(text, pattern, start)
    charge_pattern("gmatch", text, pattern, start)
    return gmatch(text, pattern, start)
  end),
  gsub = framed(function(text, pattern, replacement, most)
    charge_pattern("gsub", text, pattern)
    if size(replacement) > 64 then charge(size(text) * #replacement / 256) end
    return gsub(text, pattern, replacement, most)
  end),
  rep = framed(function(text, times, separator)
    charge(distance(0, times) * (0.25 + (size(text) + size(separator)) / 64))
    return rep(text, times, separator)
  end),
  format = framed(function(template, ...)
    if type(template) == "string" and find(template, "p", 1, true) then
      for conversion in gmatch(template, "%%[-+ #%d.]*(.?)") do
        if conversion == "p" then error("`%p` is not available: addresses differ between runs", 0) end
      end
    end
    local values = table.pack(...)
    for place = 1, values.n do
      if has_address(values[place]) then values[place] = type(values[place]) end
    end
    return format(template, table.unpack(values, 1, values.n))
  end),
}

local string_meta = raw_getmetatable("")
string_meta.__index, string_meta.__metatable = safe_string, false

-- Tables ---------------------------------------------------------------------------------------------

local concat, insert, move, remove, unpack = table.concat, table.insert, table.move, table.remove, table.unpack

---Charges for walking a table from one place to another, or to its end.
---@param t any
---@param from any
---@param to any
local function charge_walk(t, from, to)
  local steps = distance(from, to or (type(t) == "table" and #t))
  if steps > 16 then charge(steps) end
end

local safe_table = {
  pack = table.pack,
  sort = framed(sort),
  concat = framed(function(t, separator, from, to)
    charge_walk(t, from, to)
    return concat(t, separator, from, to)
  end),
  insert = framed(function(t, ...)
    charge_walk(t, select("#", ...) > 1 and (...) or math.maxinteger)
    return insert(t, ...)
  end),
  move = framed(function(t, from, to, place, target)
    charge_walk(t, from, to)
    return move(t, from, to, place, target)
  end),
  remove = framed(function(t, place)
    if place then charge_walk(t, place) end
    return remove(t, place)
  end),
  unpack = framed(function(t, from, to)
    charge_walk(t, from, to)
    return unpack(t, from, to)
  end),
}

---@param t table
---@param meta? table
---@return table
local function safe_setmetatable(t, meta)
  if type(meta) == "table" then
    -- The first two run where the budget cannot stop them; the third shows when garbage is collected.
    for _, name in ipairs({ "__gc", "__close", "__mode" }) do
      if rawget(meta, name) ~= nil then error("`" .. name .. "` is not available in scripts", 0) end
    end
  end
  return raw_setmetatable(t, meta)
end

-- Errors and coroutines ------------------------------------------------------------------------------
-- Once the budget is spent the hook raises an error on every instruction, so catching it gains nothing.

---Makes the runtime's own errors look like any other.
---@param ok boolean
---@param ... any
---@return boolean ok
---@return any ...
local function with_plain_error(ok, ...)
  if not ok and type((...)) == "userdata" then return false, native.describe((...)) end
  return ok, ...
end

---@param ... any
---@return boolean ok
---@return any ...
local function safe_pcall(...) return with_plain_error(pcall(...)) end

---Lua runs a handler where the error arose, which can be where the budget cannot stop it.
---@param run function
---@param handler function
---@param ... any
---@return boolean ok
---@return any ...
local function safe_xpcall(run, handler, ...)
  local function handled(ok, ...)
    if ok then return true, ... end
    return false, (select(2, safe_pcall(handler, (...))))
  end
  return handled(safe_pcall(run, ...))
end

---The coroutines that scripts made, as opposed to those of actions.
---@type table<thread, true>
local own_coroutines = raw_setmetatable({}, { __mode = "k" })
local running, yield = coroutine.running, coroutine.yield

---@param body function
---@return thread
local function create(body)
  local thread = coroutine.create(body)
  own_coroutines[thread] = true
  return thread
end

---@param thread thread
---@param ... any
---@return boolean ok
---@return any ...
local function resume(thread, ...) return with_plain_error(coroutine.resume(thread, ...)) end

---@param ok boolean
---@param ... any
---@return any ...
local function raise(ok, ...)
  if not ok then error((...), 0) end
  return ...
end

local safe_coroutine = {
  create = create, resume = resume, status = coroutine.status, yield = yield,
  wrap = function(body)
    local thread = create(body)
    return function(...) return raise(resume(thread, ...)) end
  end,
}

local function yield_tick()
  if own_coroutines[running()] then error("an action cannot wait or yield from inside a coroutine of its own", 0) end
  yield()
end

-- Globals --------------------------------------------------------------------------------------------

local safe_math = { random = native.random }
for name, member in raw_next, math do
  if name ~= "random" and name ~= "randomseed" then safe_math[name] = member end
end

local GLOBALS = {
  _VERSION = _VERSION, assert = assert, error = error, getmetatable = raw_getmetatable, ipairs = ipairs,
  next = ordered_next, pairs = ordered_pairs, pcall = safe_pcall, print = print, rawequal = rawequal,
  rawget = rawget, rawlen = rawlen, select = select, setmetatable = framed(safe_setmetatable),
  tonumber = scanning(tonumber), tostring = safe_tostring, type = type, xpcall = safe_xpcall,
  rawset = framed(function(t, key, value)
    if views[t] then refuse_change() end
    return rawset(t, key, value)
  end),
  coroutine = read_only(safe_coroutine), math = read_only(safe_math),
  string = read_only(safe_string), table = read_only(safe_table),
  utf8 = read_only({
    char = utf8.char, charpattern = utf8.charpattern, codes = utf8.codes,
    codepoint = scanning(utf8.codepoint), len = scanning(utf8.len), offset = scanning(utf8.offset),
  }),
  action = native.action, condition = native.condition, list = native.list, score = native.score,
}

---The globals of one file. It may add its own while it loads, and no others exist.
---@param given table<string, any> What it has beyond the standard ones.
---@return table
local function make_environment(given)
  for name, value in raw_next, GLOBALS do given[name] = value end
  local own = {}

  ---@param name any
  ---@param created boolean
  local function complain(name, created)
    local known = sorted_keys(given)
    for _, declared in ipairs(sorted_keys(own)) do known[#known + 1] = safe_tostring(declared) end
    error(native.unknown_global(safe_tostring(name), known, created), 3)
  end

  raw_setmetatable(given, {
    __index = function(_, name)
      if not own[name] then complain(name, false) end
    end,
  })
  return raw_setmetatable({}, {
    __index = given,
    __newindex = function(environment, name, value)
      if not (own[name] or native.loading()) then complain(name, true) end
      own[name] = true
      rawset(environment, name, value)
    end,
    __metatable = false,
  })
end

---The message handler of every action.
---@param problem any
---@return any
local function note_traceback(problem)
  native.note_traceback()
  return problem
end

return {
  note_traceback = note_traceback, xpcall = xpcall,
  framed = framed, make_environment = make_environment, read_only = read_only, refuse_change = refuse_change,
  views = views, yield_tick = yield_tick,
}
