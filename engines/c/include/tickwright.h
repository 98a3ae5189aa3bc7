/* Tickwright's runtime, for C99 and anything that can call it. The manual's page is docs/c.md.
 *
 * Errors.   A function that returns bool gives false if it fails, and tw_last_error() then says why. A handle that is
 *           wrong, stale or in use is such an error. Nothing ever unwinds out of the library.
 * Pointers. Whatever you pass in is yours, and is copied before the function returns. Whatever is handed to you is the
 *           library's. You never free it, and it lasts until your next call into the library on that thread. The
 *           exceptions are marked "kept".
 * Text.     It is UTF-8, and ends in a zero. Only a tw_value's has a length in place of needing that.
 * Threads.  Any thread may use a runtime, but only one at a time.
 * Results.  An `out` pointer may be NULL, if you do not want that result.
 */
#ifndef TICKWRIGHT_H
#define TICKWRIGHT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif

/* It changes only if a program built against this header could no longer use the library. */
#define TW_ABI_VERSION 1

uint32_t tw_abi_version(void);

/* Says why the last call on this thread failed. It is never NULL, and lasts until the next failure there. */
const char *tw_last_error(void);

/* Sets that text. It is how a tw_repeatable's callback says why it has failed. */
void tw_set_error(const char *message);

/* ---- Handles. All zeros is never a valid one. ---- */

typedef struct {
    uint64_t id;
} tw_api;
typedef struct {
    uint64_t id;
} tw_runtime;
typedef struct {
    tw_runtime runtime;
    uint64_t id;
} tw_agent;

/* One run of a task. It is plain data, so you can keep it in your own saved game. */
typedef struct {
    uint64_t entity;
    uint64_t id;
} tw_task;

/* ---- Values ---- */

enum { TW_NIL, TW_BOOL, TW_NUMBER, TW_ENTITY, TW_TEXT, TW_VECTOR, TW_LIST, TW_MAP };

/* An entity that fits a double exactly comes back as a TW_NUMBER, so read one with tw_as_entity. */
typedef struct tw_value {
    uint32_t type;
    /* The bytes of a text, the axes of a vector, the items of a list, or the entries of a map. */
    uint32_t count;
    union {
        /* For TW_BOOL too, as 0 or 1. */
        double number;
        uint64_t entity;
        const char *text;
        double axes[3];
        /* A map has two for each entry: its key, which is a text or a whole number, and then its value. */
        const struct tw_value *items;
    } as;
} tw_value;

static inline tw_value tw_nil(void) {
    tw_value v;
    memset(&v, 0, sizeof v);
    return v;
}
static inline tw_value tw_number(double n) {
    tw_value v = tw_nil();
    v.type = TW_NUMBER;
    v.as.number = n;
    return v;
}
static inline tw_value tw_bool(bool flag) {
    tw_value v = tw_number(flag);
    v.type = TW_BOOL;
    return v;
}
static inline tw_value tw_entity(uint64_t id) {
    tw_value v = tw_nil();
    v.type = TW_ENTITY;
    v.as.entity = id;
    return v;
}

static inline tw_value tw_text(const char *text) {
    tw_value v = tw_nil();
    v.type = TW_TEXT;
    v.count = (uint32_t)strlen(text);
    v.as.text = text;
    return v;
}

static inline tw_value tw_vec3(double x, double y, double z) {
    tw_value v = tw_nil();
    v.type = TW_VECTOR;
    v.count = 3;
    v.as.axes[0] = x;
    v.as.axes[1] = y;
    v.as.axes[2] = z;
    return v;
}

static inline tw_value tw_vec2(double x, double y) {
    tw_value v = tw_vec3(x, y, 0);
    v.count = 2;
    return v;
}

static inline tw_value tw_list(const tw_value *items, uint32_t count) {
    tw_value v = tw_nil();
    v.type = TW_LIST;
    v.count = count;
    v.as.items = items;
    return v;
}

static inline tw_value tw_map(const tw_value *keys_and_values, uint32_t entries) {
    tw_value v = tw_list(keys_and_values, entries);
    v.type = TW_MAP;
    return v;
}

