-- Tag, with you as the runner. Take the coins, and keep away from the guards.
--
--   love engines/love                 plays, and reloads the guards when engines/game changes
--   love engines/love ADDRESS         also lets an editor attach, with the token in TICKWRIGHT_TOKEN
--   love engines/love --trace SEED    prints the traces of a game that plays itself

local Tag = require("tag")

local CELL, TOP = 48, 48
local COINS_TO_WIN = 8
---The guards move at half the speed that the rules give, so that a person can outrun them.
local GUARD_PAUSE, RUNNER_PAUSE = 2 * Tag.STEP, 0.11
local KEYS = { left = { -1, 0 }, right = { 1, 0 }, up = { 0, -1 }, down = { 0, 1 } }
local RUNNER, GUARD, COIN = 0x6ea8fe, 0xf2726b, 0xf2c94c

---@type Tag
local tag
local coin = { 0, 0 }
local coins, guard_wait, runner_wait = 0, 0, 0
local has_begun = false

local function place_coin()
  repeat
    coin = { love.math.random(0, Tag.SIZE - 1), love.math.random(0, Tag.SIZE - 1) }
  until math.abs(coin[1] - tag.runner[1]) + math.abs(coin[2] - tag.runner[2]) > 4
end

local function restart()
  tag:restart(love.math.random(1000000))
  coins, has_begun = 0, false
  place_coin()
end

---@return string? words Why the game is over.
local function ending()
  if tag.tags > 0 then return "Tagged! Press Space to play again." end
  if coins >= COINS_TO_WIN then return "You got away! Press Space to play again." end
end

---The window and the editor draw the same shapes.
---@return tickwright.Shape[]
local function shapes()
  local function circle(at, size, colour, entity)
    return { form = "circle", x = at[1] + 0.5, y = at[2] + 0.5, size = size, colour = colour, entity = entity }
  end
  local all = { circle(coin, 0.2, COIN), circle(tag.runner, 0.38, RUNNER) }
  for place, guard in ipairs(tag.guards) do all[#all + 1] = circle(guard.at, 0.34, GUARD, place - 1) end
  return all
end

---@param way integer[]
local function run(way)
  for axis = 1, 2 do tag.runner[axis] = math.max(0, math.min(Tag.SIZE - 1, tag.runner[axis] + way[axis])) end
  runner_wait, has_begun = RUNNER_PAUSE, true
  if tag.runner[1] == coin[1] and tag.runner[2] == coin[2] then
    coins = coins + 1
    place_coin()
  end
end

---@param arguments string[]
function love.load(arguments)
  local is_tracing = arguments[1] == "--trace"
  tag = Tag.open({ folder = love.filesystem.getSource() .. "/../game", watches = not is_tracing })
  if is_tracing then
    tag:restart(math.floor(assert(tonumber(arguments[2]), "--trace needs a seed")))
    tag:print_traces()
    return love.event.quit()
  end
  if arguments[1] then tag.runtime:listen(arguments[1], os.getenv("TICKWRIGHT_TOKEN")) end
  love.graphics.setNewFont(18)
  restart()
end

---@param key string
function love.keypressed(key)
  if ending() then
    if key == "space" then restart() end
  elseif KEYS[key] then
    run(KEYS[key])
  end
end

---@param seconds number
function love.update(seconds)
  tag.runtime:update()
  for line in tag.runtime:log() do print(line) end
  for _, guard in ipairs(tag.guards) do
    if guard.agent:is_paused() then return end
  end
  if ending() or not has_begun then return end
  runner_wait, guard_wait = runner_wait - seconds, guard_wait - seconds
  for key, way in pairs(KEYS) do
    if runner_wait <= 0 and love.keyboard.isDown(key) then run(way) end
  end
  if guard_wait <= 0 then
    guard_wait = GUARD_PAUSE
    tag:think()
    tag:walk()
    tag.runtime:show(Tag.SIZE, Tag.SIZE, shapes())
  end
end

---@param colour integer 0xRRGGBB.
local function set_colour(colour)
  love.graphics.setColor(colour / 0x10000 / 255, colour / 0x100 % 0x100 / 255, colour % 0x100 / 255)
end

function love.draw()
  love.graphics.clear(0.08, 0.09, 0.11)
  for x = 0, Tag.SIZE - 1 do
    for y = 0, Tag.SIZE - 1 do
      set_colour((x + y) % 2 == 0 and 0x232730 or 0x282d37)
      love.graphics.rectangle("fill", x * CELL, TOP + y * CELL, CELL, CELL)
    end
  end
  for _, shape in ipairs(shapes()) do
    set_colour(shape.colour)
    love.graphics.circle("fill", shape.x * CELL, TOP + shape.y * CELL, shape.size * CELL, 40)
  end
  set_colour(0xe6e9ef)
  love.graphics.print(ending() or has_begun and "Keep away from the red guards." or "Run with the arrow keys.", 12, 13)
  set_colour(COIN)
  love.graphics.printf(coins .. " of " .. COINS_TO_WIN .. " coins", 0, 13, Tag.SIZE * CELL - 12, "right")
end
