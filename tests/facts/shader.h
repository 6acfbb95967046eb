/* Builds a program from a fragment shader and its facts. */
#ifndef SHADERHONE_TESTS_FACTS_SHADER_H
#define SHADERHONE_TESTS_FACTS_SHADER_H

#include "passes/analysis/refresh.h"
#include "passes/program/facts/facts.h"
#include "passes/program/program.h"
#include "tests/frontend/lowering.h"

#include <stdlib.h>

static inline ir_module *read_shader(enum stage stage, const char *text, struct ir_types *types)
{
    struct lowered *lowered = lower_text(stage, text);
    if (lowered->status != LOWER_OK) {
        fprintf(stderr, "%s\n%s\n", text, get_first_message(&lowered->sources));
        exit(1);
    }
    ir_module *module = ir_read(arena, lowered->words, lowered->word_count,
                                &(struct ir_read_options){.dialect = lowered->dialect, .types = types});
    refresh_module(module);
    return module;
}

static inline struct facts *read_facts(const char *text)
{
    struct facts *facts = facts_create(arena, "blur");
    facts_add_file(facts, "project.facts", text, strlen(text));
    return facts;
}

struct test_program {
    struct program program;
    struct pass_options options;
    struct facts *facts;
    ir_module *module;
};

static inline struct test_program *read_program(const char *fragment, const char *facts)
{
    struct test_program *test = arena_new(arena, struct test_program, 1);
    test->facts = read_facts(facts);
    test->module = read_shader(STAGE_FRAGMENT, fragment, nullptr);
    test->options = (struct pass_options){.target = target_find(nullptr), .facts = test->facts};
    test->program = (struct program){.arena = arena, .options = &test->options, .name = "blur"};
    test->program.stages[STAGE_FRAGMENT].module = test->module;
    facts_match(test->facts, test->module);
    return test;
}

/* Returns the value of the last store. */
static inline ir_value *get_stored_value(ir_module *module)
{
    ir_each_reverse (value, module)
        if (value->op == IR_STORE)
            return value->operands[1];
    abort();
}

#endif
