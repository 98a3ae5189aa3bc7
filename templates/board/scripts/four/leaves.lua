-- The leaves of the trees that play four in a row. `free_cells` and `effects` are declared in the world's rules.

list("cells", {
  doc = "The free cells, or only those in which a piece has some effect.",
  params = { that = { type = "text", choices = { "wins", "blocks", "threes" }, optional = true } },
  run = function(ctx, args)
    local cells = {}
    for _, cell in ipairs(ctx.world:free_cells()) do
      if not args.that or ctx.world:effects(cell)[args.that] > 0 then table.insert(cells, cell) end
    end
    return cells
  end,
})

score("promise", {
  doc = "Prefers a cell that builds many lines of ours, and spoils many of the rival's.",
  params = { caution = { type = "number", default = 1, doc = "What spoiling counts for, against building." } },
  run = function(ctx, args, cell)
    local effects = ctx.world:effects(cell)
    local built = effects.ones + 3 * effects.twos + 9 * effects.threes
    local spoilt = 3 * effects.spoils_ones + 9 * effects.spoils_twos
    -- The luck breaks ties.
    return built + args.caution * spoilt + math.random()
  end,
})

action("place_piece", {
  doc = "Puts a piece in a cell.",
  params = { cell = { type = "integer" } },
  run = function(ctx, args) return ctx.world:make(args.cell) end,
})
