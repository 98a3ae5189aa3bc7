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

---One of the two players.
---@class Investor
---@field health integer The game is lost at 0.
---@field capital integer Dollars that can be spent now.
---@field income integer Dollars that capital was last refilled to.
---@field debt integer Dollars owed.
---@field credit integer Dollars that can still be borrowed.
---@field hand_size integer Cards in hand.
---@field deck_size integer Cards left to draw.

---A card in a hand or discard pile, or a company on a board. Its numbers are today's.
---@class Card
---@field id integer What commands call it; the card itself will do too. 0 in a discard pile.
---@field name string
---@field cost integer In dollars.
---@field attack integer The damage that it deals.
---@field health integer The damage that would end it.
---@field worth number What it adds to `evaluate` on a board.
---@field sector "tech"|"energy"|"banking"|"farming"|"retail"|"media"
---@field is_event boolean Whether it is an event, with no attack, health or worth.
---@field defender boolean Whether it must be attacked first.
---@field insured boolean Whether it will ignore the next damage.
---@field ready boolean Whether it could attack now; in a hand, as soon as it is bought.

---A move. Scripts can write their own: `{ kind = "borrow", amount = 1000 }`.
---@class Move
---@field kind "mulligan"|"buy"|"attack"|"borrow"|"repay"|"end"
---@field name? string In words, for logs and the debugger.
---@field card? integer The id of the card that is bought, or of the attacker.
---@field target? integer The id of the company aimed at. An attack without one is on the rival.
---@field amount? integer Dollars spent, borrowed or repaid.
---@field cards? integer[] The ids that a mulligan exchanges.

---A move that has been made.
---@class Played
---@field kind "mulligan"|"buy"|"attack"|"borrow"|"repay"|"end"
---@field ours boolean Whether we made it.
---@field turn integer When.
---@field card? string The name of the card that was bought, or of the attacker.
---@field target? string The name of the company aimed at.
---@field amount? integer Dollars borrowed or repaid, or cards exchanged.

---A deck that the rival may be playing.
---@class DeckGuess
---@field name string Of its file.
---@field chance number From 0 to 1.

---A change to the market, for both investors.
---@class Trend
---@field name string Of the card that began it.
---@field sector? "tech"|"energy"|"banking"|"farming"|"retail"|"media" Nil for every sector.
---@field attack integer Added to companies' attack.
---@field cost integer Added to prices.
---@field rate integer Added to the rate.
---@field turns integer How many are left, counting this one and both players'.

---What some moves would change.
---@class Effect
---@field gain number In `evaluate`.
---@field healing integer Added to our health.
---@field damage integer Taken from the rival's health.
---@field drawn integer The cards that we would draw.
---@field discarded integer The cards that would leave the rival's hand.
---@field taken number The worth that the rival's board would lose.
---@field strengthens boolean Whether a company that we have now would gain attack.
---@field goes_on boolean Whether it would still be our move.

---The game as we see it, now or after some moves.
---@class Position
---@field our_move boolean Whether we move next.
---@field result? "won"|"lost"|"drawn" Nil while the game goes on.
---@field me Investor In Fantasy Markets, our own investor.
---@field opponent Investor The rival investor.
---@field board Card[] Our companies.
---@field opponent_board Card[] The rival's companies.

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

---Our own investor.
---@return Investor
function World:me() end

---The rival investor.
---@return Investor
function World:opponent() end

---Whether the opening hands are still being chosen.
---@return boolean
function World:is_mulligan() end

---The cards in our hand.
---@return Card[]
function World:hand() end

---The cards in our hand that we can buy now.
---@return Card[]
function World:playable() end

---Our companies.
---@return Card[]
function World:board() end

---The rival's companies.
---@return Card[]
function World:opponent_board() end

---Our discard pile, oldest first.
---@return Card[]
function World:discard() end

---The rival's discard pile, oldest first.
---@return Card[]
function World:opponent_discard() end

---The decks that the rival may be playing, by the cards that it has shown. The likeliest is first.
---@return DeckGuess[]
function World:likely_decks() end

