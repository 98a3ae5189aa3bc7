-- Oware: looking ahead, with an evaluation of our own.

---@param houses integer[]
---@return integer seeds
---@return integer weak # Houses that one more seed would lose.
local function count(houses)
  local seeds, weak = 0, 0
  for _, held in ipairs(houses) do
    seeds = seeds + held
    if held == 1 or held == 2 then weak = weak + 1 end
  end
  return seeds, weak
end

action("oware_plan", {
  doc = "In oware, sows the house that looks best some moves ahead.",
  params = {
    depth = { type = "integer", default = 3, min = 1, max = 8, doc = "Counting both players' moves." },
    hoarding = { type = "number", default = 0.2, doc = "What a seed on our side is worth, beside a captured one." },
    caution = { type = "number", default = 0.3, doc = "What a house of one or two seeds costs its owner." },
  },
  run = function(ctx, args)
    ---@param position Position
    ---@return number
    local function evaluate(position)
      local seeds, weak = count(position.houses)
      local rival_seeds, rival_weak = count(position.rival_houses)
      return position.score - position.rival_score
        + args.hoarding * (seeds - rival_seeds)
        - args.caution * (weak - rival_weak)
    end
    return ctx.world:make(assert(ctx.world:search("minimax:" .. args.depth, evaluate)).move)
  end,
})
