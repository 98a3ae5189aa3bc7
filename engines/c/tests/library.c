/* The C library, as a game uses it and misuses it. It is given a folder to write in. */
#include "expect.h"

#define TREE(keys, root) "Tree(format: 1, blackboard: {" keys "}, root: " root ")"
#define LUA(code) "Action(lua: \"" code "\")"

typedef struct {
    tw_runtime runtime;
    tw_task task;
    int cancels, halts;
    double paid;
} Game;

static Game game;
static tw_api api;

static tw_status answer(tw_call *call, tw_value value, tw_status status) {
    tw_answer(call, &value);
    return status;
}

static tw_status echo(tw_call *call) { return answer(call, call->args[0], TW_SUCCESS); }
static tw_status refuse(tw_call *call) { return answer(call, tw_text("not today"), TW_FAILURE); }
static tw_status break_down(tw_call *call) { return answer(call, tw_text("the game broke"), TW_FAULT); }
static tw_status garble(tw_call *call) { return answer(call, tw_text("\xff"), TW_SUCCESS); }
static tw_status give_nonsense(tw_call *call) { return (tw_status)call->entity + 70; }
static tw_status pay(tw_call *call) { return game.paid += call->args[0].as.number, TW_SUCCESS; }
static tw_status start(tw_call *call) { return game.task = call->task, TW_RUNNING; }
static tw_status cancel(tw_call *call) { return game.cancels += call->task.id == game.task.id, TW_SUCCESS; }
static tw_status halt(tw_call *call) { return game.halts += call->game == &game, TW_SUCCESS; }
static tw_status smallest(tw_call *call) { return answer(call, tw_number(-call->args[0].as.number), TW_SUCCESS); }

static tw_status numbers(tw_call *call) {
    tw_value items[] = {tw_number(5), tw_number(2), tw_number(9)};
    return answer(call, tw_list(items, 3), TW_SUCCESS);
}

static tw_status reenter(tw_call *call) {
    REFUSED("in use", tw_tick_all(game.runtime, 0));
    REFUSED("in use", tw_close(game.runtime));
    REFUSED("only a leaf", tw_call_random(call, NULL));
    return TW_SUCCESS;
}

/* Counts its ticks in memory and in a key, pays on the first, and ends on the event "enough". */
static tw_status count(tw_call *call) {
    tw_value ticks, event, fee = tw_number(3);
    double time, luck;
    tw_status paid;
    EXPECT(tw_call_recall(call, "ticks", &ticks) && tw_call_clock(call, &time, NULL) && tw_call_random(call, &luck));
    ticks = tw_number(ticks.as.number + call->args[0].as.number);
    EXPECT(tw_call_remember(call, "ticks", &ticks) && tw_call_set(call, "n", &ticks) && luck >= 0 && luck < 1);
    if (call->is_starting) EXPECT(tw_call_command(call, "pay", &fee, 1, &paid) && paid == TW_SUCCESS);
    if (time >= 2) EXPECT(tw_call_emit(call, "enough", NULL, false));
    EXPECT(tw_call_event(call, "enough", &event));
    return event.type == TW_NIL ? TW_RUNNING : TW_SUCCESS;
}

static void declare(void) {
    static const tw_declaration all[] = {
        {.kind = TW_QUERY, .signature = "echo(what: any)", .run = echo},
        {.kind = TW_QUERY, .signature = "ask", .run = refuse},
        {.kind = TW_QUERY, .signature = "crash", .run = break_down},
        {.kind = TW_QUERY, .signature = "garble", .run = garble},
        {.kind = TW_QUERY, .signature = "nonsense", .run = give_nonsense},
        {.kind = TW_QUERY, .signature = "reenter", .run = reenter},
        {.kind = TW_MOVE, .signature = "pay(amount: number)", .run = pay},
        {.kind = TW_INTENT, .signature = "beg(amount: number)", .run = pay, .check = refuse},
        {.kind = TW_INTENT, .signature = "crash_later", .run = break_down},
        {.kind = TW_TASK, .signature = "travel", .run = start, .stop = cancel},
        {.kind = TW_EVENT, .signature = "enough"},
        {.kind = TW_ACTION, .signature = "count(by: number = 1)", .run = count, .stop = halt},
        {.kind = TW_CONDITION, .signature = "broken", .run = break_down},
        {.kind = TW_ITEMS, .signature = "numbers", .run = numbers},
        {.kind = TW_SCORE, .signature = "smallest", .run = smallest},
    };
    REFUSED("version 99", tw_api_new(99, "test", &api));
    EXPECT(tw_abi_version() == TW_ABI_VERSION && tw_api_new(TW_ABI_VERSION, "test", &api));
    for (size_t place = 0; place < sizeof all / sizeof *all; place++) EXPECT(tw_api_declare(api, &all[place]));
    REFUSED("declared twice", tw_api_declare(api, &all[0]));
    REFUSED("needs a `run`", tw_api_declare(api, &(tw_declaration){.kind = TW_QUERY, .signature = "idle"}));
    REFUSED("not a type", tw_api_declare(api, &(tw_declaration){.signature = "go(to: place)", .run = echo}));
    REFUSED("not a kind", tw_api_declare(api, &(tw_declaration){.kind = -1, .signature = "go", .run = echo}));
    REFUSED("`declaration` is NULL", tw_api_declare(api, NULL));
    const char *manifest;
    EXPECT(tw_api_manifest(api, &manifest) && strstr(manifest, "\"travel\"") != NULL);
}

