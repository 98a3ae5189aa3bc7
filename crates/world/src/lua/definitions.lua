---@meta
-- What a world's `world.lua` can return and use, for completion and type checks. Generated: changes here will be lost.
-- luacheck: no unused args, no max line length, globals paths

---A vector, any table with `x` and `y`, or a list of two numbers.
---@alias Place Point|number[]

---A move is its notation.
---@alias MoveText string|integer

---A colour's name, a seat's number, or "#rrggbb". `false` counts as none given.
---@alias Colour "text"|"muted"|"surface"|"sunken"|"accent"|"good"|"warning"|"bad"|"clear"|string|integer|false

---@class Rules
---@field format integer The version of this file's format, which is 1.
---@field title? string What people call the game.
---@field how_to_play? string|string[] The paragraphs of the editor's rules page.
---@field seats? integer|string[]|SeatRange A number of like seats, a range of them, or a list of roles.
---@field teams? integer How many teams the seats are dealt into, in turn.
---@field options? table<string, Param> What a match can choose. `start` finds them in `setup.options`.
---@field personality? table<string, Param> What an NPC's file may give under `settings`.
---@field start fun(setup: Setup): table Gives the first state, which must be plain data.
---@field outcome fun(state: any): Outcome? Gives nil while the game goes on.
---@field score? fun(state: any, seat: integer): number The number that a player keeps an eye on.
---@field observe? fun(state: any, seat: integer): table Gives what a seat sees. It may change the state, which is a copy.
---@field sample? fun(view: any, seat: integer): table Gives a whole state that fits a view, guessing with `math.random`.
---@field reveal? fun(state: any): table Gives the view of a spectator, who sees everything.
---@field draw? fun(view: any, picture: Picture, viewer: integer?) Draws the game for a seat, or for a spectator.
---@field queries? table<string, Call|function> What trees can ask, as methods of `ctx.world`.
---@field events? table<string, Event|string>|string[] The events that `game:send` may send.
---@field to_move? fun(state: any): integer Gives the seat whose move it is.
---@field moves? fun(state: any): MoveText[] Lists the legal moves. There must be one until the game is over.
---@field apply? fun(state: any, move: any) Makes a move, by changing the state.
---@field describe? fun(view: any, move: any): string? Puts a move in words, for buttons and searches.
---@field narrate? fun(view: any, move: any, after: any): string? Tells of a move in the log, with the mover left out.
---@field features? fun(view: any, seat: integer): table Named numbers that say how good a position is for a seat.
---@field move_features? fun(view: any, seat: integer, move: any): table Named numbers of a move, for learning and style.
---@field weights? table<string, number> What each of the features counts for, if not 1.
---@field scale? number The lead in weighed features that wins about three games in four.
---@field opening? integer How many random moves open each game of a batch. A game with no luck needs some.
---@field tick? number The seconds of one step. A world that has this runs in real time.
---@field actors? fun(state: any): Actor[] Lists those who are in the game now.
---@field advance? fun(state: any, dt: number, game: Game) Moves the world on by one step.
---@field intents? table<string, Call|function> Commands that are carried out after the tick.
---@field tasks? table<string, Task|function> Commands that take time. Each is an action too.
---@field orders? table<string, Call|function> What a person can tell their seat to do.

---@class SeatRange
---@field min integer
---@field max integer
---@field usual? integer How many seats a match has unless it is told otherwise.

---@class Setup
---@field seats integer How many seats this match has.
---@field options table<string, any> The value of each option.
---@field people boolean[] In real time, whether a person has each seat.

---@class Outcome
---@field winner? integer The seat that has won.
---@field winners? integer[] The seats that share the win. With none, everyone has lost.
---@field draw? boolean
---@field scores? number[] Each seat's score. The highest wins.

---@class NamedParam: Param
---@field name string

---@class Call
---@field doc? string What it does, for completion.
---@field params? table<string, Param>|NamedParam[] Its parameters after the first two.
---@field returns? string What it gives, as a LuaLS type.
---@field run function It is given the state or the view, who is asking, and then the arguments.

---@class Task
---@field doc? string What it does, for the palette.
---@field params? table<string, Param>|NamedParam[] Its parameters after the first two.
---@field start function It is given the state, the actor's id and the arguments. To refuse, return false and the reason.
---@field cancel? fun(state: any, id: integer) It is called if the task is halted.

---@class Event: Param
---@field params? table<string, Param>|NamedParam[] The fields of its payload, if that is a table.

---@class Actor
---@field id integer The number that stays with it.
---@field seat? integer The side that it is on.
---@field name? string What the editor calls it.
---@field tree? string|false The tree that it runs, if not that of its seat's player.
---@field group? integer The group whose keys and events it shares.

---What `advance` speaks to the actors through.
---@class Game
local Game = {}

