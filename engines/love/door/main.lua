local tickwright = require("tickwright")

local runtime, visitor

---@param arguments string[]
function love.load(arguments)
  local api = tickwright.api("house")
  api:intent("knock(times: integer)", "Knocks on the door.", function(_, times)
    print("knock " .. times)
    io.stdout:flush()
  end)

  runtime = api:open({ folder = love.filesystem.getSource() .. "/ai", watches = true })
  visitor = runtime:spawn("door", { entity = 1 })
  if arguments[1] then runtime:listen(arguments[1], os.getenv("TICKWRIGHT_TOKEN")) end
end

---@param seconds number
function love.update(seconds)
  visitor:tick(seconds)
  runtime:update()
  for line in runtime:log() do print(line) end
end
