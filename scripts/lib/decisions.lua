-- The decisions of a turn, by which a tree picks among its options. Each says whether a move is one of its kind.
-- Add one here, and `shared/decide` can be given its name.

---@param kind string
---@return fun(outlook: Outlook): boolean
local function of_kind(kind)
  return function(outlook) return outlook.kind == kind end
end

---@type table<string, fun(outlook: Outlook): boolean>
local tests = {
  open = of_kind("mulligan"),
  borrow = of_kind("borrow"),
  repay = of_kind("repay"),
  pass = of_kind("end"),
  buy = of_kind("buy"),

  draw = function(outlook) return outlook.kind == "buy" and outlook.effect.drawn > 0 end,

  strengthen = function(outlook) return outlook.kind == "buy" and outlook.effect.strengthens end,

  hinder = function(outlook)
    return outlook.kind == "buy" and (outlook.effect.taken > 0 or outlook.effect.discarded > 0)
  end,

  defend = function(outlook) return outlook.kind == "buy" and (outlook.card.defender or outlook.effect.healing > 0) end,

  trade = function(outlook) return outlook.kind == "attack" and outlook.move.target ~= nil end,

  attack = function(outlook) return outlook.kind == "attack" and outlook.move.target == nil end,
}

local decisions = {}

---Every decision's name. A win is not told from the move alone, so it has no test.
decisions.names = { "win" }
for name in pairs(tests) do table.insert(decisions.names, name) end

---@param outlook Outlook
---@return table<string, boolean>
function decisions.served_by(outlook)
  local served, names = {}, decisions.names
  for place = 2, #names do
    if tests[names[place]](outlook) then served[names[place]] = true end
  end
  return served
end

return decisions
