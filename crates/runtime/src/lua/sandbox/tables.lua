-- `pairs`, `next` and the table library: in a repeatable order, and charged for the work that they do in C.

---@type table<string, function>, table<string, any>
local native, sandbox = ...
local birth_number, charge, framed = native.birth_number, native.charge, native.framed
local first_key, sorted_keys = native.first_key, native.sorted_keys
local data_of, metafield, globals = sandbox.data_of, sandbox.metafield, sandbox.globals
local error, rawequal, rawget, select, tonumber, type = error, rawequal, rawget, select, tonumber, type

---@param t table
---@return function iterator
---@return any subject
---@return any start
function globals.pairs(t)
  if type(t) ~= "table" then error("`pairs` needs a table, not " .. type(t), 2) end
  local custom = metafield(t, "__pairs")
  if custom then
    local iterator, subject, start = custom(t)
    return iterator, subject, start
  end
  local data = data_of(t)
  local keys, place = sorted_keys(data), 0
  local function step()
    while true do
      place = place + 1
      local key = keys[place]
      if key == nil then return nil end
      local value = rawget(data, key)
      if value ~= nil then return key, value end
    end
  end
  return step, t, nil
end

---The walks that `next` is in the middle of, by the number of their table: the keys, and the place of the last one
---given. They only save sorting again at each step, so when too many have been begun they are all forgotten.
---@type table<integer, { keys: any[], place: integer }>, integer
local walks, walks_begun = {}, 0
local MOST_WALKS = 256

---@param t table
---@param after any
---@return any key
---@return any value
function globals.next(t, after)
  if type(t) ~= "table" then error("`next` needs a table, not " .. type(t), 2) end
  local data, number = data_of(t), birth_number(t)
  local walk = walks[number]
  if after == nil then
    -- A new walk must see the keys that have been added since the last.
    if walk then walks[number] = nil end
    local key = first_key(data)
    if key == nil then return nil end
    return key, rawget(data, key)
  end
  if not (walk and rawequal(walk.keys[walk.place], after)) then
    if walks_begun == MOST_WALKS then walks, walks_begun = {}, 0 end
    walk = { keys = sorted_keys(data, after), place = 0 }
    walks[number], walks_begun = walk, walks_begun + 1
  end
  local keys = walk.keys
  for place = walk.place + 1, #keys do
    local value = rawget(data, keys[place])
    if value ~= nil then
      walk.place = place
      return keys[place], value
    end
  end
  walks[number], walks_begun = nil, walks_begun - 1
  return nil
end

---A merge sort, so that ties keep their order. Lua's own sort picks its pivots by the clock.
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
  if not rawequal(from, items) then
    for place = 1, count do items[place] = from[place] end
  end
end

---Charges for walking a table from one place to another, or to its end.
---@param t any
---@param from any
---@param to any
local function charge_walk(t, from, to)
  -- As floats, which cannot wrap round.
  local steps = (tonumber(to or (type(t) == "table" and #t)) or 0) + 0.0 - (tonumber(from or 0) or 0)
  if steps > 16 then charge(steps) end
end

local concat, insert, move, remove, unpack = table.concat, table.insert, table.move, table.remove, table.unpack

sandbox.libraries.table = {
  pack = table.pack,
  sort = framed(sort),
  concat = framed(function(t, separator, from, to)
    charge_walk(t, from, to)
    return concat(t, separator, from, to)
  end),
  insert = framed(function(t, ...)
    if select("#", ...) > 1 then charge_walk(t, (...)) end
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
