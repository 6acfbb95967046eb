/* The parsers of user input. For any bytes, each must return a result or an error message. */
#ifndef SHADERHONE_TESTS_FUZZ_TARGETS_H
#define SHADERHONE_TESTS_FUZZ_TARGETS_H

#include "passes/support/arena.h"

enum fuzz_target {
    FUZZ_SOURCE,
    FUZZ_SPIRV,
    FUZZ_FACTS,
    FUZZ_MANIFEST,
    FUZZ_VALUES,
    FUZZ_CAPTURE,
    FUZZ_TARGET_COUNT
};

extern const char *const fuzz_target_names[FUZZ_TARGET_COUNT];

/* Returns whether `target` accepts `bytes`, and aborts if an invariant fails. FUZZ_VALUES reads values for
 * `manifest`. */
bool fuzz_run(enum fuzz_target target, const void *bytes, size_t size, const char *manifest);

#endif