static inline uint64_t tw_as_entity(const tw_value *v) {
    return v->type == TW_NUMBER ? (uint64_t)(int64_t)v->as.number : v->type == TW_ENTITY ? v->as.entity : 0;
}

/* ---- What the game offers to trees ---- */

typedef int32_t tw_status;
enum { TW_SUCCESS, TW_FAILURE, TW_RUNNING, TW_FAULT };

/* What a callback is told. It, and all that it points to, last until the callback returns. */
typedef struct {
    /* Those of tw_options and of tw_declaration. */
    void *game;
    void *user;
    /* The entity of the agent that is asking. */
    uint64_t entity;
    /* One for each parameter, already checked and with defaults filled in. A score then has the item. */
    const tw_value *args;
    uint32_t arg_count;
    /* Whether this is the first tick of an action's run. */
    bool is_starting;
    /* For a task's callbacks. */
    tw_task task;
} tw_call;

/* TW_FAULT stops the agent, with the text that was given to tw_answer. A callback must not throw or longjmp. It may
 * use the tw_call functions below, and other runtimes, but not its own. */
typedef tw_status (*tw_callback)(tw_call *call);

enum {
    /* A method of ctx.world that only reads. Answer, and succeed. To refuse, answer with the reason, and fail. */
    TW_QUERY,
    /* A command that applies at once. To refuse, change nothing, answer with the reason, and fail. */
    TW_MOVE,
    /* A command that applies after the tick. `check` may refuse it when it is issued. */
    TW_INTENT,
    /* A command that takes time. Keep call->task and give TW_RUNNING, or end it at once. `stop` cancels it. */
    TW_TASK,
    /* An event that the game sends. With one parameter, the payload is that value. With several, it is a map of them.
     * It has no callback. */
    TW_EVENT,
    /* Describes a map that queries give, for completion. It has no callback. */
    TW_RECORD,
    /* Leaves. A condition succeeds or fails. An action may also be running, and `stop` is called if it is halted. */
    TW_CONDITION,
    TW_ACTION,
    /* One answers with a list of items. The other answers with a number for an item, or nil to rule it out. */
    TW_ITEMS,
    TW_SCORE
};

typedef struct {
    int32_t kind;
    /* Such as `walk_to(place: vector2, speed: number = 2, who: entity?, pace: "walk"|"run") -> boolean`. The types are
     * boolean, number, integer, text, list, entity, vector2, vector3 and any. There may be 15 parameters. */
    const char *signature;
    /* Each of the rest may be NULL, except that most kinds need `run`. */
    const char *doc;
    tw_callback run;
    tw_callback stop;
    tw_callback check;
    /* Kept, until the last runtime that was opened with this API is closed. */
    void *user;
} tw_declaration;

/* `world` is the name that trees give. Pass TW_ABI_VERSION, so that a library that is too old or too new is refused. */
bool tw_api_new(uint32_t abi_version, const char *world, tw_api *out);
bool tw_api_declare(tw_api api, const tw_declaration *declaration);
/* Gives the text of data/worlds/NAME.ron, by which the editor knows your game while it is not running. */
bool tw_api_manifest(tw_api api, const char **out);
/* Runtimes that were opened with it go on working. */
bool tw_api_free(tw_api api);

/* ---- Within a callback. A NULL value is nil. ---- */

/* Gives the result, or the reason. */
bool tw_answer(tw_call *call, const tw_value *value);

/* The rest are for leaves only. They do what `ctx` does in Lua, and a mistake in a name faults the agent. */
bool tw_call_get(tw_call *call, const char *key, tw_value *out);
bool tw_call_set(tw_call *call, const char *key, const tw_value *value);
bool tw_call_recall(tw_call *call, const char *name, tw_value *out);
bool tw_call_remember(tw_call *call, const char *name, const tw_value *value);
/* Gives the payload, or true for an event that has none, or nil if none has come. */
bool tw_call_event(tw_call *call, const char *name, tw_value *out);
bool tw_call_emit(tw_call *call, const char *name, const tw_value *payload, bool to_group);
bool tw_call_profile(tw_call *call, tw_value *out);
bool tw_call_clock(tw_call *call, double *out_time, double *out_dt);
bool tw_call_random(tw_call *call, double *out);
/* An action issues a command, as a script would. It gives TW_RUNNING while it must be issued again on the next tick. */
bool tw_call_command(tw_call *call, const char *name, const tw_value *args, uint32_t count, tw_status *out);

