-- Ordinary Lua, as libraries and tutorials write it. `stock.rs` runs each case in stock Lua 5.4 and in a leaf, and the
-- results must be the same. A case is given `data`, which in the leaf comes from the blackboard.
-- luacheck: ignore 113 122 142 143

local cases = {}

local function sorted_keys(t)
  local keys = {}
  for key in pairs(t) do keys[#keys + 1] = key end
  table.sort(keys, function(a, b) return tostring(a) < tostring(b) end)
  return keys
end

local function render(value)
  if type(value) == "string" then return ("%q"):format(value) end
  if type(value) ~= "table" then return tostring(value) end
  local parts = {}
  for _, key in ipairs(sorted_keys(value)) do parts[#parts + 1] = tostring(key) .. "=" .. render(value[key]) end
  return "{" .. table.concat(parts, ",") .. "}"
end

local function without_place(_, problem) return (problem:gsub("^[^:]*:%d+: ", "")) end

-- While the file loads ---------------------------------------------------------------------------------

local spread = unpack or table.unpack
local probes = { type(jit), setfenv == nil, not loadstring, _G.bit, rawget(_G, "love"), spread == table.unpack }
table.unpack = table.unpack or unpack
function math.clamp(x, low, high) return math.max(low, math.min(x, high)) end
function string.trim(text) return text:match("^%s*(.-)%s*$") end

function cases.probes_for_globals() return probes end
function cases.additions_to_libraries() return math.clamp(7, 0, 5), ("  a b "):trim(), string.trim(" c") end
function cases.requiring_a_library() return require("string").rep("a", 2), require("math") == math end

-- Classes and metatables -------------------------------------------------------------------------------

function cases.inheritance()
  local Animal = { legs = 4 }
  Animal.__index = Animal
  function Animal:speak() return self.name .. " has " .. self.legs end
  local Bird = setmetatable({ legs = 2 }, Animal)
  Bird.__index = Bird
  local bird = setmetatable({ name = "Kit" }, Bird)
  return bird:speak(), getmetatable(bird) == Bird, rawget(bird, "legs")
end

function cases.operators()
  local V = {}
  local function v(x) return setmetatable({ x = x }, V) end
  V.__add, V.__unm = function(a, b) return v(a.x + b.x) end, function(a) return v(-a.x) end
  V.__eq, V.__lt = function(a, b) return a.x == b.x end, function(a, b) return a.x < b.x end
  V.__len, V.__call = function(a) return a.x end, function(a, b) return a.x * b end
  V.__concat, V.__tostring = function(a, b) return tostring(a) .. tostring(b) end, function(a) return "v" .. a.x end
  local list = { v(3), v(1), v(2) }
  table.sort(list)
  return (v(1) + -v(3)).x, v(1) == v(1), rawequal(v(1), v(1)), #v(4), v(2)(5), v(1) .. "!", ("%5s"):format(list[1])
end

function cases.metamethods_are_looked_up_raw()
  local Stats = setmetatable({}, { __index = function() return 0 end })
  local Strict = setmetatable({}, { __index = function(_, name) error("no " .. name) end })
  local locked = setmetatable({ 1 }, { __metatable = "locked", __tostring = function() return "V" end })
  local custom = setmetatable({}, { __metatable = true, __pairs = function() return next, { a = 1 }, nil, "extra" end })
  return setmetatable({ might = 2 }, Stats), setmetatable({ luck = 3 }, Strict), locked, tostring(locked),
    ("%s"):format(locked), getmetatable(locked), sorted_keys(custom), select("#", pairs(custom))
end

function cases.weak_tables()
  local key, meta = {}, { __mode = "k" }
  local cache = setmetatable({ [key] = 1 }, meta)
  return cache[key], getmetatable(cache) == meta, meta.__mode
end

function cases.a_proxy_list()
  local items = { 3, 1, 2 }
  local proxy = setmetatable({}, { __index = items, __newindex = items, __len = function() return #items end })
  table.insert(proxy, 5)
  table.sort(proxy)
  return table.concat(proxy, "-"), table.remove(proxy, 1), table.unpack(proxy)
end

-- Walking tables ---------------------------------------------------------------------------------------

function cases.sets_of_tables_and_functions()
  local set, total = { [print] = 1, [math.floor] = 2, [coroutine.create(print)] = 3, name = 4, [2.5] = 5 }, 0
  for i = 1, 20 do set[{}] = i end
  for _, value in pairs(set) do total = total + value end
  for _, value in next, set do total = total + value end
  return total
end

function cases.clearing_while_walking()
  local t, emptied, seen = { a = 1, b = 2, c = 3, 4, [{}] = 5 }, 0, 0
  for key, value in next, t do
    t[key], seen = nil, seen + value
    if next(t) == nil then emptied = emptied + 1 end
  end
  return emptied, seen
end

function cases.walks_within_walks()
  local t, all, later = { a = 1, b = 2, c = 3, d = 4 }, 0, 0
  for key in next, t do
    for _ in next, t do all = all + 1 end
    for _ in next, t, key do later = later + 1 end
  end
  return all, later
end

function cases.a_walk_after_an_abandoned_one()
  local t, count = { a = 1, c = 3, e = 5 }, 0
  next(t, (next(t)))
  t.b, t.d = 2, 4
  for _ in next, t do count = count + 1 end
  return count
end

function cases.draining_a_set()
  local open, count = {}, 0
  for i = 1, 1500 do open["cell" .. i] = true end
  while next(open) do open[next(open)], count = nil, count + 1 end
  return count
end

function cases.lengths_with_gaps()
  local t = { 1, 2, 3, 4, 5 }
  t[3] = nil
  return #t, #{ 1, nil, 3 }, #{ [100] = 1 }, select("#", table.unpack({ 1, nil, 3 })), table.pack(nil, nil).n
end

function cases.the_table_library()
  local t = { "b", "d" }
  table.insert(t, 1, "a")
  table.insert(t, 3, "c")
  return table.concat(t, ",", 2, 3), table.remove(t), table.remove(t, 1), table.move(t, 1, 2, 2), table.remove({}),
    table.unpack({ 1, 2, 3 }, 2)
end

-- Values from the blackboard ---------------------------------------------------------------------------

function cases.deep_copy(data)
  local function copy(value)
    if type(value) ~= "table" then return value end
    local new = {}
    for key, item in next, value, nil do new[copy(key)] = copy(item) end
    return setmetatable(new, copy(getmetatable(value)))
  end
  local mine = copy(data)
  mine.route[1], mine.place.x = 0, 0
  return mine, data
end

function cases.shallow_copies(data)
  local same_class = setmetatable({ table.unpack(data.route) }, getmetatable(data.route))
  table.insert(same_class, 1)
  return same_class, table.move(data.route, 1, #data.route, 1, {}), table.concat(data.route, " ")
end

function cases.telling_lists_from_maps(data)
  local route = data.route
  return rawget(route, 1), rawlen(route), rawget(data, "name"), rawget(data, 1), next(route), next(data.empty),
    getmetatable(route), rawequal(data.place, data.place), pairs(route)(route)
end

-- Text and numbers -------------------------------------------------------------------------------------

function cases.patterns()
  local words, empty = {}, 0
  for key, value in ("a=1, bb=22"):gmatch("(%w+)=(%w+)") do words[key] = value end
  for _ in ("abc"):gmatch("x*") do empty = empty + 1 end
  local step = ("a b"):gmatch("%a", 2)
  return words, empty, step(), step(), { ("hello"):gsub("l", "L", 1) }, { ("$a $b"):gsub("%$(%a)", { a = 1 }) },
    { ("a.b"):find(".", 1, true) }, { ("a]b"):find("]") }, { ("abc"):find("", 9) }, ("f(a(b))"):match("%b()")
end

function cases.formats()
  return ("%5.2f|%-4d|%03x|%s|%q|%%p"):format(1 / 3, 7, 255, nil, "a\n"), ("ab"):rep(3, "-"), ("abc"):byte(-2, -1)
end

function cases.packing()
  return string.packsize("<i4i2"), string.unpack("<i4z", string.pack("<i4z", -2, "hi"))
end

function cases.unicode()
  local codes = {}
  for place, code in utf8.codes("añ€") do codes[place] = code end
  return codes, utf8.len("añ€"), utf8.offset("añ€", 3), utf8.char(241), utf8.codepoint("añ€", 1, -1)
end

function cases.numbers()
  return tonumber("0x10"), tonumber("z", 36), tonumber("1e"), "10" + 1, 7 // 2, 2 ^ 10, math.tointeger(3.0),
    math.type(math.random(0)), 5 & 3, math.maxinteger + 1
end

function cases.small_steps_through_a_long_text()
  local text, sum = ("word "):rep(6000), 0
  for i = 1, #text do sum = sum + text:byte(i, i) + #text:sub(i, i) end
  for i = 1, #text, 10 do
    sum = sum + utf8.codepoint(text, i) + utf8.len(text, i, i + 3) + utf8.offset(text, 2, i) + text:find(" ", i)
    sum = sum + #text:gmatch("%a+", i)() + (text == "" and 1 or 0)
  end
  return sum, #text:gsub("^word", ("x"):rep(90000)), #text:gsub("o", "0", 1)
end

-- Errors and coroutines --------------------------------------------------------------------------------

function cases.errors()
  local function check(value) if not value then error("bad", 2) end end
  return select(2, pcall(error, { code = 7 })), select("#", pcall(error)), without_place(pcall(check)),
    without_place(pcall(function() return ("x"):rep({}) end)):match("bad argument"),
    { xpcall(error, function(problem) return problem.code end, { code = 8 }) }, xpcall(math.max, print, 1, 2)
end

function cases.coroutines()
  local thread
  thread = coroutine.create(function(a)
    local b = coroutine.yield(a + 1, coroutine.running() == thread, coroutine.isyieldable())
    pcall(coroutine.yield, b)
  end)
  return { coroutine.resume(thread, 1) }, { coroutine.resume(thread, "b") }, coroutine.status(thread),
    coroutine.close(thread), coroutine.status(thread), (select(2, coroutine.running())), coroutine.resume(thread)
end

return { names = sorted_keys(cases), run = function(name, data) return render(table.pack(cases[name](data))) end }
