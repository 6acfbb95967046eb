/* Builds modules from GLSL strings. */
#ifndef SHADERHONE_TESTS_SHADERS_H
#define SHADERHONE_TESTS_SHADERS_H

#include "passes/verify/interpret.h"
#include "tests/frontend/lowering.h"

#include <stdlib.h>

static inline ir_module *read_source(enum stage stage, const char *text)
{
    struct lowered *lowered = lower_text(stage, text);
    if (!lowered->words) {
        fprintf(stderr, "%s\nin %s\n", get_first_message(&lowered->sources), text);
        abort();
    }
    return ir_read(arena, lowered->words, lowered->word_count,
                   &(struct ir_read_options){.dialect = lowered->dialect});
}

static inline ir_module *read_shader(enum stage stage, const char *body)
{
    return read_source(stage, arena_printf(arena, "#version 430\n%s\n", body));
}

static inline void override_floats(struct shader_inputs *inputs, enum fact_subject subject, const char *name,
                                   const double *numbers, unsigned count)
{
    ir_scalar components[IR_MAX_COMPONENTS];
    for (unsigned i = 0; i < count; i++)
        components[i].f = (float)numbers[i];
    inputs_override(inputs, subject, name, components, count);
}

static inline struct facts *parse_test_facts(const char *text)
{
    struct facts *facts = facts_create(arena, "test");
    CHECK(facts_add_file(facts, "test.facts", text, strlen(text)));
    return facts;
}

#endif
