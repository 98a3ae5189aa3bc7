-- Draws the field. The ground is a layer of its own, so that a replay stores it once.

local battle = require("battle")
local map = require("map")

---@param picture Picture
local function draw_ground(picture)
  picture:rectangle({ at = map.SIZE / 2, size = map.SIZE, colour = "sunken" })
  picture:rectangle({ at = map.SIZE / 2, size = map.SIZE, colour = "clear", click = "rally {x} {y}" })
  picture:tiles({ rows = map.rows, legend = { ["#"] = "muted" } })
  picture:circle({ at = map.FLAG, radius = map.FLAG_RADIUS, colour = "warning", opacity = 0.15 })
  picture:icon({ at = map.FLAG, name = "flag", size = 1.1, colour = "warning" })
  for _, place in ipairs(map.cover) do
    picture:rectangle({ at = place, size = { 0.95, 0.95 }, rounding = 0.2, colour = "good", opacity = 0.3 })
    picture:icon({ at = place, name = "shield", size = 0.6, colour = "good" })
  end
end

---Each shape has an id, so that it glides from step to step.
---@param picture Picture
---@param soldier Soldier
local function draw_soldier(picture, soldier)
  local id, at = soldier.id, soldier.at
  if soldier.health <= 0 then
    picture:icon({ at = at, name = "skull", size = 0.7, colour = soldier.seat, opacity = 0.6 })
    return
  end
  local share = soldier.health / battle.HEALTH
  local tooltip = "Soldier " .. id
  picture:circle({ at = at, radius = 0.4, colour = soldier.seat, id = id, actor = id, tooltip = tooltip })
  picture:rectangle({ at = at - vec(0, 0.65), size = { 0.9, 0.14 }, colour = "surface", id = "bar " .. id })
  picture:rectangle({
    at = at - vec(0.45 * (1 - share), 0.65), size = { 0.9 * share, 0.14 },
    colour = share > 0.4 and "good" or "bad", id = "health " .. id,
  })
end

---@param view SquadState
---@param picture Picture
return function(view, picture)
  picture:size(map.SIZE.x, map.SIZE.y)
  picture:prompt("click the ground to send your squad there")
  picture:layer("ground")
  draw_ground(picture)

  picture:layer("battle")
  for seat, place in ipairs(view.rally) do
    if place then picture:icon({ at = place, name = "x", size = 0.7, colour = seat }) end
  end
  for _, shot in ipairs(view.shots) do
    picture:line({ points = { shot.from, shot.to }, width = shot.hits and 0.1 or 0.03, colour = shot.seat })
  end
  for _, soldier in ipairs(view.soldiers) do draw_soldier(picture, soldier) end
end
