-- What companies are worth, in points of attack and health.

local worth = {}

---@param company Card
---@return number
function worth.of(company) return 1 + company.attack + company.health end

---What a company loses by taking damage: all that it is worth if it goes bankrupt, and less if it is only hurt.
---@param company Card
---@param damage integer
---@return number
function worth.lost(company, damage)
  if damage == 0 then return 0 end
  if company.insured then return 1 end
  if damage >= company.health then return worth.of(company) end
  return damage / 2
end

return worth
