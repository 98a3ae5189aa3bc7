-- A behaviour tree as libraries for plain Lua build one: nodes are objects with a `tick` method, and a composite
-- remembers the child that is running. It has no budget, no trace and no check of its keys.

---@class PureNode
---@field tick fun(self: PureNode, board: table): string
---@field children PureNode[]
---@field go_on string
---@field running integer?
---@field test fun(board: table): boolean

local Composite, Condition = {}, {}
Composite.__index, Condition.__index = Composite, Condition

---@param self PureNode
---@param board table
---@return string
function Composite.tick(self, board)
  for place = self.running or 1, #self.children do
    local status = self.children[place]:tick(board)
    if status ~= self.go_on then
      self.running = status == "running" and place or nil
      return status
    end
  end
  self.running = nil
  return self.go_on
end

---@param self PureNode
---@param board table
---@return string
function Condition.tick(self, board) return self.test(board) and "success" or "failure" end

---@param board table
---@return boolean
local function yes(board) return board.health > 10 end

---@param board table
---@return boolean
local function no(board) return board.health > 90 end

local sequences = {}
for branch = 1, 10 do
  local conditions = {}
  for place = 1, 10 do conditions[place] = setmetatable({ test = place < 10 and yes or no }, Condition) end
  sequences[branch] = setmetatable({ children = conditions, go_on = "success" }, Composite)
end
local root, board = setmetatable({ children = sequences, go_on = "failure" }, Composite), { health = 50 }

return function() return root:tick(board) == "failure" end
