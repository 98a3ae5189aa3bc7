-- Draws the table. The viewer's hand is at the bottom, and the others are along the top in the order of play.

local cards = require("cards")

local WIDTH, HEIGHT = 16, 10
local SYMBOLS = { C = "♣", D = "♦", S = "♠", H = "♥" }
local INKS = { C = "#20242c", D = "#c62838", S = "#20242c", H = "#c62838" }

---A card has its name as its id, so it glides from a hand to the pile.
---@param picture Picture
---@param card string
---@param at Vector
---@param scale number
---@param click string|false The move that a click on it makes.
local function draw_card(picture, card, at, scale, click)
  local size = vec(1.7, 2.4) * scale
  if card == cards.HIDDEN then
    picture:card({ at = at, size = size, colour = "accent", click = click, tooltip = click and "The stock" })
    return
  end
  local suit = cards.suit(card)
  picture:rectangle({
    at = at, size = size, rounding = 0.16 * scale, colour = "#f7f4ec", outline = "#8b8f99", outline_width = 0.02,
    id = card, click = click, tooltip = cards.name(card),
  })
  local function write(text, offset, height, part)
    local place = at + offset * scale
    picture:text({ at = place, text = text, size = height * scale, colour = INKS[suit], id = card .. part })
  end
  write(cards.rank(card), vec(-0.5, -0.85), 0.5, " rank")
  write(SYMBOLS[suit], vec(-0.5, -0.38), 0.4, " pip")
  write(SYMBOLS[suit], vec(0.25, 0.5), 0.95, " suit")
end

---@param picture Picture
---@param hand string[]
---@param centre Vector
---@param width number The most room that it may take.
---@param scale number
---@param can_click boolean
local function draw_hand(picture, hand, centre, width, scale, can_click)
  local gap = math.min(1.8 * scale, (width - 1.7 * scale) / math.max(#hand - 1, 1))
  for place, card in ipairs(hand) do
    draw_card(picture, card, centre + vec((place - (#hand + 1) / 2) * gap, 0), scale, can_click and card)
  end
end

---@param view EightsState
---@param picture Picture
---@param viewer integer?
return function(view, picture, viewer)
  picture:size(WIDTH, HEIGHT)
  picture:prompt("play a card, or click the stock to draw")
  local seats, nearest = #view.hands, viewer or 1

  picture:layer("piles")
  if #view.stock > 0 then draw_card(picture, cards.HIDDEN, vec(6.7, 4.6), 1, "draw") end
  picture:text({ at = { 4.6, 4.6 }, text = #view.stock .. " left", size = 0.45, colour = "muted" })
  for place = math.max(#view.pile - 1, 1), #view.pile do
    draw_card(picture, view.pile[place], vec(9.3, 4.6) + vec(0.12, 0.08) * (place - #view.pile), 1, false)
  end

  local badges = {}
  for seat, hand in ipairs(view.hands) do
    badges[seat] = #hand == 1 and "1 card" or #hand .. " cards"
    local turns_away = (seat - nearest) % seats
    local width = turns_away == 0 and WIDTH or WIDTH / (seats - 1)
    local centre = turns_away == 0 and vec(WIDTH / 2, 8.3) or vec((turns_away - 0.5) * width, 1.3)
    local scale = turns_away == 0 and 1 or 0.7
    picture:layer("hand " .. seat)
    picture:rectangle({
      at = centre, size = { width - 0.2, 2.4 * scale + 0.6 }, rounding = 0.3,
      colour = seat, opacity = seat == view.turn and 0.3 or 0.1,
    })
    draw_hand(picture, hand, centre, width - 0.8, scale, turns_away == 0)
  end
  picture:badges(badges)
end