static tw_file file_of(const char *tree) { return (tw_file){"trees/t.ron", tree, strlen(tree)}; }

/* Closes the last runtime, and gives an agent of a new one. */
static tw_agent running(const char *tree) {
    tw_file file = file_of(tree);
    tw_agent agent;
    if (game.runtime.id) EXPECT(tw_close(game.runtime));
    game = (Game){0};
    EXPECT(tw_open(api, &(tw_options){.project = {NULL, &file, 1}, .game = &game}, &game.runtime));
    EXPECT(tw_spawn(game.runtime, &(tw_spawning){.tree = "t", .entity = 7, .name = "Seven"}, &agent));
    return agent;
}

static tw_status tick(tw_agent agent) {
    tw_status status;
    EXPECT(tw_tick(agent, 1, &status));
    return status;
}

static double number_in(tw_agent agent, const char *key) {
    tw_value value;
    EXPECT(tw_get(agent, key, &value) && value.type == TW_NUMBER);
    return value.as.number;
}

static void values_go_through_lua_and_come_back(void) {
    tw_agent agent = running(TREE("\"given\": Any(), \"back\": Any()", LUA("bb.back = world:echo(bb.given)")));
    tw_value items[] = {tw_bool(true), tw_text("\xc3\xa9"), tw_vec3(1, 2, 3), tw_entity(UINT64_MAX - 1)};
    tw_value entries[] = {tw_number(17), tw_number(0.5), tw_text("items"), tw_list(items, 4)};
    tw_value given = tw_map(entries, 2), back;
    EXPECT(tw_set(agent, "given", &given) && tick(agent) == TW_SUCCESS && tw_get(agent, "back", &back));
    EXPECT(back.type == TW_MAP && back.count == 2 && tw_as_entity(&back.as.items[0]) == 17 &&
           back.as.items[3].count == 4);
    const tw_value *list = back.as.items[3].as.items;
    EXPECT(list[0].type == TW_BOOL && list[0].as.number == 1 && strcmp(list[1].as.text, "\xc3\xa9") == 0);
    EXPECT(list[2].as.axes[2] == 3 && tw_as_entity(&list[3]) == UINT64_MAX - 1);
    /* What the library has lent can be given straight back. */
    EXPECT(tw_set(agent, "given", &back));

    items[0] = tw_list(items, 4);
    REFUSED("contains itself", tw_set(agent, "given", items));
    REFUSED("not a type", tw_set(agent, "given", &(tw_value){.type = 99}));
    REFUSED("2 or 3 axes", tw_set(agent, "given", &(tw_value){.type = TW_VECTOR, .count = 9}));
    REFUSED("no key `gone`", tw_get(agent, "gone", NULL));
}

static void wrong_and_stale_handles_are_errors(void) {
    tw_agent old = running(TREE("", LUA("world:reenter()"))), agent = running(TREE("", LUA("world:reenter()")));
    EXPECT(tick(agent) == TW_SUCCESS);
    REFUSED("has been closed", tw_tick(old, 0, NULL));
    REFUSED("has been closed", tw_close(old.runtime));
    REFUSED("not that of a runtime", tw_update((tw_runtime){0}));
    REFUSED("not that of a runtime", tw_update((tw_runtime){api.id}));
    REFUSED("not that of an API", tw_api_free((tw_api){game.runtime.id}));
    REFUSED("not a length of time", tw_tick(agent, -1, NULL));
    REFUSED("has the entity 7", tw_spawn(game.runtime, &(tw_spawning){.tree = "t", .entity = 7}, NULL));
    REFUSED("nowhere", tw_spawn(game.runtime, &(tw_spawning){.tree = "nowhere"}, NULL));
    REFUSED("nowhere", tw_open(api, &(tw_options){.project.folder = "nowhere"}, NULL));
    REFUSED("loopback", tw_listen(game.runtime, "0.0.0.0:0", "long enough", false, NULL));
    REFUSED("tw_listen", tw_step(game.runtime));
    EXPECT(tw_despawn(agent) && tw_spawn(game.runtime, &(tw_spawning){.tree = "t", .entity = 7}, NULL));
    REFUSED("despawned", tw_halt(agent));
}

