-- The string and utf8 libraries, `tostring` and `print`: with no address in any text, and charged for the work that
-- they do in C. Memory is charged for as it is allocated, which covers the functions that only build a text.

---@type table<string, function>, table<string, any>
local native, sandbox = ...
local charge, charge_pattern, framed = native.charge, native.charge_pattern, native.framed
local metafield, globals = sandbox.metafield, sandbox.globals
local error, rawequal, select, tonumber, tostring, type = error, rawequal, select, tonumber, tostring, type
local byte, find, format, gmatch, gsub, match, rep =
  string.byte, string.find, string.format, string.gmatch, string.gsub, string.match, string.rep

local IS_OBJECT = { table = true, ["function"] = true, thread = true, userdata = true }

---@param value any
---@return boolean # Whether Lua would write it as an address, which differs between runs.
local function has_address(value) return IS_OBJECT[type(value)] and metafield(value, "__tostring") == nil end

---@param value any
---@return string
function globals.tostring(value)
  if not has_address(value) then return tostring(value) end
  local name = metafield(value, "__name")
  return type(name) == "string" and name or type(value)
end

---@param value any
---@return string # As `print` shows it.
function sandbox.shown(value) return has_address(value) and native.show(value) or tostring(value) end

---@param ... any
function globals.print(...)
  local parts = table.pack(...)
  for place = 1, parts.n do parts[place] = sandbox.shown(parts[place]) end
  native.print(table.concat(parts, " "))
end

---@param value any
---@return integer
local function size(value) return type(value) == "string" and #value or 1 end

---@param bytes number How many are about to be read.
local function charge_reading(bytes)
  if bytes > 64 then charge(bytes / 8) end
end

---@param text any
---@param position any Counted from the end if it is negative.
---@return number # The same place counted from the start, and kept within the text.
local function place_in(text, position)
  local length, place = size(text), tonumber(position) or 0
  if place < 0 then place = length + place + 1 end
  return place < 0 and 0 or place > length and length or place
end

globals.tonumber = framed(function(text, ...)
  charge_reading(size(text))
  return tonumber(text, ...)
end)

---Texts are compared by an instruction, where the budget sees how long they are.
---@param a any
---@param b any
---@return boolean
function globals.rawequal(a, b)
  if type(a) == "string" then return a == b end
  return rawequal(a, b)
end

---Wraps a function that reads the whole of its first argument, which is a format.
---@param work function
---@return function
local function with_format(work)
  return framed(function(layout, ...)
    charge(size(layout))
    return work(layout, ...)
  end)
end

local members = {
  char = string.char, len = string.len, lower = string.lower, reverse = string.reverse,
  sub = string.sub, upper = string.upper,
  pack = with_format(string.pack), packsize = with_format(string.packsize), unpack = with_format(string.unpack),
  byte = framed(function(text, from, to)
    if to and to ~= from then charge_reading(place_in(text, to) - place_in(text, from or 1)) end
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
    local step = gmatch(text, pattern, start)
    -- Each match is charged for as it is asked for, so a loop that stops early pays for no more.
    local last_end
    return framed(function()
      last_end = charge_pattern("gmatch", text, pattern, last_end and last_end + 1 or start, last_end) or last_end
      return step()
    end)
  end),
  gsub = framed(function(text, pattern, replacement, most)
    local matches = charge_pattern("gsub", text, pattern, 1, most)
    if matches then charge_reading(matches * size(replacement)) end
    return gsub(text, pattern, replacement, most)
  end),
  rep = framed(function(text, times, separator)
    charge((tonumber(times or 0) or 0) * (0.25 + (size(text) + size(separator)) / 64))
    return rep(text, times, separator)
  end),
  format = framed(function(template, ...)
    if type(template) == "string" and find(template, "p", 1, true) then
      for conversion in gmatch(template, "%%[-+ #%d.]*(.?)") do
        if conversion == "p" then error("`%p` is not available: addresses differ between runs", 0) end
      end
    end
    local values = { ... }
    for place = 1, select("#", ...) do
      if has_address(values[place]) then values[place] = globals.tostring(values[place]) end
    end
    return format(template, table.unpack(values, 1, select("#", ...)))
  end),
}
sandbox.libraries.string = members

local string_meta = getmetatable("")
string_meta.__index, string_meta.__metatable = members, false

local codepoint, len, offset = utf8.codepoint, utf8.len, utf8.offset

sandbox.libraries.utf8 = {
  char = utf8.char, charpattern = utf8.charpattern, codes = utf8.codes,
  codepoint = framed(function(text, from, to, lax)
    if to then charge_reading(place_in(text, to) - place_in(text, from or 1)) end
    return codepoint(text, from, to, lax)
  end),
  len = framed(function(text, from, to, lax)
    charge_reading(place_in(text, to or -1) - place_in(text, from or 1))
    return len(text, from, to, lax)
  end),
  offset = framed(function(text, characters, from)
    charge_reading(math.min(size(text), math.abs(tonumber(characters or 0) or 0)))
    return offset(text, characters, from)
  end),
}
