/* Programs in memory, for the tests of the engine. */
#ifndef SHADERHONE_TESTS_EXAMPLE_H
#define SHADERHONE_TESTS_EXAMPLE_H

#include "tests/render/program.h"

#define ES3 "#version 300 es\nprecision highp float;\n"
#define GL4 "#version 450\n"

/* Each @ in a stage is a placeholder. */
struct example_program {
    const char *stages[STAGE_COUNT];
    enum render_language language;
};

static inline struct render_program
example_create_program(struct arena *arena, struct example_program example, const char *replacement)
{
    struct render_program program = {"example", .language = example.language};
    for (int stage = 0; stage < STAGE_COUNT; stage++) {
        if (!example.stages[stage])
            continue;
        const char *text = source_replace_matches(arena, example.stages[stage], "@", replacement);
        program.shaders[stage] = (struct render_shader){
            arena_printf(arena, "example.%s", render_stage_names[stage]), text, .size = strlen(text)};
    }
    return program;
}

#endif
