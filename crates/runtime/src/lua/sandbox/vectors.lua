-- `vec`. A vector is a table with `x`, `y` and perhaps `z`, whose metatable no script can get hold of.
--
-- One that is read from a key is a view instead, so that a change to it is an error and is not silently lost. All such
-- views share one metatable, and keep their numbers under keys that no script can name.

---@type table<string, function>, table<string, any>
local _, sandbox = ...
local globals, seal = sandbox.globals, sandbox.seal
local error, select, setmetatable, sqrt, type = error, select, setmetatable, math.sqrt, type

local methods = {}

---`tables.rs` knows a vector by the third item of its metatable.
local Vector = { false, false, seal, __index = methods }

---@param x number
---@param y number
---@param z number?
---@return table
local function new(x, y, z) return setmetatable({ x = x, y = y, z = z }, Vector) end

---Gives the numbers of a vector, or of any table that has them.
---@param point any
---@param user string What needs them.
---@return number x
---@return number y
---@return number? z
local function axes(point, user)
  if type(point) == "table" then
    local x, y, z = point.x, point.y, point.z
    if type(x) == "number" and type(y) == "number" and (z == nil or type(z) == "number") then return x, y, z end
    error(user .. " needs a vector, but this table has no numbers `x` and `y`", 0)
  end
  error(user .. " needs a vector, not " .. (point == nil and "nil" or "a " .. type(point)), 0)
end

---Gives the numbers of two vectors of one size.
---@param a any
---@param b any
---@param user string
---@return number, number, number?, number, number, number?
local function both(a, b, user)
  local ax, ay, az = axes(a, user)
  local bx, by, bz = axes(b, user)
  if (az == nil) ~= (bz == nil) then
    error(user .. " needs vectors of one size, but these have " .. (az and "3 and 2" or "2 and 3") .. " numbers", 0)
  end
  return ax, ay, az, bx, by, bz
end

---As `both`, but a number stands for a vector that has it on every axis.
---@param a any
---@param b any
---@param user string
---@return number, number, number?, number, number, number?
local function both_or_number(a, b, user)
  if type(a) == "number" then
    local x, y, z = axes(b, user)
    return a, a, z and a, x, y, z
  elseif type(b) == "number" then
    local x, y, z = axes(a, user)
    return x, y, z, b, b, z and b
  end
  return both(a, b, user)
end

---@return number
function methods:length()
  local x, y, z = axes(self, "`:length()`")
  return sqrt(x * 1.0 * x + y * 1.0 * y + (z and z * 1.0 * z or 0))
end

---@param other any
---@return number
function methods:distance(other)
  local ax, ay, az, bx, by, bz = both(self, other, "`:distance(v)`")
  local x, y, z = ax - bx + 0.0, ay - by + 0.0, az and az - bz + 0.0 or 0
  return sqrt(x * x + y * y + z * z)
end

---@param other any
---@return number
function methods:dot(other)
  local ax, ay, az, bx, by, bz = both(self, other, "`:dot(v)`")
  return ax * bx + ay * by + (az and az * bz or 0)
end

---@return table
function methods:normalised()
  local x, y, z = axes(self, "`:normalised()`")
  local length = methods.length(self)
  if length == 0 then return new(x, y, z) end
  return new(x / length, y / length, z and z / length)
end
methods.normalized = methods.normalised

local operators = {}

---@param a any
---@param b any
---@return table
function operators.__add(a, b)
  local ax, ay, az, bx, by, bz = both(a, b, "`+`")
  return new(ax + bx, ay + by, az and az + bz)
end

---@param a any
---@param b any
---@return table
function operators.__sub(a, b)
  local ax, ay, az, bx, by, bz = both(a, b, "`-`")
  return new(ax - bx, ay - by, az and az - bz)
end

---@param a any
---@param b any
---@return table
function operators.__mul(a, b)
  local ax, ay, az, bx, by, bz = both_or_number(a, b, "`*`")
  return new(ax * bx, ay * by, az and az * bz)
end

---@param a any
---@param b any
---@return table
function operators.__div(a, b)
  local ax, ay, az, bx, by, bz = both_or_number(a, b, "`/`")
  return new(ax / bx, ay / by, az and az / bz)
end

---@param a table
---@return table
function operators.__unm(a)
  local x, y, z = axes(a, "`-`")
  return new(-x, -y, z and -z)
end

---@param value any
---@return boolean
local function is_vector(value) return sandbox.metafield(value, "__eq") == operators.__eq end

---@param a table
---@param b table
---@return boolean
function operators.__eq(a, b) return is_vector(a) and is_vector(b) and a.x == b.x and a.y == b.y and a.z == b.z end

---@param a table
---@return string
function operators.__tostring(a)
  local x, y, z = axes(a, "`tostring`")
  return string.format(z and "vec(%.14g, %.14g, %.14g)" or "vec(%.14g, %.14g)", x, y, z)
end

---@param a any
---@param b any
---@return string
function operators.__concat(a, b) return globals.tostring(a) .. globals.tostring(b) end

local HIDDEN = { x = {}, y = {}, z = {} }
local X, Y, Z = HIDDEN.x, HIDDEN.y, HIDDEN.z

local VectorView = {
  seal,
  function(view) return new(view.x, view.y, view.z) end,
  __index = function(view, name)
    local hidden = HIDDEN[name]
    if hidden then return rawget(view, hidden) end
    return methods[name]
  end,
  __newindex = function()
    error("this vector is read-only; to change a stored one, assign a new one in its place", 2)
  end,
  __metatable = seal,
}

for name, operator in next, operators do
  Vector[name], VectorView[name] = operator, operator
end

---@param ... any
---@return table
globals.vec = sandbox.framed(function(...)
  local count, x, y, z = select("#", ...), ...
  if count == 1 and type(x) == "table" then return new(axes(x, "`vec`")) end
  if count < 2 or count > 3 then error("a vector has 2 or 3 numbers, but `vec` was given " .. count, 0) end
  if type(x) ~= "number" or type(y) ~= "number" or (z ~= nil and type(z) ~= "number") then
    local odd = type(x) ~= "number" and type(x) or type(y) ~= "number" and type(y) or type(z)
    error("`vec` needs numbers, but one of these is " .. (odd == "nil" and odd or "a " .. odd), 0)
  end
  return new(x, y, z)
end)

sandbox.hide_metatable(Vector)
sandbox.vector_metatable, sandbox.axes, sandbox.new_vector = Vector, axes, new

---@param x number
---@param y number
---@param z number?
---@return table
function sandbox.vector_view(x, y, z) return setmetatable({ [X] = x, [Y] = y, [Z] = z }, VectorView) end
