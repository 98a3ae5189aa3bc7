-- Getting about the yard. Its tasks `move_to`, `pursue` and `fight` need no script.

action("go_home", {
  doc = "In the yard, goes back to where it began.",
  params = { pace = { type = "text", default = "walk", choices = { "walk", "run" } } },
  run = function(ctx, args) return ctx.world:move_to(ctx.world:home(), args.pace) end,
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
  params = { of = { type = "entity", doc = "An agent." } },
  run = function(ctx, args) return ctx.world:distance(assert(ctx.world:actor(args.of))) < 1.2 end,
})
