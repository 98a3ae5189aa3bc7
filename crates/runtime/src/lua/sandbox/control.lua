-- Errors and coroutines. Once the budget is spent the hook raises an error on every instruction, so catching it gains
-- nothing.

---@type table<string, function>, table<string, any>
local native, sandbox = ...
local globals = sandbox.globals
local error, pcall, select, type = error, pcall, select, type
local create, raw_resume, running, status, yield =
  coroutine.create, coroutine.resume, coroutine.running, coroutine.status, coroutine.yield

---Makes the runtime's own errors look like any other, and takes the lines of our own files out of them.
---@param ok boolean
---@param ... any
---@return boolean ok
---@return any ...
local function with_plain_error(ok, ...)
  if ok then return ok, ... end
  local problem = ...
  if type(problem) == "userdata" then return false, native.describe(problem) end
  if type(problem) == "string" then
    local _, last = string.find(problem, "^%[tickwright%]:%d+: ")
    if last then return false, string.sub(problem, last + 1) end
  end
  return false, problem
end

---@param ... any
---@return boolean ok
---@return any ...
local function safe_pcall(...) return with_plain_error(pcall(...)) end
globals.pcall = safe_pcall

---Lua runs a handler where the error arose, which can be where the budget cannot stop it.
---@param run function
---@param handler function
---@param ... any
---@return boolean ok
---@return any ...
function globals.xpcall(run, handler, ...)
  local function handled(ok, ...)
    if ok then return true, ... end
    return false, (select(2, safe_pcall(handler, (...))))
  end
  return handled(safe_pcall(run, ...))
end

---@param thread thread
---@param ... any
---@return boolean ok
---@return any ...
local function resume(thread, ...) return with_plain_error(raw_resume(thread, ...)) end

---@param ok boolean
---@param ... any
---@return any ...
local function raise(ok, ...)
  if not ok then error((...), 0) end
  return ...
end

---Stands for the thread that a leaf runs in, which a script must never be able to resume.
---@type thread?
local outermost

sandbox.libraries.coroutine = {
  create = create, resume = resume, status = status, yield = yield,
  isyieldable = native.in_own_coroutine,
  wrap = function(body)
    local thread = create(body)
    return function(...) return raise(resume(thread, ...)) end
  end,
  running = function()
    if native.in_own_coroutine() then return running(), false end
    outermost = outermost or create(error)
    return outermost, true
  end,
  close = native.framed(function(thread)
    -- The hook no longer fires in a coroutine that it has stopped, so nothing more may run in a dead one.
    if status(thread) == "dead" then return true end
    return with_plain_error(coroutine.close(thread))
  end),
}

local function check_can_yield()
  if native.in_own_coroutine() then error("an action cannot wait or yield from inside a coroutine of its own", 0) end
end
sandbox.check_can_yield = check_can_yield

function sandbox.yield_tick()
  check_can_yield()
  yield()
end

sandbox.xpcall = xpcall

---The message handler of every action.
---@param problem any
---@return any
function sandbox.note_traceback(problem)
  native.note_traceback()
  return problem
end
