/* Each of these ends the test, with its line, unless something is so. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tickwright.h"

static inline void expect_at(bool is_so, const char *what, const char *file, int line) {
    if (is_so) return;
    fprintf(stderr, "%s:%d: %s\nThe last error: %s\n", file, line, what, tw_last_error());
    exit(1);
}

#define EXPECT(...) expect_at((__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)
#define REFUSED(words, ...) EXPECT(!(__VA_ARGS__) && strstr(tw_last_error(), words) != NULL)
