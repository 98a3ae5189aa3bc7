-- Tickwright's runtime for LÖVE, or any other LuaJIT, over the C library. The manual's page is docs/love.md.
--
-- A call that fails raises an error with the cause. An error in one of your callbacks faults the agent that called it.

local ffi = require("ffi")

-- LuaJIT aborts if compiled code calls C that calls back, so nothing in this file may be compiled.
jit.off(true, true)

-- From tickwright.h. A handle is declared as the number that it holds.
ffi.cdef([[
typedef struct { uint64_t runtime, id; } tw_agent;
typedef struct { uint64_t entity, id; } tw_task;
typedef struct tw_value {
  uint32_t type, count;
  union { double number; uint64_t entity; const char *text; double axes[3]; const struct tw_value *items; };
} tw_value;
typedef struct {
  void *game, *user; uint64_t entity; const tw_value *args; uint32_t arg_count; bool is_starting; tw_task task;
} tw_call;
typedef int32_t (*tw_callback)(tw_call *);
typedef struct { int32_t kind; const char *signature, *doc; tw_callback run, stop, check; void *user; } tw_declaration;
typedef struct { const char *path; const void *bytes; size_t size; } tw_file;
typedef struct { const char *folder; const tw_file *files; size_t file_count; } tw_project;
typedef struct { tw_project project; void *game; uint32_t threads; bool watches; } tw_options;
typedef struct { const char *tree; uint64_t entity, seed, group; const char *name; tw_value *profile; } tw_spawning;
typedef struct {
  int32_t form; uint32_t colour; float x, y, x2, y2, size; bool is_actor; uint64_t entity; const char *text;
} tw_shape;

const char *tw_last_error(void);
bool tw_api_new(uint32_t, const char *, uint64_t *);
bool tw_api_declare(uint64_t, const tw_declaration *);
bool tw_api_manifest(uint64_t, const char **);
bool tw_api_free(uint64_t);
bool tw_answer(tw_call *, const tw_value *);
bool tw_open(uint64_t, const tw_options *, uint64_t *);
bool tw_close(uint64_t);
bool tw_reload(uint64_t, const tw_project *);
bool tw_update(uint64_t);
bool tw_next_log(uint64_t, int32_t *, const char **);
bool tw_spawn(uint64_t, const tw_spawning *, tw_agent *);
bool tw_find(uint64_t, uint64_t, tw_agent *);
bool tw_despawn(tw_agent);
bool tw_tick(tw_agent, double, int32_t *);
bool tw_tick_all(uint64_t, double);
bool tw_halt(tw_agent);
bool tw_end_turn(tw_agent);
bool tw_reset(tw_agent);
bool tw_get(tw_agent, const char *, tw_value *);
bool tw_set(tw_agent, const char *, const tw_value *);
bool tw_set_group(tw_agent, uint64_t);
bool tw_emit(tw_agent, const char *, const tw_value *);
bool tw_complete(tw_agent, tw_task, const tw_value *);
bool tw_fail(tw_agent, tw_task, const char *);
bool tw_fault(tw_agent, const char **);
bool tw_set_tracing(tw_agent, bool);
bool tw_trace(tw_agent, const char **);
bool tw_save(uint64_t, const char **);
bool tw_restore(uint64_t, const char *);
bool tw_record(uint64_t, double, size_t, bool);
bool tw_write_recording(uint64_t, const char *, const char *, bool, const char **);
bool tw_listen(uint64_t, const char *, const char *, bool, uint16_t *);
bool tw_is_paused(tw_agent, bool *);
bool tw_select(tw_agent);
bool tw_show(uint64_t, float, float, const tw_shape *, size_t);
]])

local ABI_VERSION = 1
local NIL, BOOL, NUMBER, ENTITY, TEXT, VECTOR, LIST, MAP = 0, 1, 2, 3, 4, 5, 6, 7
local QUERY, MOVE, INTENT, TASK, EVENT, RECORD, CONDITION = 0, 1, 2, 3, 4, 5, 6
local SUCCESS, FAILURE, RUNNING, FAULT = 0, 1, 2, 3
local STATUSES = { [0] = "success", "failure", "running", "fault" }
local LOG_KINDS = { [0] = "print", "refusal", "fault", "reload" }
local FORMS = { rectangle = 0, circle = 1, line = 2, label = 3 }
local DEEPEST = 64

local tickwright = {
  ---What `ffi.load` is given. Set it to the library's path before making an API, unless the system can find it by name.
  library = "tickwright",
}

