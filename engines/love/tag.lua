-- The rules of tag, which are in engines/game, and the guards' side of them.

local tickwright = require("tickwright")

---@class Guard
---@field agent tickwright.Agent
---@field at integer[]
---@field walk? { task: tickwright.Task, goal: integer[] }

---@class Tag
---@field runtime tickwright.Runtime
---@field guards Guard[] The guard at place n has the entity n - 1.
---@field runner integer[]
---@field steps integer
---@field tags integer
---@field shouts integer
local Tag = { SIZE = 12, STEP = 0.1 }
Tag.__index = Tag

---@param tag Tag
---@return tickwright.Api
local function api_of(tag)
  local api = tickwright.api("tag")
  api:query("runner() -> Vector", "Where the runner is.", function()
    return tickwright.vec(tag.runner[1], tag.runner[2])
  end)
  api:intent("shout", "Raises the alarm.", function() tag.shouts = tag.shouts + 1 end)
  api:event("bell", "Calls every guard.")
  api:task("walk_to(place: vector2)", "Walks to a cell.", function(task, place)
    tag.guards[task.entity + 1].walk = { task = task, goal = { math.floor(place.x), math.floor(place.y) } }
  end, function(task)
    tag.guards[task.entity + 1].walk = nil
  end)
  api:condition("sees_runner(within: number = 4)", "Whether the runner is so near.", function(entity, within)
    local at = tag.guards[entity + 1].at
    return math.abs(at[1] - tag.runner[1]) + math.abs(at[2] - tag.runner[2]) <= within
  end)
  return api
end

---@param project tickwright.Project
---@return Tag
function Tag.open(project)
  local tag = setmetatable({ guards = {} }, Tag)
  tag.runtime = api_of(tag):open(project)
  return tag
end

---@param seed integer
function Tag:restart(seed)
  for _, guard in ipairs(self.guards) do guard.agent:despawn() end
  self.runner, self.steps, self.tags, self.shouts = { 1, 1 }, 0, 0, 0
  for entity = 0, 2 do
    local agent = self.runtime:spawn("guard", { entity = entity, seed = seed + entity, group = 1 })
    self.guards[entity + 1] = { agent = agent, at = { 3 + 3 * entity, 6 } }
  end
end

---Begins a step, in which the guards decide what to do.
function Tag:think()
  self.steps = self.steps + 1
  if self.steps % 50 == 0 then
    for _, guard in ipairs(self.guards) do guard.agent:emit("bell") end
  end
  self.runtime:tick_all(Tag.STEP)
end

---Ends the step, in which they do it.
function Tag:walk()
  for _, guard in ipairs(self.guards) do
    local at, walk = guard.at, guard.walk
    if walk then
      local axis = at[1] == walk.goal[1] and 2 or 1
      at[axis] = at[axis] + math.max(-1, math.min(1, walk.goal[axis] - at[axis]))
      if at[1] == walk.goal[1] and at[2] == walk.goal[2] then
        guard.walk = nil
        guard.agent:complete(walk.task, true)
      end
    end
    if at[1] == self.runner[1] and at[2] == self.runner[2] then self.tags = self.tags + 1 end
  end
end

---Plays a whole game against the runner that goes round the square, and prints the guards' traces.
function Tag:print_traces()
  for _, guard in ipairs(self.guards) do guard.agent:set_tracing(true) end
  for step = 1, 200 do
    local lap = math.floor(step / 2) % 36
    local along = lap % 9
    local sides = { { 1 + along, 1 }, { 10, 1 + along }, { 10 - along, 10 }, { 1, 10 - along } }
    self.runner = sides[math.floor(lap / 9) + 1]
    self:think()
    for _, guard in ipairs(self.guards) do io.write(guard.agent:trace()) end
    self:walk()
  end
  print(self.tags .. " tags, " .. self.shouts .. " shouts")
end

return Tag
