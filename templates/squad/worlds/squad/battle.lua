-- What happens in each step: walking, shooting, seeing, and holding the flag.

local map = require("map")

local battle = { HEALTH = 100 }

local SPEED = 2.5
local RELOAD_SECONDS = 0.7
local DAMAGE = 20
local HIT_CHANCE, HIT_CHANCE_IN_COVER = 0.7, 0.3

---@class Soldier
---@field id integer
---@field seat integer
---@field at Vector
---@field health number
---@field reloading number The seconds until it can fire again.
---@field sees integer[] The ids of the enemies in its sight.
---@field way Vector[]? The points that it has yet to walk through, during a `move_to`.
---@field target integer? Who it is aiming at, during a `shoot`.

---@class SquadState
---@field soldiers Soldier[] By id.
---@field held number[] The seconds for which each side has held the flag.
---@field seconds number
---@field shots { from: Vector, to: Vector, seat: integer, hits: boolean }[] Those of the last step.
---@field is_led boolean[] Whether a person leads each side.
---@field rally (Vector|false)[] Where each side's leader has sent it.
---@field has_news boolean[] Whether each side has yet to hear of that.

---@param soldier Soldier
---@param dt number
---@param game Game
local function walk(soldier, dt, game)
  local goal = soldier.way[1]
  if not goal then
    soldier.way = nil
    game:complete(soldier.id)
  elseif soldier.at:distance(goal) <= SPEED * dt then
    soldier.at = table.remove(soldier.way, 1)
  else
    soldier.at = soldier.at + (goal - soldier.at):normalised() * SPEED * dt
  end
end

---@param state SquadState
---@param soldier Soldier
---@param game Game
local function shoot(state, soldier, game)
  local target = state.soldiers[soldier.target]
  if not map.is_in_sight(soldier.at, target.at) then
    soldier.target = nil
    game:fail(soldier.id, "the target is out of sight")
  elseif soldier.reloading <= 0 then
    local hits = math.random() < (map.is_cover(target.at) and HIT_CHANCE_IN_COVER or HIT_CHANCE)
    table.insert(state.shots, { from = soldier.at, to = target.at, seat = soldier.seat, hits = hits })
    if hits then target.health = target.health - DAMAGE end
    soldier.reloading, soldier.target = RELOAD_SECONDS, nil
    game:complete(soldier.id, hits)
  end
end

---@param state SquadState
---@param soldier Soldier
---@param game Game
local function look(state, soldier, game)
  local saw_nobody = #soldier.sees == 0
  soldier.sees = {}
  for _, other in ipairs(battle.living(state)) do
    if other.seat ~= soldier.seat and map.is_in_sight(soldier.at, other.at) then
      table.insert(soldier.sees, other.id)
    end
  end
  if saw_nobody and #soldier.sees > 0 then game:send(soldier.id, "spotted", state.soldiers[soldier.sees[1]].at) end
end

---@param state SquadState
---@return Soldier[]
function battle.living(state)
  local living = {}
  for _, soldier in ipairs(state.soldiers) do
    if soldier.health > 0 then table.insert(living, soldier) end
  end
  return living
end

---@param state SquadState
---@param dt number
---@param game Game
function battle.advance(state, dt, game)
  state.seconds, state.shots = state.seconds + dt, {}
  -- Whoever falls in this step still acts in it, so that neither side gains by being listed first.
  local acting = battle.living(state)
  for _, soldier in ipairs(acting) do
    if soldier.way then walk(soldier, dt, game) end
  end
  for _, soldier in ipairs(acting) do
    soldier.reloading = math.max(soldier.reloading - dt, 0)
    if soldier.target then shoot(state, soldier, game) end
  end
  local is_at_flag = { false, false }
  for _, soldier in ipairs(battle.living(state)) do
    look(state, soldier, game)
    if state.has_news[soldier.seat] then game:send(soldier.id, "ordered", state.rally[soldier.seat]) end
    if soldier.at:distance(map.FLAG) <= map.FLAG_RADIUS then is_at_flag[soldier.seat] = true end
  end
  state.has_news = { false, false }
  for seat = 1, 2 do
    if is_at_flag[seat] and not is_at_flag[3 - seat] then state.held[seat] = state.held[seat] + dt end
  end
end

return battle