---@type any
local C

---@param has_worked boolean
local function check(has_worked)
  if not has_worked then error(ffi.string(C.tw_last_error()), 3) end
end

---@param c_type string
---@param ... any Its size, or its fields.
---@return any
local function new(c_type, ...) return ffi.new(c_type, ...) end

---@param out any A `const char *[1]`.
---@return string?
local function text_in(out) return out[0] ~= nil and ffi.string(out[0]) or nil end

-- Values

local Vector = {}

---Makes what trees and scripts see as a vector. Those that come from them have the same fields.
---@param x number
---@param y number
---@param z? number
---@return { x: number, y: number, z: number? }
function tickwright.vec(x, y, z)
  local vector = setmetatable({ x = x, y = y, z = z }, Vector)
  return vector
end

---@param raw any A `tw_value`.
---@return any
local function from_c(raw)
  local kind = raw.type
  if kind == NIL then return nil end
  if kind == BOOL then return raw.number ~= 0 end
  if kind == NUMBER then return raw.number end
  if kind == ENTITY then return raw.entity end
  if kind == TEXT then return ffi.string(raw.text, raw.count) end
  if kind == VECTOR then return tickwright.vec(raw.axes[0], raw.axes[1], raw.count == 3 and raw.axes[2] or nil) end
  local made = {}
  for place = 0, raw.count - 1 do
    if kind == LIST then
      made[place + 1] = from_c(raw.items[place])
    else
      made[from_c(raw.items[2 * place])] = from_c(raw.items[2 * place + 1])
    end
  end
  return made
end

