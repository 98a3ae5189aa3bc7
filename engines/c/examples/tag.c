/* Tag, in C. The rules are in engines/game.
 *
 *   tag FOLDER SEED          prints a game's traces
 *   tag FOLDER SEED STEPS    prints only the last line, for timing
 *   tag FOLDER SEED STEPS ADDRESS    plays for an editor, which can rewind it
 *
 * The lab can play it too, with `tickwright simulate guard --program tag`. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "tickwright.h"

#define GUARDS 3
#define TRY(call)                  \
    do {                           \
        if (!(call)) return false; \
    } while (0)

typedef struct {
    tw_agent agent;
    int at[2];
    bool is_walking;
    int goal[2];
    tw_task task;
} Guard;

typedef struct {
    Guard guards[GUARDS];
    int runner[2];
    int step, tags, shouts;
    bool prints_traces;
} Tag;

static void move_runner(Tag *tag) {
    int lap = tag->step / 2 % 36, along = lap % 9;
    int sides[4][2] = {{1 + along, 1}, {10, 1 + along}, {10 - along, 10}, {1, 10 - along}};
    memcpy(tag->runner, sides[lap / 9], sizeof tag->runner);
}

static Guard *guard_of(tw_call *call) { return &((Tag *)call->game)->guards[call->entity]; }

static tw_status runner(tw_call *call) {
    const Tag *tag = call->game;
    tw_value place = tw_vec2(tag->runner[0], tag->runner[1]);
    tw_answer(call, &place);
    return TW_SUCCESS;
}

static tw_status shout(tw_call *call) {
    ((Tag *)call->game)->shouts++;
    return TW_SUCCESS;
}

static tw_status start_walking(tw_call *call) {
    Guard *guard = guard_of(call);
    guard->is_walking = true;
    guard->goal[0] = (int)call->args[0].as.axes[0];
    guard->goal[1] = (int)call->args[0].as.axes[1];
    guard->task = call->task;
    return TW_RUNNING;
}

static tw_status stop_walking(tw_call *call) {
    guard_of(call)->is_walking = false;
    return TW_SUCCESS;
}

static tw_status sees_runner(tw_call *call) {
    const int *at = guard_of(call)->at, *runner = ((Tag *)call->game)->runner;
    return abs(at[0] - runner[0]) + abs(at[1] - runner[1]) <= call->args[0].as.number ? TW_SUCCESS : TW_FAILURE;
}

static bool declare(tw_api *api) {
    static const tw_declaration all[] = {
        {.kind = TW_QUERY, .signature = "runner() -> Vector", .doc = "Where the runner is.", .run = runner},
        {.kind = TW_INTENT, .signature = "shout", .doc = "Raises the alarm.", .run = shout},
        {.kind = TW_TASK, .signature = "walk_to(place: vector2)", .run = start_walking, .stop = stop_walking},
        {.kind = TW_EVENT, .signature = "bell", .doc = "Calls every guard."},
        {.kind = TW_CONDITION, .signature = "sees_runner(within: number = 4)", .run = sees_runner},
    };
    TRY(tw_api_new(TW_ABI_VERSION, "tag", api));
    for (size_t place = 0; place < sizeof all / sizeof *all; place++) TRY(tw_api_declare(*api, &all[place]));
    return true;
}

static bool restart(void *game, tw_runtime runtime, uint64_t seed, const tw_player *players) {
    Tag *tag = game;
    *tag = (Tag){.prints_traces = tag->prints_traces};
    for (int place = 0; place < GUARDS; place++) {
        Guard *guard = &tag->guards[place];
        tw_spawning spawning = {players[0].tree, (uint64_t)place, seed + (uint64_t)place, 1, NULL, &players[0].profile};
        guard->at[0] = 3 + 3 * place;
        guard->at[1] = 6;
        TRY(tw_spawn(runtime, &spawning, &guard->agent));
        if (tag->prints_traces) TRY(tw_set_tracing(guard->agent, true));
    }
    return true;
}

static bool walk(Guard *guard) {
    int axis = guard->at[0] == guard->goal[0];
    guard->at[axis] += (guard->goal[axis] > guard->at[axis]) - (guard->goal[axis] < guard->at[axis]);
    guard->is_walking = memcmp(guard->at, guard->goal, sizeof guard->at) != 0;
    tw_value done = tw_bool(true);
    return guard->is_walking || tw_complete(guard->agent, guard->task, &done);
}

static bool step(void *game, tw_runtime runtime, tw_standing *standing) {
    Tag *tag = game;
    tag->step++;
    move_runner(tag);
    for (int place = 0; place < GUARDS && tag->step % 50 == 0; place++)
        TRY(tw_emit(tag->guards[place].agent, "bell", NULL));
    TRY(tw_tick_all(runtime, 0.1));
    for (Guard *guard = tag->guards; guard < tag->guards + GUARDS; guard++) {
        const char *trace;
        if (tag->prints_traces) TRY(tw_trace(guard->agent, &trace) && fputs(trace, stdout) >= 0);
        if (guard->is_walking) TRY(walk(guard));
        tag->tags += memcmp(guard->at, tag->runner, sizeof guard->at) == 0;
        standing->hash = standing->hash * 144 + (uint64_t)(guard->at[0] * 12 + guard->at[1]);
    }
    standing->hash = standing->hash * 1000 + (uint64_t)tag->tags;
    standing->is_over = tag->step >= 200;
    standing->winners = tag->tags >= 250;
    standing->scores[0] = tag->tags;
    return true;
}

static bool show(const Tag *tag, tw_runtime runtime) {
    tw_shape shapes[GUARDS + 1] = {{.form = TW_CIRCLE, .colour = 0xf2726b, .size = 0.4f, .text = "The runner"}};
    for (int place = 0; place <= GUARDS; place++) {
        const int *at = place == 0 ? tag->runner : tag->guards[place - 1].at;
        if (place > 0)
            shapes[place] = (tw_shape){
                .form = TW_CIRCLE, .colour = 0x6ea8fe, .size = 0.4f, .is_actor = true, .entity = (uint64_t)place - 1};
        shapes[place].x = (float)at[0] + 0.5f;
        shapes[place].y = (float)at[1] + 0.5f;
    }
    return tw_show(runtime, 12, 12, shapes, GUARDS + 1);
}

static bool play(int count, char **arguments) {
    static const char *const roles[] = {"guard"};
    const tw_repeatable repeatable = {roles, 1, 0.1, restart, step};
    Tag tag = {.prints_traces = count == 3};
    tw_api api;
    tw_runtime runtime;
    bool has_served;
    TRY(declare(&api) && tw_serve_lab(api, &tag, &repeatable, &has_served));
    if (has_served) return tw_api_free(api);
    tw_set_error("usage: tag FOLDER SEED [STEPS [ADDRESS]]");
    TRY(count >= 3 && tw_open(api, &(tw_options){.project.folder = arguments[1], .game = &tag}, &runtime));

    uint64_t seed = strtoull(arguments[2], NULL, 10);
    int steps = count > 3 ? atoi(arguments[3]) : 200;
    if (count > 4) {
        TRY(tw_listen(runtime, arguments[4], getenv("TICKWRIGHT_TOKEN"), false, NULL) &&
            tw_restart(runtime, &repeatable, seed));
        while (tag.step < steps) {
            /* C99 has no way to sleep. A real game would wait for its next frame here. */
            for (clock_t end = clock() + CLOCKS_PER_SEC / 10; clock() < end;) continue;
            TRY(tw_step(runtime) && show(&tag, runtime));
        }
    } else {
        TRY(restart(&tag, runtime, seed, &(tw_player){"guard", tw_nil()}));
        while (tag.step < steps) TRY(step(&tag, runtime, &(tw_standing){0}));
    }
    printf("%d tags, %d shouts\n", tag.tags, tag.shouts);
    return tw_close(runtime) && tw_api_free(api);
}

int main(int count, char **arguments) {
    if (play(count, arguments)) return 0;
    fprintf(stderr, "%s\n", tw_last_error());
    return 1;
}
