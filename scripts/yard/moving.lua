-- Getting about the yard, and fighting.

local PACE = { type = "text", default = "walk", choices = { "walk", "run" } }

---Sets off, and runs until we are there. Being halted stops us.
---@param ctx Context
---@param place Place
---@param pace "walk"|"run"
---@return boolean?, string?
local function travel(ctx, place, pace)
  local is_off, why_not = ctx.world:go_to(place, pace)
  if not is_off then return false, why_not end
  ctx:on_halt(function() ctx.world:stop() end)
  -- An intent takes effect after the tick, so the first look comes after a yield.
  repeat ctx:yield() until ctx.world:doing() ~= "walking" and ctx.world:doing() ~= "running"
  return ctx.world:distance(place) < 1, "it was stopped on the way"
end

action("go_to", {
  doc = "In the yard, goes to a place. Fails if there is no way.",
  params = { place = { type = "any", doc = "Anything with x and y." }, pace = PACE },
  run = function(ctx, args) return travel(ctx, args.place, args.pace) end,
})

action("go_home", {
  doc = "In the yard, goes back to where it began.",
  params = { pace = PACE },
  run = function(ctx, args) return travel(ctx, ctx.world:home(), args.pace) end,
})

list("posts", {
  doc = "In the yard, the patrol posts around us, but for the one that we are at.",
  params = { within = { type = "number", default = 12, min = 0, max = 64, doc = "In tiles." } },
  run = function(ctx, args)
    local posts = ctx.world:posts(args.within)
    if #posts > 1 and ctx.world:distance(posts[1]) < 1 then table.remove(posts, 1) end
    return posts
  end,
})

condition("in_reach", {
  doc = "In the yard, true when an agent is near enough to strike.",
  params = { of = { type = "any", doc = "An agent." } },
  run = function(ctx, args) return ctx.world:distance(assert(ctx.world:actor(args.of))) < 1.2 end,
})

action("pursue", {
  doc = "In the yard, runs after an agent until it is halted. Fails if there is no way.",
  params = { target = { type = "any", doc = "An agent." } },
  run = function(ctx, args)
    ctx:on_exit(function() ctx.world:stop() end)
    while ctx.world:go_to(assert(ctx.world:actor(args.target)), "run") do
      ctx:wait(0.3)
    end
    return false, "there is no way there"
  end,
})

action("fight", {
  doc = "In the yard, strikes an agent until it falls. Fails if it gets away.",
  params = { target = { type = "any", doc = "An agent." } },
  run = function(ctx, args)
    while true do
      local target = assert(ctx.world:actor(args.target))
      if target.health == 0 then return true end
      if ctx.world:distance(target) > 1.5 then return false, "it got away" end
      ctx.world:strike(target)
      ctx:yield()
    end
  end,
})
