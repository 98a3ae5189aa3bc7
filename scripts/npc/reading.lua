-- What an NPC makes of the game: who would win a race, what the rival plays, and how it feels about it all.

-- In points of attack and health: a lead that can be felt, and a turn's change in it that can.
local LEAD, SWING = 14, 12

---@param board Card[]
---@return integer attack
---@return integer shelter The health of its Defenders.
local function strength(board)
  local attack, shelter = 0, 0
  for _, company in ipairs(board) do
    attack = attack + company.attack
    if company.defender then shelter = shelter + company.health end
  end
  return attack, shelter
end

condition("wins_a_race", {
  doc = "True when we would finish the rival first, if both sides only attacked from now on.",
  params = { by = { type = "integer", default = 0, min = -5, max = 5, doc = "With this many turns to spare." } },
  run = function(ctx, args)
    local now = ctx.world:position()
    local our_attack, our_shelter = strength(now.board)
    local their_attack, their_shelter = strength(now.opponent_board)
    local we_need = math.ceil((now.opponent.health + their_shelter) / math.max(our_attack, 1))
    local they_need = math.ceil((now.me.health + our_shelter) / math.max(their_attack, 1))
    return we_need + args.by <= they_need
  end,
})

condition("rival_plays", {
  doc = "True when the cards that the rival has shown point to a deck. Only a hard NPC can tell.",
  params = {
    deck = { type = "text", default = "blue_chip", doc = "A file under data/decks/, without .ron." },
    chance = { type = "number", default = 0.8, min = 0, max = 1, doc = "How sure it must be." },
  },
  run = function(ctx, args)
    local likeliest = ctx.profile.difficulty == "hard" and ctx.world:likely_decks()[1]
    return likeliest and likeliest.name == args.deck and likeliest.chance >= args.chance or false
  end,
})

condition("is_beaten", {
  doc = "True when nothing stands between us and companies that can finish us.",
  run = function(ctx)
    local _, shelter = strength(ctx.world:board())
    return shelter == 0 and ctx.world:threat() >= ctx.world:me().health
  end,
})

action("take_to_heart", {
  doc = "Sets `bb.mood` from how the game stands and how it has turned since this last ran, and shows it.",
  run = function(ctx)
    local world = ctx.world
    -- The first turns swing only because the boards are empty.
    local lead = world:turn() > 4 and world:evaluate() or 0
    local swing = lead - (ctx.memory.lead or lead)
    ctx.memory.lead = lead
    local mood = "calm"
    if swing < -SWING then
      mood = "frustrated"
    elseif lead < -LEAD or world:threat() * 2 >= world:me().health then
      mood = "worried"
    elseif lead > LEAD / 2 then
      mood = "confident"
    end
    if mood ~= ctx.bb.mood then world:feel(mood) end
    ctx.bb.mood = mood
  end,
})

action("say", {
  doc = "Shows a few words beside the NPC's face, with its next move.",
  params = { words = { type = "text", default = "Hello!" } },
  run = function(ctx, args) return ctx.world:emote(args.words) end,
})

action("concede", {
  doc = "Looks at the table for a moment, and gives up.",
  run = function(ctx)
    ctx.world:think(1.5 + 3 * math.random())
    return ctx.world:concede()
  end,
})
