-- `ctx` and what hangs from it. Each is an empty table whose metamethods reach the tick in progress.

---@type table<string, function>, table<string, any>, table<string, function>, string[], string[]
local native, sandbox, calls, moves, tasks = ...
local framed, yield_tick = sandbox.framed, sandbox.yield_tick

---@param index table|function
---@param newindex function
---@param snapshot? function Gives what `pairs` should walk.
---@return table
local function proxy(index, newindex, snapshot) return sandbox.view_of(snapshot or {}, index, newindex) end

-- A second move in one tick waits for the next.
for _, name in ipairs(moves) do
  local make_move = calls[name]
  calls[name] = framed(function(...)
    while native.must_wait() do yield_tick() end
    return make_move(...)
  end)
end

-- The action is not resumed until its task has ended.
for _, name in ipairs(tasks) do
  local start = calls[name]
  calls[name] = framed(function(...)
    sandbox.check_can_yield()
    start(...)
    yield_tick()
    return native.task_ending()
  end)
end

local world = proxy(setmetatable(calls, { __index = native.unknown_call }), sandbox.refuse_change)
local bb = proxy(native.read, native.write, native.all_keys)

local members = {
  bb = bb,
  world = world,
  memory = proxy(native.recall, native.remember, native.all_memory),
  event = native.event,
  events = native.events,
  emit = native.emit,
  emit_group = native.emit_group,
  draw = proxy(sandbox.draw, sandbox.refuse_change),
  on_halt = native.on_halt,
  on_exit = native.on_exit,
  yield = framed(yield_tick),
  wait = framed(function(self, seconds)
    if native.start_wait(self, seconds) then yield_tick() end
  end),
}

local ctx = proxy(setmetatable(members, { __index = native.member }), function(_, name)
  error("`ctx." .. tostring(name) .. "` cannot be set; keep it in `ctx.memory` or `ctx.bb`", 2)
end)

---Arguments given as keys, and mistakes, fall through to the runtime.
local looked_up = { __index = native.argument }

---@param constants table<string, any>
---@return table
local function make_args(constants)
  return proxy(setmetatable(constants, looked_up), sandbox.refuse_change, native.all_arguments)
end

---Names what every VM has, for a saved clean-up to refer to.
---@return table<string, any>
local function landmarks()
  local all = { ctx = ctx, Vector = sandbox.vector_metatable }
  local holders = { ["ctx."] = members, ["world."] = calls, ["draw."] = sandbox.draw, [""] = sandbox.globals }
  for name, library in next, sandbox.libraries do holders[name .. "."] = sandbox.data_of(library) end
  for prefix, holder in next, holders do
    for name, member in next, holder do all[prefix .. name] = member end
  end
  return all
end

local inline_globals = sandbox.make_environment({ ctx = ctx, bb = bb, world = world, require = native.require })
return ctx, make_args, inline_globals, landmarks
