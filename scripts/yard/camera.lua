-- Who is worth watching.

local DRAMA = { fighting = 5, running = 3, using = 1.5, walking = 1, standing = 0.5 }

list("subjects", {
  doc = "In the yard, the agents around the intruder, or else around the middle of the map.",
  run = function(ctx) return ctx.world:nearby(24, ctx.world:intruder()) end,
})

score("drama", {
  doc = "In the yard, how much is happening to an agent, with a little luck for variety. It rules out the dead.",
  ---@param actor Actor
  run = function(_, _, actor)
    local drama = DRAMA[actor.doing]
    if not drama then return nil end
    if actor.sees_intruder then drama = drama + 2 end
    if actor.kind == "intruder" then drama = drama * 1.5 end
    return drama + math.random()
  end,
})
