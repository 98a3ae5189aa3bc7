---@param world World
---@param move Move
---@return string?
local function loses_a_good_card(world, move)
  local is_beaten = move.number < world:position().best_bid
  if is_beaten and move.number > world:moves()[1].number then return "a lower card would have lost as well" end
end

return { { name = "lose_cheaply", doc = "Loses a round with its lowest card.", broken = loses_a_good_card } }
