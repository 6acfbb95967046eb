/* Finds the valid name that is nearest to a mistyped one. */
#ifndef SHADERHONE_TYPO_H
#define SHADERHONE_TYPO_H

#include "passes/support/arena.h"

/* Initialize `typed`, then add every valid name as a candidate. */
struct typo_corrector {
    const char *typed, *nearest;
    size_t distance;
    bool is_valid; /* `typed` is one of the candidates */
};

void typo_add_candidate(struct typo_corrector *typo, const char *name);
/* Returns "; did you mean '`prefix`NEAREST'?", or `fallback` if no candidate is near. */
const char *typo_format_hint(struct arena *arena, const struct typo_corrector *typo, const char *prefix,
                             const char *fallback);

#endif
