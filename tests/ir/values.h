/* Helpers that read small shaders into the IR and evaluate them. */
#ifndef SHADERHONE_TESTS_IR_VALUES_H
#define SHADERHONE_TESTS_IR_VALUES_H

#include "driver/frontend/glsl/glsl.h"
#include "passes/support/text.h"
#include "passes/verify/interpret.h"
#include "tests/check.h"

/* Reads a fragment shader with the input `v`, the uniform `n` and the output `result`, or returns null. */
static inline ir_module *read_fragment(struct arena *arena, const char *version, const char *globals,
                                       const char *body)
{
    const char *text = arena_printf(arena,
                                    "#version %s\nprecision highp float; in vec4 v; uniform int n; "
                                    "out float result;\n%s\nvoid main() { %s }\n",
                                    version, globals, body);
    const struct lowered *lowered = glsl_lower(
        arena, &(struct lower_request){.file = {"a.frag", text, strlen(text)}, .stage = STAGE_FRAGMENT});
    if (lowered->status != LOWER_OK)
        return nullptr;
    return ir_read(arena, lowered->words, lowered->word_count,
                   &(struct ir_read_options){.dialect = lowered->dialect});
}

static inline double evaluate_result(ir_module *module, uint64_t seed)
{
    if (!module)
        return NAN;
    struct shader_inputs inputs = {.seed = seed, .overrides.arena = module->arena};
    struct run_result outcome =
        interpreter_run(interpreter_create(module), &(struct invocation){.inputs = &inputs});
    const struct observation *result = find_observation(&outcome, "result");
    return result ? result->components[0].f : NAN;
}

static inline unsigned count_operations(ir_module *module, enum ir_op op)
{
    unsigned count = 0;
    ir_each (value, module)
        count += value->op == op;
    return count;
}

#endif
