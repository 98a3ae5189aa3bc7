/* `ticks FOLDER TREE COUNT` ticks one agent so many times, through C. ticks.rs does the same from Rust. */
#include <stdio.h>
#include <stdlib.h>

#include "tickwright.h"

static double health_of(const tw_call *call) { return *(const double *)call->game; }
static tw_status yes(tw_call *call) { return health_of(call) > 10 ? TW_SUCCESS : TW_FAILURE; }
static tw_status no(tw_call *call) { return health_of(call) < 10 ? TW_SUCCESS : TW_FAILURE; }

static tw_status health(tw_call *call) {
    tw_value answer = tw_number(health_of(call));
    tw_answer(call, &answer);
    return TW_SUCCESS;
}

static void check(bool has_worked) {
    if (has_worked) return;
    fprintf(stderr, "%s\n", tw_last_error());
    exit(1);
}

int main(int count, char **arguments) {
    if (count != 4) return 2;
    double game = 50;
    tw_api api;
    tw_runtime runtime;
    tw_agent agent;
    check(tw_api_new(TW_ABI_VERSION, "bench", &api));
    check(tw_api_declare(api, &(tw_declaration){.kind = TW_CONDITION, .signature = "yes", .run = yes}));
    check(tw_api_declare(api, &(tw_declaration){.kind = TW_CONDITION, .signature = "no", .run = no}));
    check(tw_api_declare(api, &(tw_declaration){.kind = TW_QUERY, .signature = "health", .run = health}));
    check(tw_open(api, &(tw_options){.project.folder = arguments[1], .game = &game}, &runtime));
    check(tw_spawn(runtime, &(tw_spawning){.tree = arguments[2]}, &agent));
    int failures = 0;
    for (int left = atoi(arguments[3]); left > 0; left--) {
        tw_status status;
        check(tw_tick(agent, 0.016, &status));
        failures += status == TW_FAILURE;
    }
    printf("%d failures\n", failures);
    return 0;
}
