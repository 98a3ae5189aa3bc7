---@meta
-- Tickwright's Lua API, for completion and type checks. Generated: changes here will be lost.
-- luacheck: no unused args, no max line length, globals condition action list score vec

---Two or three numbers. `+`, `-` and `==` take two vectors; `*` and `/` take a number too.
---@class Vector
---@field x number
---@field y number
---@field z? number
---@operator add(Point): Vector
---@operator sub(Point): Vector
---@operator mul(number|Point): Vector
---@operator div(number|Point): Vector
---@operator unm: Vector
local Vector = {}

---A vector, or any table that has its fields.
---@alias Point Vector|{ x: number, y: number, z?: number }

---Makes a vector from two or three numbers, or from a table that has them as `x`, `y` and `z`.
---@param x number|Point
---@param y? number
---@param z? number
---@return Vector
function vec(x, y, z) end

---How long it is.
---@return number
function Vector:length() end

---How far it is from another point.
---@param other Point
---@return number
function Vector:distance(other) end

---The vector of length 1 that points the same way. A vector of length 0 gives itself.
---@return Vector
function Vector:normalised() end

---The dot product.
---@param other Point
---@return number
function Vector:dot(other) end

---@alias DrawingColour "accent"|"good"|"warning"|"bad"|"text"|"muted"

---Draws what an agent is thinking, over the world. It is kept with the tick's trace, and dropped if there is none.
---@class Draw
local Draw = {}

---Draws a line.
---@param from Point
---@param to Point
---@param colour? DrawingColour
function Draw:line(from, to, colour) end

---Draws the outline of a circle.
---@param centre Point
---@param radius number
---@param colour? DrawingColour
function Draw:circle(centre, radius, colour) end

---Writes some text.
---@param at Point
---@param text any
---@param colour? DrawingColour
function Draw:text(at, text, colour) end

---What a leaf can reach. It stays valid across yields.
---@class Context
---@field bb table<string, any> The blackboard. Only declared keys exist, and tables read from it are read-only.
---@field world World The game.
---@field memory table<string, any> Plain values for this agent and node, kept through halts, reloads and saves.
---@field profile table<string, any> Read-only settings from the game.
---@field entity integer The game's own id for this agent.
---@field draw Draw Lines, circles and text for the debugger.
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

---The payload of an event that came for this tick (true if it has none), or nil. Of several, it is the last.
---@param name EventName
---@return any
function Context:event(name) end

---The payloads of all the events of this name that came for this tick, in order.
---@param name EventName
---@return any[]
function Context:events(name) end

---Sends this agent an event, which every node sees throughout its next tick.
---@param name EventName
---@param payload? any
function Context:emit(name, payload) end

---Sends an event to every agent of this one's group, itself included, for their next tick.
---@param name EventName
---@param payload? any
function Context:emit_group(name, payload) end

---@alias Args table<string, any>

---@class Param
---@field type? "boolean"|"number"|"integer"|"text"|"list"|"vector"|"entity"|"any"|"bool"|"string"
---@field doc? string What it means.
---@field default? any Its value when the tree gives none.
---@field optional? boolean Whether it may be nil.
---@field min? number
---@field max? number
---@field choices? string[] The only texts allowed.
---@field size? 2|3 How many numbers a vector must have.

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

---A point in the yard. A tile's centre is at whole numbers.
---@class Place
---@field x number In tiles, from the left.
---@field y number From the top.

---An agent in the yard.
---@class Actor
---@field x number In tiles, from the left.
---@field y number From the top.
---@field id integer What commands call it; the table itself will do too.
---@field name string
---@field hunger number How badly it needs this, from 0 to 1.
---@field rest number How badly it needs this, from 0 to 1.
---@field company number How badly it needs this, from 0 to 1.
---@field kind "guard"|"villager"|"intruder"|"director"
---@field doing "standing"|"walking"|"running"|"using"|"fighting"|"dead"
---@field health integer It dies at 0.
---@field sees_intruder boolean