/* ---- Loading ---- */

typedef struct {
    /* Such as "trees/guard.ron". A path that ends in ".pack" is a file from `tickwright pack`. */
    const char *path;
    const void *bytes;
    size_t size;
} tw_file;

/* A folder on disk, or files from your own archives, which are laid over it. Either may be NULL. */
typedef struct {
    const char *folder;
    const tw_file *files;
    size_t file_count;
} tw_project;

typedef struct {
    tw_project project;
    /* Kept, and given to every callback. */
    void *game;
    /* For tw_tick_all. With more than 1, queries and leaves are called on several threads at once. */
    uint32_t threads;
    /* Whether tw_update reloads the folder when it changes. */
    bool watches;
} tw_options;

/* It fails if a script has an error. At most 1,024 runtimes can be open. */
bool tw_open(tw_api api, const tw_options *options, tw_runtime *out);
/* Its agents are dropped without being halted. */
bool tw_close(tw_runtime runtime);
/* If the new files have an error, it fails and nothing changes. */
bool tw_reload(tw_runtime runtime, const tw_project *project);
/* Call it once a frame, after ticking. It reloads a watched folder, and talks to an attached editor. An error in the
 * files goes to the log, and the last good version plays on. */
bool tw_update(tw_runtime runtime);

enum { TW_LOG_PRINT, TW_LOG_REFUSAL, TW_LOG_FAULT, TW_LOG_RELOAD };

/* Takes the oldest line of the log. The text is NULL when there are no more. */
bool tw_next_log(tw_runtime runtime, int32_t *out_kind, const char **out_text);

/* ---- Agents ---- */

typedef struct {
    /* Such as "guard", for trees/guard.ron. */
    const char *tree;
    /* Your own id for it. No two agents of a runtime may have the same. */
    uint64_t entity;
    uint64_t seed;
    /* Agents of one group share keys and events. 0 is no group. */
    uint64_t group;
    /* Each of these may be NULL. The name is for the editor, and the profile is the scripts' ctx.profile. */
    const char *name;
    const tw_value *profile;
} tw_spawning;

bool tw_spawn(tw_runtime runtime, const tw_spawning *spawning, tw_agent *out);
/* Finds an agent by its entity, as you must after loading a saved game or within tw_repeatable's `step`. */
bool tw_find(tw_runtime runtime, uint64_t entity, tw_agent *out);
/* It is halted first. */
bool tw_despawn(tw_agent agent);

/* `seconds` is the game time since its last tick. A fault of the agent's is a status, and not an error. */
bool tw_tick(tw_agent agent, double seconds, tw_status *out);
/* Every agent sees the game as it was, and then their intents and tasks are applied. A TW_MOVE is a fault here. */
bool tw_tick_all(tw_runtime runtime, double seconds);
bool tw_halt(tw_agent agent);
bool tw_end_turn(tw_agent agent);
/* Makes it as it was when spawned, which also clears a fault. */
bool tw_reset(tw_agent agent);

bool tw_get(tw_agent agent, const char *key, tw_value *out);
bool tw_set(tw_agent agent, const char *key, const tw_value *value);
bool tw_set_group(tw_agent agent, uint64_t group);
bool tw_emit(tw_agent agent, const char *event, const tw_value *payload);
/* Each fails if the task has already ended or been cancelled. */
bool tw_complete(tw_agent agent, tw_task task, const tw_value *result);
bool tw_fail(tw_agent agent, tw_task task, const char *reason);

/* Gives NULL if it has none. */
bool tw_fault(tw_agent agent, const char **out);
bool tw_set_tracing(tw_agent agent, bool is_on);
/* Gives its latest traced tick, with a line for each thing that a node did. The wording is for people, and may change.
 */