---Sends an event, which the actor's tree sees in its next tick.
---@param id integer
---@param event string
---@param payload? any
function Game:send(id, event, payload) end

---Ends an actor's task well, if it has one.
---@param id integer
---@param result? any
function Game:complete(id, result) end

---Ends an actor's task badly, if it has one.
---@param id integer
---@param reason? string
function Game:fail(id, reason) end

---What any shape may have.
---@class Style
---@field colour? Colour What fills it.
---@field opacity? number From 0 to 1.
---@field outline? Colour The colour of its edge.
---@field outline_width? number
---@field id? string|integer A shape that has one glides to its place in the next picture.
---@field tooltip? string|false Words for the pointer and for screen readers.
---@field actor? integer The actor whose tree a click on it watches.
---@field click? MoveText|false The move or order that a click makes. `{x}` and `{y}` stand for the place.
---@field drag? MoveText|false The same for a drag. `{target}` stands for the id of the shape that it is dropped on.
---@field preview? MoveText It shows only while the pointer is over something that would make this move.

---@class Rectangle: Style
---@field at Place Its centre.
---@field size Place Its width and height.
---@field rounding? number The radius of its corners.

---@class Circle: Style
---@field at Place
---@field radius number

---@class Line: Style
---@field points Place[]
---@field width? number

---@class Arrow: Style
---@field from Place
---@field to Place
---@field width? number

---@class Sector: Circle
---@field angles number[] Where it begins and ends, in radians.

---@class Label: Style
---@field at Place
---@field text string|number
---@field size? number

---@class Icon: Style
---@field at Place
---@field name string
---@field size? number

---@class PlayingCard: Style
---@field at Place
---@field size Place
---@field title? string|number|false With none, the card lies face down.
---@field text? string

---@class Button: Style
---@field at Place
---@field size Place
---@field label string

---@class Tiles: Style
---@field rows string[] A character for each tile.
---@field legend table<string, Colour> The colour of each character that is drawn.
---@field corner? Place Its top left.
---@field tile? number The side of one tile.

---What `draw` draws on. Later shapes cover earlier ones, and y runs downwards.
---@class Picture
local Picture = {}

---Says how large the picture is, in units of your own. It is scaled to fit.
---@param width number
---@param height number
function Picture:size(width, height) end

---Puts the shapes that follow in a layer. A replay stores a layer only when it changes.
---@param name string
function Picture:layer(name) end

---Tells a person what they can do.
---@param text string
function Picture:prompt(text) end

---Gives what stands beside each seat's name, in place of its score.
---@param badges (string|number)[]
function Picture:badges(badges) end

---Draws `{ at, size, rounding }`.
---@param shape Rectangle
function Picture:rectangle(shape) end

---Draws `{ at, radius }`.
---@param shape Circle
function Picture:circle(shape) end

---Draws `{ points, width }`.
---@param shape Line
function Picture:line(shape) end

---Draws `{ from, to, width }`.
---@param shape Arrow
function Picture:arrow(shape) end

---Draws `{ at, radius, angles }`.
---@param shape Sector
function Picture:sector(shape) end

---Draws `{ at, text, size }`.
---@param shape Label
function Picture:text(shape) end

---Draws `{ at, name, size }`.
---@param shape Icon
function Picture:icon(shape) end

---Draws `{ at, size, title, text }`.
---@param shape PlayingCard
function Picture:card(shape) end

---Draws `{ at, size, label, click }`.
---@param shape Button
function Picture:button(shape) end

---Draws `{ rows, legend, corner, tile }`.
---@param shape Tiles
function Picture:tiles(shape) end

---@class GridMap
---@field rows string[] A character for each tile. `#` is a wall.
---@field costs? table<string, integer> What a step onto each character costs, from 1 to 255, or 0 for a wall.
---@field diagonals? boolean Whether a step may be diagonal. It may, unless this is false.

---@class WaypointMap
---@field points Place[]
---@field links integer[][] Chains of the points' numbers. Each can be walked both ways.

---@class MeshMap
---@field points Place[]
---@field polygons integer[][] The numbers of each convex polygon's corners.

---Path search. Each function gives the points to go through and their cost, or nil and the reason.
paths = {}

---Finds the cheapest way over a grid of tiles that are 1 across. It gives their centres.
---@param map GridMap
---@param from Place
---@param to Place
---@return Vector[]? way
---@return number|string cost
function paths.on_grid(map, from, to) end

---Finds the shortest way between the waypoints that are nearest to two places.
---@param map WaypointMap
---@param from Place
---@param to Place
---@return Vector[]? way
---@return number|string cost
function paths.on_waypoints(map, from, to) end

---Finds a way over a mesh, pulled tight round its corners.
---@param map MeshMap
---@param from Place
---@param to Place
---@return Vector[]? way
---@return number|string cost
function paths.on_mesh(map, from, to) end
