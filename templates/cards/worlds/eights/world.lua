-- Eights: be the first to get rid of your cards. A move is a card such as "7H", or "draw", or "pass".
--
-- A view has the same shape as the state, with "?" for each card that the seat cannot see. Trees and searches get only
-- the view, and `sample` deals the unseen cards at random, so that a search can play on.

local cards = require("cards")

---@class EightsState
---@field hands string[][]
---@field stock string[]
---@field pile string[] The cards that have been played. The last is on top.
---@field turn integer
---@field passes integer How many seats in a row have passed.

---@param state EightsState
---@param seat integer
---@return integer
local function next_seat(state, seat) return seat % #state.hands + 1 end

---@param state EightsState
---@param seat integer
---@return string[]
local function playable(state, seat)
  local found = {}
  for _, card in ipairs(state.hands[seat]) do
    if cards.goes_on(card, state.pile[#state.pile]) then found[#found + 1] = card end
  end
  return found
end

---@param state EightsState
---@param seat integer
local function draw_card(state, seat)
  if #state.stock > 0 then cards.add(state.hands[seat], table.remove(state.stock)) end
end

---Counts the cards of a hand that have some rank or suit.
---@param hand string[]
---@param rank_or_suit string?
---@return integer
local function count(hand, rank_or_suit)
  local found = 0
  for _, card in ipairs(hand) do
    if cards.rank(card) == rank_or_suit or cards.suit(card) == rank_or_suit then found = found + 1 end
  end
  return found
end

---@param view EightsState
---@param seat integer
---@return integer
local function fewest_of_rivals(view, seat)
  local fewest = #cards.PACK
  for other, hand in ipairs(view.hands) do
    if other ~= seat then fewest = math.min(fewest, #hand) end
  end
  return fewest
end

---@param pile string[]
local function hide(pile)
  for place = 1, #pile do pile[place] = cards.HIDDEN end
end

---@type Rules
return {
  format = 1,
  title = "Eights",
  how_to_play = {
    "Play a card of the same suit or rank as the one on top, or draw a card. An 8 goes on anything, "
      .. "and a 2 makes the next player draw two.",
    "The first with no cards wins. If the stock is gone and nobody can play, the smallest hand wins.",
  },
  seats = { min = 2, max = 4, usual = 2 },
  options = { hand = { type = "integer", default = 7, min = 3, max = 10, doc = "How many cards each is dealt." } },

  start = function(setup)
    local state = { hands = {}, stock = cards.shuffled({}), turn = 1, passes = 0 }
    for seat = 1, setup.seats do
      state.hands[seat] = {}
      for _ = 1, setup.options.hand do draw_card(state, seat) end
    end
    state.pile = { table.remove(state.stock) }
    return state
  end,

  to_move = function(state) return state.turn end,

  moves = function(state)
    local moves = playable(state, state.turn)
    if #state.stock > 0 then table.insert(moves, "draw") end
    return #moves > 0 and moves or { "pass" }
  end,

  apply = function(state, move)
    local seat, hand = state.turn, state.hands[state.turn]
    state.turn = next_seat(state, seat)
    state.passes = move == "pass" and state.passes + 1 or 0
    if move == "draw" then draw_card(state, seat) end
    for place = #hand, 1, -1 do
      if hand[place] == move then table.insert(state.pile, table.remove(hand, place)) end
    end
    if cards.rank(move) == "2" then
      draw_card(state, state.turn)
      draw_card(state, state.turn)
    end
  end,

  outcome = function(state)
    for seat, hand in ipairs(state.hands) do
      if #hand == 0 then return { winner = seat } end
    end
    if state.passes < #state.hands then return nil end
    local scores = {}
    for seat, hand in ipairs(state.hands) do scores[seat] = -#hand end
    return { scores = scores }
  end,

  -- This is given a copy of the state, and so may change it.
  observe = function(state, seat)
    hide(state.stock)
    for other, hand in ipairs(state.hands) do
      if other ~= seat then hide(hand) end
    end
    return state
  end,

  sample = function(view, seat)
    local seen = {}
    for _, card in ipairs(view.pile) do seen[card] = true end
    for _, card in ipairs(view.hands[seat]) do seen[card] = true end
    view.stock = cards.shuffled(seen)
    for other, hidden in ipairs(view.hands) do
      if other ~= seat then
        view.hands[other] = {}
        for _ = 1, #hidden do draw_card(view, other) end
      end
    end
    return view
  end,

  -- A spectator sees every hand.
  reveal = function(state) return state end,

  features = function(view, seat)
    local hand = view.hands[seat]
    return { cards = #hand, eights = count(hand, "8"), rival_cards = fewest_of_rivals(view, seat) }
  end,
  weights = { cards = -2, eights = 1, rival_cards = 2 },

  move_features = function(view, seat, move)
    local hand, rank = view.hands[seat], cards.rank(move)
    local same_suit = rank and count(hand, cards.suit(move)) or 0
    return { draws = move == "draw", is_eight = rank == "8", is_two = rank == "2", same_suit = same_suit }
  end,

  queries = {
    playable = { doc = "Our cards that can go on the pile.", returns = "string[]", run = playable },
    rank = {
      doc = "A card's rank: 2 to 10, J, Q, K or A.",
      params = { card = { type = "text" } },
      returns = "string",
      run = function(_, _, card) return cards.rank(card) end,
    },
    suit_length = {
      doc = "How many cards we hold of a card's suit.",
      params = { card = { type = "text" } },
      returns = "integer",
      run = function(view, seat, card) return count(view.hands[seat], cards.suit(card)) end,
    },
    next_hand_size = {
      doc = "How many cards the next player holds.",
      returns = "integer",
      run = function(view, seat) return #view.hands[next_seat(view, seat)] end,
    },
  },

  describe = function(_, move) return cards.rank(move) and "play " .. cards.name(move) or move end,
  narrate = function(_, move)
    if cards.rank(move) then return "plays " .. cards.name(move) end
    return move == "draw" and "draws a card" or "passes"
  end,

  draw = require("draw"),
}