---Interest a turn, in per cent.
---@return integer
function World:rate() end

---What is moving the market, oldest first.
---@return Trend[]
function World:trends() end

---The attack of our companies that are ready, added up.
---@return integer
function World:reach() end

---The attack of all the rival's companies, added up.
---@return integer
function World:threat() end

---The card in our hand, or the company on either board, that has this id.
---@param id Card|integer
---@return Card?
function World:card(id) end

---Whether a card in our hand, or a company on either board, has an effect of this kind.
---@param card Card|integer
---@param effect "damage"|"heal"|"draw"|"buff"|"weaken"|"grant"|"summon"|"clone"|"revive"|"return"|"discard"|"capital"|"rate"|"forgive"|"market"|"in_debt"
---@param when? "purchase"|"bankruptcy"|"turn_start"|"turn_end" Counts only effects that happen then. An event's are on purchase.
---@return boolean
function World:does(card, effect, when) end

---The moves that we have made so far in this turn, oldest first.
---@return Played[]
function World:this_turn() end

---The moves of both players so far, oldest first.
---@param most? integer Gives only so many of the latest.
---@return Played[]
function World:history(most) end

---What the moves would change. It costs far less than `what_if`. Nil if one is not legal.
---@param moves Move|Move[] A move of ours, or several in a row. Any after the game's end are ignored.
---@return Effect?
function World:effect(moves) end

---The moves that we may make: purchases, attacks, loans, and ending the turn.
---@param kind? "mulligan"|"buy"|"attack"|"borrow"|"repay"|"end"|"fight"|"face" Gives only these. An attack on a company is a fight, and one on the rival is face.
---@param after? Move|Move[] A move of ours, or several in a row. Any after the game's end are ignored.
---@return Move[]
function World:moves(kind, after) end

---The health that the moves would take from the rival. Nil if one is not legal.
---@param moves Move|Move[] A move of ours, or several in a row. Any after the game's end are ignored.
---@return integer?
function World:damage(moves) end

---Begins a rehearsal in which the rival's unseen cards are guessed from those that it has shown, and not from its list.
---@return true? done
---@return string? reason # Why it was refused.
function World:infer_deck() end

---Points at a card, for a time that is added to our next move's. It costs no ticks.
---@param card Card|integer In our hand, or on either board.
---@param seconds number
---@return true? done
---@return string? reason # Why it was refused.
function World:hover(card, seconds) end

---Enlarges a card to read it, for a time that is added to our next move's. It costs no ticks.
---@param card Card|integer In our hand, or on either board.
---@param seconds number
---@return true? done
---@return string? reason # Why it was refused.
function World:read(card, seconds) end

---Lifts a card, for a time that is added to our next move's. It costs no ticks.
---@param card Card|integer In our hand, or on either board.
---@param seconds number
---@return true? done
---@return string? reason # Why it was refused.
function World:pick_up(card, seconds) end

---Exchanges these cards of the opening hand.
---@param cards? (Card|integer)[] With none, the hand is kept.
---@return true? done
---@return string? reason # Why it was refused.
function World:mulligan(cards) end

---Buys a company or an event from our hand.
---@param card Card|integer
---@param target? Card|integer For a card that is aimed.
---@return true? done
---@return string? reason # Why it was refused.
function World:buy(card, target) end

---Attacks with one of our companies.
---@param attacker Card|integer
---@param target? Card|integer With none, the rival investor.
---@return true? done
---@return string? reason # Why it was refused.
function World:attack(attacker, target) end

---Adds to this turn's capital, and to our debt.
---@param amount integer In dollars, in steps of 1000.
---@return true? done
---@return string? reason # Why it was refused.
function World:borrow(amount) end

---Pays off debt, unless we have borrowed this turn.
---@param amount integer In dollars, in steps of 1000.
---@return true? done
---@return string? reason # Why it was refused.
function World:repay(amount) end

---Passes the turn to the rival.
---@return true? done
---@return string? reason # Why it was refused.
function World:end_turn() end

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
