/* Compiles HLSL text to the IR, for tests. */
#ifndef SHADERHONE_TESTS_HLSL_ENTRIES_H
#define SHADERHONE_TESTS_HLSL_ENTRIES_H

#include "driver/backend/hlsl/assemble.h"

/* Calls arena_fail with the compiler's message or the cause of a pass-through. */
static inline struct hlsl_entry read_entry(struct arena *arena, const char *text, enum stage stage,
                                           const char *name)
{
    struct lower_request request = {
        .file = {"test.hlsl", text, strlen(text)}, .stage = stage, .entry_point = name};
    struct lowered *lowered = hlsl_lower(arena, &request);
    if (lowered->status != LOWER_OK)
        arena_fail(arena, "%s",
                   lowered->cause ? lowered->cause : lowered->sources.diagnostics.items[0].message);
    struct ir_read_options options = {.dialect = lowered->dialect};
    return (struct hlsl_entry){lowered, ir_read(arena, lowered->words, lowered->word_count, &options)};
}

#endif
