-- A card is a text: its rank and then its suit, such as "7H" or "10S". One that cannot be seen is "?".

local cards = { HIDDEN = "?" }

local RANKS = { "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A" }
local SUITS = { "C", "D", "S", "H" }
local SUIT_NAMES = { C = "clubs", D = "diamonds", S = "spades", H = "hearts" }

---The whole pack, in the order in which a hand is held.
---@type string[]
cards.PACK = {}

---@type table<string, string>, table<string, string>, table<string, integer>
local rank_of, suit_of, place_of = {}, {}, {}

for _, suit in ipairs(SUITS) do
  for _, rank in ipairs(RANKS) do
    local card = rank .. suit
    table.insert(cards.PACK, card)
    rank_of[card], suit_of[card], place_of[card] = rank, suit, #cards.PACK
  end
end

---@param card string
---@return string
function cards.rank(card) return rank_of[card] end

---@param card string
---@return string
function cards.suit(card) return suit_of[card] end

---@param card string
---@return string
function cards.name(card) return "the " .. rank_of[card] .. " of " .. SUIT_NAMES[suit_of[card]] end

---@param card string
---@param top string
---@return boolean
function cards.goes_on(card, top)
  return rank_of[card] == "8" or rank_of[card] == rank_of[top] or suit_of[card] == suit_of[top]
end

---Puts a card in its place in a hand.
---@param hand string[]
---@param card string
function cards.add(hand, card)
  local place = #hand + 1
  while place > 1 and place_of[hand[place - 1]] > place_of[card] do place = place - 1 end
  table.insert(hand, place, card)
end

---Gives the cards of the pack that are not left out, in a random order.
---@param left_out table<string, boolean>
---@return string[]
function cards.shuffled(left_out)
  local pile = {}
  for _, card in ipairs(cards.PACK) do
    if not left_out[card] then
      local place = math.random(#pile + 1)
      pile[#pile + 1] = pile[place]
      pile[place] = card
    end
  end
  return pile
end

return cards
