-- `ctx.draw`. Its arguments are always checked, so that a script which works untraced also works traced. Nothing more
-- is done unless the agent is being traced.

---@type table<string, function>, table<string, any>, boolean[]
local native, sandbox, is_traced = ...
local axes, framed = sandbox.axes, sandbox.framed
local error, type = error, type

local COLOURS = { accent = true, good = true, warning = true, bad = true, text = true, muted = true }

---@param colour any
local function check_colour(colour)
  if colour ~= nil and not COLOURS[colour] then
    local colours = "`accent`, `good`, `warning`, `bad`, `text` or `muted`"
    error("a drawing's colour is " .. colours .. ", not " .. sandbox.shown(colour), 0)
  end
end

sandbox.draw = {
  line = framed(function(_, from, to, colour)
    local x, y, z = axes(from, "`ctx.draw:line(from, to)`")
    local to_x, to_y, to_z = axes(to, "`ctx.draw:line(from, to)`")
    check_colour(colour)
    if is_traced[1] then native.draw_line(colour, x, y, z or 0, to_x, to_y, to_z or 0) end
  end),
  circle = framed(function(_, centre, radius, colour)
    local x, y, z = axes(centre, "`ctx.draw:circle(centre, radius)`")
    if type(radius) ~= "number" then error("`ctx.draw:circle(centre, radius)` needs a number for its radius", 0) end
    check_colour(colour)
    if is_traced[1] then native.draw_circle(colour, x, y, z or 0, radius) end
  end),
  text = framed(function(_, at, text, colour)
    local x, y, z = axes(at, "`ctx.draw:text(at, text)`")
    if text == nil then error("`ctx.draw:text(at, text)` needs something to write", 0) end
    check_colour(colour)
    if is_traced[1] then native.draw_text(colour, x, y, z or 0, text) end
  end),
}
