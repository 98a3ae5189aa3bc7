#define _POSIX_C_SOURCE 199309L
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "tickwright.h"

static void check(bool has_worked) {
    if (has_worked) return;
    fprintf(stderr, "%s\n", tw_last_error());
    exit(1);
}

static tw_status knock(tw_call *call) {
    printf("knock %g\n", call->args[0].as.number);
    fflush(stdout);
    return TW_SUCCESS;
}

int main(int count, char **arguments) {
    tw_api api;
    check(tw_api_new(TW_ABI_VERSION, "house", &api));
    check(
        tw_api_declare(api, &(tw_declaration){.kind = TW_INTENT, .signature = "knock(times: integer)", .run = knock}));

    tw_runtime runtime;
    tw_agent visitor;
    check(tw_open(api, &(tw_options){.project.folder = "ai", .watches = true}, &runtime));
    check(tw_spawn(runtime, &(tw_spawning){.tree = "door", .entity = 1, .seed = 1}, &visitor));
    if (count > 1) check(tw_listen(runtime, arguments[1], getenv("TICKWRIGHT_TOKEN"), false, NULL));

    for (;;) {
        check(tw_tick(visitor, 0.05, NULL));
        check(tw_update(runtime));
        for (const char *line; tw_next_log(runtime, NULL, &line) && line;) puts(line);
        nanosleep(&(struct timespec){.tv_nsec = 50000000}, NULL);
    }
}
