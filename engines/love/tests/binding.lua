-- Run it with luajit, from engines/love, and give it a folder to write in.

local tickwright = require("tickwright")

local paid, cancels, task = 0, 0, nil
local api = tickwright.api("test")
api:query("echo(what: any)", "", function(_, what) return what end)
api:query("ask", "", function() return nil, "not today" end)
api:query("crash", "", function() error("the game broke") end)
api:query("garble", "", function() return print end)
api:move("pay(amount: number?, more: number = 1)", "", function(_, amount, more) paid = paid + (amount or 0) + more end)
api:intent("beg", "", function() paid = -1 end, function() return nil, "no begging" end)
api:task("travel", "", function(started) task = started end, function() cancels = cancels + 1 end)
api:task("fly", "", function() return nil, "no wings" end, function() end)
api:condition("is_seven", "", function(entity) return entity == 7 end)

local function project_of(root, keys)
  return { files = { ["trees/t.ron"] = ("Tree(format: 1, blackboard: {%s}, root: %s)"):format(keys or "", root) } }
end

local runtime
local function running(root, keys)
  if runtime then runtime:close() end
  runtime = api:open(project_of(root, keys))
  return runtime:spawn("t", { entity = 7, name = "Seven", profile = { fee = 3 } })
end

local function lua(code) return ('Action(lua: "%s")'):format(code) end

local function refused(words, work, ...)
  local has_worked, why = pcall(work, ...)
  assert(not has_worked and tostring(why):find(words, 1, true), why)
end

local tests = {}

function tests.values_go_through_the_runtime_and_come_back_while_the_collector_runs()
  local agent = running(lua("bb.back = world:echo(bb.given)"), '"given": Any(), "back": Any()')
  local big = require("ffi").new("uint64_t", -2)
  local pause = collectgarbage("setpause", 0)
  for round = 1, 200 do
    agent:set("given", { [17] = 0.5, items = { false, "é\0" .. round, tickwright.vec(1, 2, 3), big, {} } })
    assert(agent:tick(1) == "success")
    local back = agent:get("back")
    assert(back[17] == 0.5 and back.items[1] == false and back.items[2] == "é\0" .. round)
    assert(back.items[3].z == 3 and back.items[4] == big and next(back.items[5]) == nil)
  end
  collectgarbage("setpause", pause)
  local loop = {}
  loop[1] = loop
  refused("contains itself", agent.set, agent, "given", loop)
end

function tests.mistakes_are_errors_that_name_their_cause()
  local old = running("Succeed()")
  local agent = running('Condition(leaf: "is_seven")')
  refused("has been closed", old.tick, old, 1)
  refused("no key `gone`", agent.get, agent, "gone")
  refused("not a type", api.event, api, "go(to: place)", "")
  refused("trees/t.ron", runtime.reload, runtime, project_of("Nonsense("))
  assert(agent:tick(1) == "success" and runtime:spawn("t", { entity = 8 }):tick(1) == "failure")
  assert(api:manifest():find('"travel"') and not agent:is_paused())
end

function tests.an_error_is_a_fault_and_a_refusal_is_not()
  assert(running(lua("return select(2, world:ask()) == 'not today' and not world:beg()")):tick(1) == "success")
  assert(select(2, runtime:log()()) == "refusal" and paid >= 0)
  local flier = running('Action(leaf: "fly")')
  assert(flier:tick(1) == "failure" or flier:tick(1) == "failure")
  for call, words in pairs({ crash = "the game broke", garble = "cannot be given a function" }) do
    local agent = running(lua("world:" .. call .. "()"))
    assert(agent:tick(1) == "fault" and agent:fault():find(words))
    agent:reset()
    assert(agent:fault() == nil)
  end
end

function tests.a_task_outlasts_a_saved_game()
  local root, keys = 'Action(leaf: "travel", into: "n")', '"n": Number(scope: Group)'
  local agent = running(root, keys)
  agent:tick(1)
  agent:set_group(5)
  refused("cancelled", agent.complete, agent, task)
  assert(cancels == 1 and agent:tick(1) == "running" and task.entity == 7)
  local saved = runtime:save()
  running(root, keys)
  runtime:restore(saved)
  agent = runtime:find(7)
  agent:complete(task, 42)
  assert(agent:tick(1) == "success" and runtime:spawn("t", { entity = 8, group = 5 }):get("n") == 42)
  agent:tick(1)
  agent:fail(task, "lost")
  assert(agent:tick(1) == "failure")
end

function tests.the_recorder_keeps_a_fault_and_the_picture()
  local agent = running(lua("world:crash()"))
  runtime:record(10)
  assert(runtime:write_recording(arg[1], "fault", true) == nil)
  runtime:show(4, 4, { { form = "label", colour = 0, x = 2, y = 2, size = 1, text = "The gate" } })
  agent:tick(1)
  local recording = assert(io.open(runtime:write_recording(arg[1], "fault", true))):read("*a")
  assert(recording:find("the game broke") and recording:find("The gate"))
end

-- LuaJIT would abort here, if it had compiled the call.
function tests.a_hot_loop_can_make_its_first_callback_late()
  running(lua("if bb.pays then world:pay(nil, ctx.profile.fee) end"), '"pays": Bool()')
  local agent = runtime:find(7)
  local before = paid
  for tick = 1, 5000 do
    if tick == 4001 then agent:set("pays", true) end
    agent:tick(0.1)
  end
  assert(paid - before == 3000, agent:fault())
end

local count = 0
for _, test in pairs(tests) do
  test()
  count = count + 1
end
print(count .. " tests passed")