static void a_callback_can_refuse_or_fault(void) {
    const char *line, *fault;
    int32_t kind;
    EXPECT(tick(running(TREE("", LUA("return select(2, world:ask()) == 'not today' and not world:beg(1)")))) ==
           TW_SUCCESS);
    EXPECT(game.paid == 0 && tw_next_log(game.runtime, &kind, &line) && kind == TW_LOG_REFUSAL);
    EXPECT(tw_next_log(game.runtime, NULL, &line) && line && tw_next_log(game.runtime, NULL, &line) && !line);

    const char *faults[][2] = {
        {TREE("", LUA("world:crash() world:pay(1)")), "the game broke"},
        {TREE("", LUA("world:crash_later()")), "the game broke"},
        {TREE("", "Condition(leaf: \"broken\")"), "the game broke"},
        {TREE("", LUA("world:garble()")), "not UTF-8"},
        {TREE("", LUA("world:nonsense()")), "gave 77"},
    };
    for (size_t place = 0; place < sizeof faults / sizeof *faults; place++) {
        tw_agent agent = running(faults[place][0]);
        EXPECT(tick(agent) == TW_FAULT && tick(agent) == TW_FAULT && game.paid == 0);
        EXPECT(tw_fault(agent, &fault) && strstr(fault, faults[place][1]) != NULL);
        EXPECT(tw_reset(agent) && tw_fault(agent, &fault) && !fault);
    }
}

static void leaves_have_what_ctx_has(void) {
    tw_agent agent = running(TREE("\"n\": Number()", "Action(leaf: \"count\", args: {\"by\": 2})"));
    for (int ticks = 0; ticks < 3; ticks++) EXPECT(tick(agent) == TW_RUNNING);
    EXPECT(tick(agent) == TW_SUCCESS && number_in(agent, "n") == 8 && game.paid == 3 && game.halts == 0);
    agent = running(TREE("\"n\": Number()", "Action(leaf: \"count\")"));
    EXPECT(tick(agent) == TW_RUNNING && tw_despawn(agent) && game.halts == 1);
    agent = running(
        TREE("\"n\": Number()", "PickBest(list: \"numbers\", score: \"smallest\", into: \"n\", child: Succeed())"));
    EXPECT(tick(agent) == TW_SUCCESS && number_in(agent, "n") == 2);
}

static void a_task_ends_once_and_outlasts_a_saved_game(void) {
    const char *tree = TREE("\"n\": Number(scope: Group)", "Action(leaf: \"travel\", into: \"n\")"), *text;
    tw_agent agent = running(tree), friend;
    EXPECT(tick(agent) == TW_RUNNING && tw_set_group(agent, 5) && game.cancels == 1);
    REFUSED("cancelled", tw_complete(agent, game.task, NULL));
    EXPECT(tick(agent) == TW_RUNNING && tw_save(game.runtime, &text));
    char *saved = strcpy(malloc(strlen(text) + 1), text);
    tw_task task = game.task;
    tw_value result = tw_number(42);

    running(tree);
    REFUSED("cannot be read", tw_restore(game.runtime, "{"));
    EXPECT(tw_restore(game.runtime, saved) && tw_find(game.runtime, 7, &agent));
    EXPECT(tw_spawn(game.runtime, &(tw_spawning){.tree = "t", .entity = 8, .group = 5}, &friend));
    EXPECT(tw_complete(agent, task, &result) && tick(agent) == TW_SUCCESS && number_in(friend, "n") == 42);
    EXPECT(tick(agent) == TW_RUNNING && tw_fail(agent, game.task, "lost") && tick(agent) == TW_FAILURE);
    strstr(saved, "\"format\":")[9] = '9';
    REFUSED("newer", tw_restore(game.runtime, saved));
    free(saved);
}

static void a_bad_reload_changes_nothing_and_a_fault_is_recorded(const char *folder) {
    tw_agent agent = running(TREE("", LUA("world:pay(1)")));
    tw_file broken = file_of("Tree("), crashing = file_of(TREE("", LUA("world:crash()")));
    const char *path;
    REFUSED("tw_record", tw_write_recording(game.runtime, folder, "fault", false, NULL));
    EXPECT(tw_record(game.runtime, 10, 1 << 20, true) && tw_set_recorded(agent, true));
    REFUSED("trees/t.ron", tw_reload(game.runtime, &(tw_project){NULL, &broken, 1}));
    EXPECT(tick(agent) == TW_SUCCESS && tw_write_recording(game.runtime, folder, "fault", true, &path) && !path);
    EXPECT(tw_reload(game.runtime, &(tw_project){NULL, &crashing, 1}) && tick(agent) == TW_FAULT);
    EXPECT(tw_write_recording(game.runtime, folder, "fault", true, &path) && path && remove(path) == 0);
}

int main(int count, char **arguments) {
    EXPECT(count == 2);
    declare();
    values_go_through_lua_and_come_back();
    wrong_and_stale_handles_are_errors();
    a_callback_can_refuse_or_fault();
    leaves_have_what_ctx_has();
    a_task_ends_once_and_outlasts_a_saved_game();
    a_bad_reload_changes_nothing_and_a_fault_is_recorded(arguments[1]);
    EXPECT(tw_api_free(api) && tw_update(game.runtime) && tw_close(game.runtime));
    return 0;
}