---Something in the yard that can be used.
---@class Object
---@field x number In tiles, from the left.
---@field y number From the top.
---@field id integer What commands call it; the table itself will do too.
---@field name string
---@field hunger number How much of this need one use takes away.
---@field rest number How much of this need one use takes away.
---@field company number How much of this need one use takes away.
---@field seconds number How long one use takes.
---@field distance number From us, in a straight line.

---The name of an event.
---@alias EventName string
---| "saw" # The intruder has come into sight.
---| "lost" # The intruder has gone out of sight.
---| "heard" # A sound was made within earshot, at this place.
---| "hurt" # It has been struck, and lives.
---| "died" # It has been struck dead.

---The game, as this agent may see and change it.
---@class World
local World = {}

---This agent.
---@return Actor
function World:myself() end

---What we are doing, as `myself().doing`.
---@return string
function World:doing() end

---Another agent as it is now, seen or not.
---@param actor Actor|integer
---@return Actor?
function World:actor(actor) end

---The intruder, seen or not.
---@return Actor?
function World:intruder() end

---The other agents near us, or near a place, the nearest first.
---@param radius number In tiles.
---@param place? Vector|Place|Actor|Object Anything with `x` and `y`.
---@return Actor[]
function World:nearby(radius, place) end

---What can be used near us, the nearest first.
---@param radius number In tiles.
---@return Object[]
function World:objects(radius) end

---The patrol posts near us, the nearest first.
---@param radius number In tiles.
---@return Vector[]
function World:posts(radius) end

---Where we began. That is also the intruder's way out.
---@return Vector
function World:home() end

---Where the loot is, until it is taken.
---@return Vector?
function World:loot() end

---From us to a place, in a straight line.
---@param place Vector|Place|Actor|Object Anything with `x` and `y`.
---@return number?
function World:distance(place) end

---Whether a place is in our sight.
---@param place Vector|Place|Actor|Object Anything with `x` and `y`.
---@return boolean
function World:can_see(place) end

---Finds a path to a place, and sets off along it. It is refused if there is no way.
---@param place Vector|Place|Actor|Object Anything with `x` and `y`.
---@param pace? "walk"|"run"
---@return true? done
---@return string? reason # Why it was refused.
function World:go_to(place, pace) end

---Stops walking, or using an object.
---@return true? done
---@return string? reason # Why it was refused.
function World:stop() end

---Hits an agent within reach. A blow falls at most every 0.8 s.
---@param actor Actor|integer
---@return true? done
---@return string? reason # Why it was refused.
function World:strike(actor) end

---Begins to use an object within reach, for as long as that takes.
---@param object Object|integer
---@return true? done
---@return string? reason # Why it was refused.
function World:use(object) end

---Makes a sound that carries far.
---@return true? done
---@return string? reason # Why it was refused.
function World:shout() end

---Points the camera at an agent.
---@param actor Actor|integer
---@param shot? "close"|"medium"|"wide"
---@return true? done
---@return string? reason # Why it was refused.
function World:frame(actor, shot) end

---Goes to a place. Fails if there is no way.
---@param place Vector|Place|Actor|Object In tiles.
---@param pace? "walk"|"run"
---@return true? result # Given once the game has completed it.
---@return string? reason # Why it failed.
function World:move_to(place, pace) end

---Runs after an agent until it is halted. Fails if there is no way.
---@param target Actor|integer An agent.
---@return true? result # Given once the game has completed it.
---@return string? reason # Why it failed.
function World:pursue(target) end

---Strikes an agent until it falls. Fails if it gets away.
---@param target Actor|integer An agent.
---@return true? result # Given once the game has completed it.
---@return string? reason # Why it failed.
function World:fight(target) end

---Uses an object within reach, for as long as that takes.
---@param object Object|integer
---@return true? result # Given once the game has completed it.
---@return string? reason # Why it failed.
function World:use_object(object) end