bool tw_trace(tw_agent agent, const char **out);

/* ---- Saved games, and the flight recorder ---- */

/* Gives a text that holds every agent and group. */
bool tw_save(tw_runtime runtime, const char **out);
/* Puts those in place of the runtime's own. A save that is damaged, or from a newer release, changes nothing. */
bool tw_restore(tw_runtime runtime, const char *saved);

/* Keeps the last so many seconds, in at most so many bytes, of all agents or only of those that are chosen. With 0
 * seconds it stops. */
bool tw_record(tw_runtime runtime, double seconds, size_t bytes, bool only_chosen);
bool tw_set_recorded(tw_agent agent, bool is_recorded);
/* Writes NAME.recording in a folder, and gives its path. With `only_after_fault`, it writes nothing and gives NULL
 * unless an agent has faulted since the last such call. */
bool tw_write_recording(tw_runtime runtime, const char *folder, const char *name, bool only_after_fault,
                        const char **out);

/* ---- Attaching the editor. Whoever has the token can run Lua in your game. ---- */

/* `address` is such as "127.0.0.1:7420", and must be loopback unless `is_open`. With port 0, the system picks one. */
bool tw_listen(tw_runtime runtime, const char *address, const char *token, bool is_open, uint16_t *out_port);
/* Whether the editor has paused it, so that ticking it does nothing. */
bool tw_is_paused(tw_agent agent, bool *out);
/* Has the editor watch it. */
bool tw_select(tw_agent agent);

enum { TW_RECTANGLE, TW_CIRCLE, TW_LINE, TW_LABEL };

typedef struct {
    int32_t form;
    /* 0xRRGGBB. */
    uint32_t colour;
    /* Its centre, or where a line starts. */
    float x, y;
    /* A rectangle's size, or where a line ends. */
    float x2, y2;
    /* A circle's radius, a line's width or a label's height. */
    float size;
    /* A click on it watches the agent that has this entity, if `is_actor`. */
    bool is_actor;
    uint64_t entity;
    /* A label's words, or any other's tooltip. It may be NULL. */
    const char *text;
} tw_shape;

/* Shows the game to the editor and the recorder. Call it about ten times a second. */
bool tw_show(tw_runtime runtime, float width, float height, const tw_shape *shapes, size_t count);

/* ---- A game that can be played again from a seed, which the editor can rewind and the lab can play ---- */

#define TW_MOST_ROLES 8

typedef struct {
    const char *tree;
    tw_value profile;
} tw_player;

/* How the game stands. It comes zeroed. */
typedef struct {
    /* Of all that changes in the game. */
    uint64_t hash;
    bool is_over;
    bool is_draw;
    /* A bit for each role that has won. */
    uint32_t winners;
    double scores[TW_MOST_ROLES];
} tw_standing;

/* Its callbacks may use the runtime that they are given. To fail, they return false after a failed call or
 * tw_set_error. */
typedef struct {
    /* The sides that a tree can play. Each is played by the tree of its name, unless the lab names another. */
    const char *const *roles;
    uint32_t role_count;
    double step_seconds;
    /* Sets up a new game, and spawns its agents. There is a player for each role, which lasts until it returns. */
    bool (*restart)(void *game, tw_runtime runtime, uint64_t seed, const tw_player *players);
    /* Ticks the agents, and moves the world on. */
    bool (*step)(void *game, tw_runtime runtime, tw_standing *standing);
} tw_repeatable;

/* After tw_listen, drops the runtime's agents and begins a game. Then call tw_step each frame, in place of ticking. */
bool tw_restart(tw_runtime runtime, const tw_repeatable *repeatable, uint64_t seed);
/* Takes a step, unless the editor has paused the game, and then does what tw_update does. */
bool tw_step(tw_runtime runtime);
/* Call it first thing in main. If the lab has started this process, it plays the lab's games and gives true, and you
 * should then exit. Otherwise it does nothing. */
bool tw_serve_lab(tw_api api, void *game, const tw_repeatable *repeatable, bool *out_has_served);

#ifdef __cplusplus
}
#endif

#endif
