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

---A move.
---@class Move
---@field kind? string The first word of its name.
---@field name? string In words, for logs and the debugger.
---@field notation? string As it is written.
---@field number? integer Its notation, if that is a whole number.

---The game as we see it, now or after some moves.
---@class Position
---@field our_move boolean Whether we move next.
---@field result? "won"|"lost"|"drawn" Nil while the game goes on.
---@field score integer The seeds that we have captured.
---@field rival_score integer The seeds that the rival has captured.
---@field houses integer[] The seeds in our row. House 0 is the first.
---@field rival_houses integer[] The seeds in the rival's row.

---A move that a search has rated.
---@class Candidate
---@field move Move
---@field value number For us: points from `minimax` and `maxn`, and a chance of winning from the others.
---@field visits integer The steps that went to it.

---What a search found, beginning with its best move.
---@class Analysis
---@field move Move
---@field value number For us: points from `minimax` and `maxn`, and a chance of winning from the others.
---@field candidates Candidate[] The best first. Where `minimax` prunes, the others are worth at most their values.
---@field line Move[] The moves that it expects.
---@field steps integer The positions, iterations or playouts that it took.
---@field depth integer How many moves ahead `minimax` or `maxn` looked in full.

---The name of an event.
---@alias EventName string

---The game, as this agent may see and change it.
---@class World
local World = {}

---The moves that we may make.
---@return Move[]
function World:moves() end

---The game as it stands.
---@return Position
function World:position() end

---The number of the turn, counting every player's.
---@return integer
function World:turn() end

---How far ahead we are, as `greedy` reckons. A won game is 1000.
---@return number
function World:evaluate() end

---What the moves would add to `evaluate`. Nil if one is not legal.
---@param moves Move|Move[] A move of ours, or several in a row. Any after the game's end are ignored.
---@return number?
function World:gain(moves) end

---The position after the moves, with a guess at anything hidden. Nil if one is not legal.
---@param moves Move|Move[] A move of ours, or several in a row. Any after the game's end are ignored.
---@return Position?
function World:what_if(moves) end

---Why the moves cannot be made. Nil if they can.
---@param moves Move|Move[] A move of ours, or several in a row. Any after the game's end are ignored.
---@return string?
function World:why_not(moves) end

---Makes any move, such as one that `moves` gave.
---@param move Move|string|integer Or as it is written: `4`, `"hold"`.
---@return true? done
---@return string? reason # Why it was refused.
function World:make(move) end

---Gives up, in a game of one player against another. It is not among `moves`.
---@return true? done
---@return string? reason # Why it was refused.
function World:concede() end

---Adds to the think time recorded with our next move. It costs no ticks.
---@param seconds number
---@return true? done
---@return string? reason # Why it was refused.
function World:think(seconds) end

---Shows a mood in our face, from our next move on.
---@param mood "calm"|"confident"|"worried"|"frustrated"
---@return true? done
---@return string? reason # Why it was refused.
function World:feel(mood) end

---Says a few words, with our next move.
---@param words string At most 60 letters are shown.
---@return true? done
---@return string? reason # Why it was refused.
function World:emote(words) end

---Looks ahead for our best move, on a budget of its own. Nil if it is not our move.
---@param how string As a player is named: `mcts:500`, `minimax:4`, `maxn:3`, `vegas:200`.
---@param evaluation? table<string, number>|fun(position: Position): number Weights to use in place of the usual ones, or a function that says how good a position is for whoever sees it.
---@return Analysis?
function World:search(how, evaluation) end

---Moves that win whatever the rivals, the dice or hidden cards do. Nil if none were found.
---@param within? integer The most moves, counting every player's.
---@param positions? integer The most to look at.
---@return Move[]?
function World:forced_win(within, positions) end

---Makes a move only in our mind. From the next tick, every query and search answers as if it had been made.
---@param move Move|string|integer
---@return true? done
---@return string? reason # Why it was refused.
function World:rehearse(move) end

---Goes back to the real position, from the next tick. A real move does too.
---@return true? done
---@return string? reason # Why it was refused.
function World:stop_rehearsing() end

---How many moves have been made only in our mind.
---@return integer
function World:rehearsed() end

---How much the player that a model learned from would like a move: one more is 2.7 times as likely. Nil if it is not legal.
---@param move Move|string|integer
---@param model string A file under data/models/, without `.ron`.
---@return number?
function World:preference(move, model) end

---Our chance of winning by a model, from 0 to 1.
---@param model string A file under data/models/, without `.ron`.
---@return number
function World:win_chance(model) end
