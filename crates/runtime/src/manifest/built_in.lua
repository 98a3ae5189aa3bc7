---@meta
-- Tickwright's Lua API, for completion and type checks. Generated: changes here will be lost.
-- luacheck: no unused args, no max line length, globals condition action list score

---What a leaf can reach. It stays valid across yields.
---@class Context
---@field bb table<string, any> The blackboard. Only declared keys exist, and tables read from it are read-only.
---@field world World The game.
---@field memory table<string, any> Plain values for this agent and node, kept through halts, reloads and saves.
---@field profile table<string, any> Read-only settings from the game.
---@field time number Game seconds since this agent's first tick.
---@field dt number Game seconds since the previous tick.
local Context = {}

---Stops here until the next tick, leaving the action running.
function Context:yield() end

---Stops here until this much game time has passed.
---@param seconds number
function Context:wait(seconds) end

---Runs `cleanup` if this action is halted. The last one added runs first, and none may yield.
---@param cleanup fun()
function Context:on_halt(cleanup) end

---Runs `cleanup` however this action ends. The last one added runs first, and none may yield.
---@param cleanup fun()
function Context:on_exit(cleanup) end

---The payload of an event that came for this tick (true if it has none), or nil.
---@param name string
---@return any
function Context:event(name) end

---Sends this agent an event, which every node sees throughout its next tick.
---@param name string
---@param payload? any
function Context:emit(name, payload) end

---@alias Args table<string, any>

---@class Param
---@field type? "boolean"|"number"|"integer"|"text"|"list"|"any"|"bool"|"string"
---@field doc? string What it means.
---@field default? any Its value when the tree gives none.
---@field optional? boolean Whether it may be nil.
---@field min? number
---@field max? number
---@field choices? string[] The only texts allowed.

---@class Declaration
---@field doc? string What the leaf does, for the palette.
---@field params? table<string, Param>

---@alias ConditionFunction fun(ctx: Context, args: Args): any
---@class ConditionDeclaration: Declaration
---@field run ConditionFunction

---@alias ActionFunction fun(ctx: Context, args: Args): boolean?, any
---@class ActionDeclaration: Declaration
---@field run ActionFunction

---@alias ListFunction fun(ctx: Context, args: Args): any[]?
---@class ListDeclaration: Declaration
---@field run ListFunction

---@alias ScoreFunction fun(ctx: Context, args: Args, item: any): number|false|nil
---@class ScoreDeclaration: Declaration
---@field run ScoreFunction

---Declares a question. It succeeds when its result is anything but nil or false.
---@param name string
---@param leaf ConditionFunction|ConditionDeclaration
function condition(name, leaf) end

---Declares something to do. It succeeds by returning nothing or true, and fails by returning false or nil, with a reason.
---@param name string
---@param leaf ActionFunction|ActionDeclaration
function action(name, leaf) end

---Declares a source of items for ForEach and PickBest.
---@param name string
---@param leaf ListFunction|ListDeclaration
function list(name, leaf) end

---Declares a rating for PickBest and Utility. Higher is better, and nil or false rules the item out.
---@param name string
---@param leaf ScoreFunction|ScoreDeclaration
function score(name, leaf) end