---@param raw any The `tw_value` to fill.
---@param value any
---@param kept table Is given all that `raw` points to.
---@param depth integer
local function fill(raw, value, kept, depth)
  if type(value) == "boolean" then
    raw.type, raw.number = BOOL, value and 1 or 0
  elseif type(value) == "number" then
    raw.type, raw.number = NUMBER, value
  elseif type(value) == "string" then
    raw.type, raw.count, raw.text = TEXT, #value, value
    kept[#kept + 1] = value
  elseif ffi.istype("uint64_t", value) then
    raw.type, raw.entity = ENTITY, value
  elseif getmetatable(value) == Vector then
    raw.type, raw.count = VECTOR, value.z and 3 or 2
    raw.axes[0], raw.axes[1], raw.axes[2] = value.x, value.y, value.z or 0
  elseif type(value) == "table" then
    if depth > DEEPEST then error("a value contains itself, or is too deep", 0) end
    local keys_and_values = {}
    for key, item in pairs(value) do
      keys_and_values[#keys_and_values + 1] = key
      keys_and_values[#keys_and_values + 1] = item
    end
    local count = #keys_and_values / 2
    local is_list = true
    for place = 1, count do is_list = is_list and value[place] ~= nil end
    local items = is_list and value or keys_and_values
    local raw_items = new("tw_value[?]", #items)
    for place, item in ipairs(items) do fill(raw_items[place - 1], item, kept, depth + 1) end
    raw.type, raw.count, raw.items = is_list and LIST or MAP, count, raw_items
    kept[#kept + 1] = raw_items
  elseif value ~= nil then
    error("a tree cannot be given a " .. type(value), 0)
  end
end

---The collector does not follow C's pointers, so this keeps what each value points to for as long as the value lasts.
local kept_for = setmetatable({}, { __mode = "k" })

---@param value any
---@return any raw A `tw_value`.
local function to_c(value)
  local raw = new("tw_value")
  kept_for[raw] = {}
  fill(raw, value, kept_for[raw], 0)
  return raw
end

-- Callbacks

---@alias tickwright.Handler fun(call: any, ...): integer, any Gives a status and an answer.

---@alias tickwright.Handlers { run: tickwright.Handler?, stop: tickwright.Handler?, check: tickwright.Handler? }

---A declaration's `user` is its place here.
---@type tickwright.Handlers[]
local declared = {}

---@param call any A `tw_call *`.
---@param which string
---@return integer status
local function handle(call, which)
  local args = {}
  for place = 1, call.arg_count do args[place] = from_c(call.args[place - 1]) end
  local handler = assert(declared[tonumber(ffi.cast("uintptr_t", call.user))][which])
  local status, answer = handler(call, unpack(args, 1, call.arg_count))
  C.tw_answer(call, to_c(answer))
  return status
end

---LuaJIT has room for few callbacks, so all declarations share three.
---@param which string
---@return ffi.cdata*
local function callback(which)
  return ffi.cast("tw_callback", function(call)
    local has_worked, result = pcall(handle, call, which)
    if has_worked then return result end
    C.tw_answer(call, to_c(tostring(result)))
    return FAULT
  end)
end

local CALLBACKS = { run = callback("run"), stop = callback("stop"), check = callback("check") }

---@param run? fun(entity: number, ...): any, string? It refuses by giving a reason as its second result.
---@return tickwright.Handler?
local function handler_of(run)
  return run and function(call, ...)
    local answer, reason = run(assert(tonumber(call.entity)), ...)
    if reason and not answer then return FAILURE, reason end
    return SUCCESS, answer
  end
end

---One run of a task. It is plain data, so you can keep it in your own saved game.
---@class tickwright.Task
---@field entity number The entity of the agent that started it.
---@field id string

---@param call any A `tw_call *`.
---@return tickwright.Task
local function task_of(call)
  return { entity = assert(tonumber(call.task.entity)), id = require("bit").tohex(call.task.id) }
end

---@param task tickwright.Task
---@return any raw A `tw_task`.
local function task_to_c(task)
  local high, low = tonumber(task.id:sub(1, 8), 16), tonumber(task.id:sub(9), 16)
  return new("tw_task", task.entity, new("uint64_t", high) * 2 ^ 32 + low)
end

-- Agents

---@class tickwright.Agent
---@field raw any
local Agent = {}
Agent.__index = Agent

---@param seconds number The game time since its last tick.
---@return "success"|"failure"|"running"|"fault"
function Agent:tick(seconds)
  local out = new("int32_t[1]")
  check(C.tw_tick(self.raw, seconds, out))
  return STATUSES[out[0]]
end

---Stops whatever is running, with its clean-up.
function Agent:halt() check(C.tw_halt(self.raw)) end

---Tells it that its turn has ended, in a game of turns.
function Agent:end_turn() check(C.tw_end_turn(self.raw)) end

---Makes it as it was when spawned, which also clears a fault.
function Agent:reset() check(C.tw_reset(self.raw)) end

---Halts it, and takes it away.
function Agent:despawn() check(C.tw_despawn(self.raw)) end

---@param key string
---@return any
function Agent:get(key)
  local out = new("tw_value")
  check(C.tw_get(self.raw, key, out))
  return from_c(out)
end

---@param key string
---@param value any
function Agent:set(key, value) check(C.tw_set(self.raw, key, to_c(value))) end

---@param group? integer With none, it leaves its group.
function Agent:set_group(group) check(C.tw_set_group(self.raw, group or 0)) end

---@param event string
---@param payload? any
function Agent:emit(event, payload) check(C.tw_emit(self.raw, event, to_c(payload))) end

---Ends a task well. It is an error if that has already ended or been cancelled.
---@param task tickwright.Task
---@param result? any
function Agent:complete(task, result) check(C.tw_complete(self.raw, task_to_c(task), to_c(result))) end

---Ends a task badly.
---@param task tickwright.Task
---@param reason string
function Agent:fail(task, reason) check(C.tw_fail(self.raw, task_to_c(task), reason)) end

---@return string? fault What has stopped it.
function Agent:fault()
  local out = new("const char *[1]")
  check(C.tw_fault(self.raw, out))
  return text_in(out)
end

---@param is_on boolean
function Agent:set_tracing(is_on) check(C.tw_set_tracing(self.raw, is_on)) end

---@return string trace Its latest traced tick, in words for people.
function Agent:trace()
  local out = new("const char *[1]")
  check(C.tw_trace(self.raw, out))
  return text_in(out) or ""
end

---@return boolean is_paused Whether the editor has paused it, so that ticking it does nothing.
function Agent:is_paused()
  local out = new("bool[1]")
  check(C.tw_is_paused(self.raw, out))
  return out[0]
end

---Has the editor watch it.
function Agent:select() check(C.tw_select(self.raw)) end

-- Runtimes

---@class tickwright.Project
---@field folder? string A folder on disk.
---@field files? table<string, string> Contents by path, laid over that. A `.pack` is a file from `tickwright pack`.
---@field watches? boolean Whether `update` reloads the folder when it changes.

---@param project tickwright.Project
---@return any raw A `tw_project`.
local function project_to_c(project)
  local files = {}
  for path, bytes in pairs(project.files or {}) do files[#files + 1] = { path, bytes, #bytes } end
  local raw_files = new("tw_file[?]", #files, files)
  local raw = new("tw_project", project.folder, raw_files, #files)
  kept_for[raw] = { project, raw_files }
  return raw
end

---@class tickwright.Runtime
---@field raw any
local Runtime = {}
Runtime.__index = Runtime

---@class tickwright.Spawning
---@field entity integer Your own id for it. No two agents of a runtime may have the same.
---@field seed? integer By default it is the entity.
---@field group? integer Agents of one group share keys and events.
---@field name? string What the editor calls it.
---@field profile? table What its scripts see as `ctx.profile`.

---@param tree string Such as "guard", for trees/guard.ron.
---@param how tickwright.Spawning
---@return tickwright.Agent
function Runtime:spawn(tree, how)
  local profile = how.profile and to_c(how.profile)
  local spawning = new("tw_spawning", tree, how.entity, how.seed or how.entity, how.group or 0, how.name, profile)
  local raw = new("tw_agent")
  check(C.tw_spawn(self.raw, spawning, raw))
  return setmetatable({ raw = raw }, Agent)
end

---Finds an agent by its entity, as you must after loading a saved game.
---@param entity integer
---@return tickwright.Agent
function Runtime:find(entity)
  local raw = new("tw_agent")
  check(C.tw_find(self.raw, entity, raw))
  return setmetatable({ raw = raw }, Agent)
end

---Ticks every agent against the game as it was, and then applies their intents and tasks.
---@param seconds number
function Runtime:tick_all(seconds) check(C.tw_tick_all(self.raw, seconds)) end

---Call it once a frame, after ticking. It reloads a watched folder, and talks to an attached editor.
function Runtime:update() check(C.tw_update(self.raw)) end

---If the new files have an error, it raises that and nothing changes.
---@param project tickwright.Project
function Runtime:reload(project) check(C.tw_reload(self.raw, project_to_c(project))) end

---Is for a `for` loop, which takes each line of the log with its kind: "print", "refusal", "fault" or "reload".
---@return fun(): string?, string?
function Runtime:log()
  local kind, text = new("int32_t[1]"), new("const char *[1]")
  return function()
    check(C.tw_next_log(self.raw, kind, text))
    return text_in(text), LOG_KINDS[kind[0]]
  end
end

---@return string saved Every agent and group.
function Runtime:save()
  local out = new("const char *[1]")
  check(C.tw_save(self.raw, out))
  return text_in(out) or ""
end

---Puts saved agents in place of its own.
---@param saved string
function Runtime:restore(saved) check(C.tw_restore(self.raw, saved)) end

---Keeps the last so many seconds of every agent. With 0 it stops.
---@param seconds number
---@param most_bytes? integer By default, 16 MiB.
function Runtime:record(seconds, most_bytes)
  check(C.tw_record(self.raw, seconds, most_bytes or 0x1000000, false))
end

---Writes NAME.recording in a folder.
---@param folder string
---@param name string
---@param only_after_fault? boolean Writes nothing, unless an agent has faulted since the last such call.
---@return string? path
function Runtime:write_recording(folder, name, only_after_fault)
  local out = new("const char *[1]")
  check(C.tw_write_recording(self.raw, folder, name, only_after_fault or false, out))
  return text_in(out)
end

---Lets the editor attach. Whoever has the token can run Lua in your game.
---@param address string Such as "127.0.0.1:7420". It must be loopback, unless `is_open`.
---@param token string?
---@param is_open? boolean
---@return integer port
function Runtime:listen(address, token, is_open)
  local out = new("uint16_t[1]")
  check(C.tw_listen(self.raw, address, token, is_open or false, out))
  return out[0]
end

---@class tickwright.Shape
---@field form "rectangle"|"circle"|"line"|"label"
---@field colour integer 0xRRGGBB.
---@field x number Its centre, or where a line starts.
---@field y number
---@field x2? number A rectangle's size, or where a line ends.
---@field y2? number
---@field size? number A circle's radius, a line's width or a label's height.
---@field entity? integer A click on it watches the agent that has this.
---@field text? string A label's words, or any other's tooltip.

---Shows the game to the editor and the recorder. Call it about ten times a second.
---@param width number
---@param height number
---@param shapes tickwright.Shape[]
function Runtime:show(width, height, shapes)
  local raw = new("tw_shape[?]", #shapes)
  for place, shape in ipairs(shapes) do
    local form = FORMS[shape.form] or error(tostring(shape.form) .. " is not a form of shape", 2)
    raw[place - 1] = new("tw_shape", form, shape.colour, shape.x, shape.y, shape.x2 or 0, shape.y2 or 0,
      shape.size or 0, shape.entity ~= nil, shape.entity or 0, shape.text)
  end
  check(C.tw_show(self.raw, width, height, raw, #shapes))
end

---Its agents are dropped without being halted.
function Runtime:close() check(C.tw_close(self.raw)) end

-- What the game offers to trees

---Each callback is given the agent's entity, and then an argument for each parameter of its signature, which is such as
---`walk_to(place: vector2, speed: number = 2)`. To refuse, it returns nil and the reason.
---@class tickwright.Api
---@field raw any
local Api = {}
Api.__index = Api

---@param world string The name that trees give.
---@return tickwright.Api
function tickwright.api(world)
  C = C or ffi.load(tickwright.library)
  local out = new("uint64_t[1]")
  check(C.tw_api_new(ABI_VERSION, world, out))
  return setmetatable({ raw = out[0] }, Api)
end

---@param api tickwright.Api
---@param kind integer
---@param signature string
---@param doc string
---@param handlers tickwright.Handlers
local function declare(api, kind, signature, doc, handlers)
  declared[#declared + 1] = handlers
  local declaration = new("tw_declaration", kind, signature, doc)
  declaration.user = ffi.cast("void *", #declared)
  for which in pairs(handlers) do declaration[which] = CALLBACKS[which] end
  check(C.tw_api_declare(api.raw, declaration))
end

---Adds a method of `ctx.world` that only reads.
---@param signature string
---@param doc string
---@param run fun(entity: number, ...): any, string?
function Api:query(signature, doc, run) return declare(self, QUERY, signature, doc, { run = handler_of(run) }) end

---Adds a command that applies at once. To refuse it, change nothing.
---@param signature string
---@param doc string
---@param run fun(entity: number, ...): any, string?
function Api:move(signature, doc, run) return declare(self, MOVE, signature, doc, { run = handler_of(run) }) end

---Adds a command that applies after the tick.
---@param signature string
---@param doc string
---@param run fun(entity: number, ...)
---@param may_refuse? fun(entity: number, ...): any, string? Is asked when the command is issued.
function Api:intent(signature, doc, run, may_refuse)
  return declare(self, INTENT, signature, doc, { run = handler_of(run), check = handler_of(may_refuse) })
end

---Adds a command that takes time. Its callbacks are given the task in place of the entity. Keep it, to complete it.
---@param signature string
---@param doc string
---@param start fun(task: tickwright.Task, ...): any, string?
---@param cancel fun(task: tickwright.Task)
function Api:task(signature, doc, start, cancel)
  return declare(self, TASK, signature, doc, {
    run = function(call, ...)
      local has_started, reason = start(task_of(call), ...)
      if reason and not has_started then return FAILURE, reason end
      return RUNNING
    end,
    stop = function(call)
      cancel(task_of(call))
      return SUCCESS
    end,
  })
end

---Adds a leaf that succeeds or fails. Other leaves belong in the project's scripts, where they reload.
---@param signature string
---@param doc string
---@param holds fun(entity: number, ...): any
function Api:condition(signature, doc, holds)
  return declare(self, CONDITION, signature, doc, {
    run = function(call, ...) return holds(assert(tonumber(call.entity)), ...) and SUCCESS or FAILURE end,
  })
end

---Declares an event that the game sends. Its parameters describe the payload.
---@param signature string
---@param doc string
function Api:event(signature, doc) return declare(self, EVENT, signature, doc, {}) end

---Describes a table that queries give, for completion.
---@param signature string
---@param doc string
function Api:record(signature, doc) return declare(self, RECORD, signature, doc, {}) end

---@return string manifest The text of data/worlds/NAME.ron, by which the editor knows the game while it is not running.
function Api:manifest()
  local out = new("const char *[1]")
  check(C.tw_api_manifest(self.raw, out))
  return text_in(out) or ""
end

---Loads a project. It is an error if one of its scripts has one.
---@param project tickwright.Project
---@return tickwright.Runtime
function Api:open(project)
  local raw_project = project_to_c(project)
  local out = new("uint64_t[1]")
  check(C.tw_open(self.raw, new("tw_options", raw_project, nil, 1, project.watches or false), out))
  return setmetatable({ raw = out[0] }, Runtime)
end

---Runtimes that were opened with it go on working.
function Api:free() check(C.tw_api_free(self.raw)) end

return tickwright
