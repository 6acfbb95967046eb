#include "tests/random/oracle.h"

#include "driver/frontend/glsl/glsl.h"
#include "passes/analysis/refresh.h"
#include "passes/program/facts/facts.h"
#include "passes/verify/self_check.h"

enum { INPUT_SET_COUNT = 120 };

static ir_module *read_module(struct arena *arena, const struct render_shader *shader, enum stage stage,
                              struct ir_types **types)
{
    struct lower_request request = {.file = {shader->path, shader->text, shader->size}, .stage = stage};
    struct lowered *lowered = glsl_lower(arena, &request);
    if (!lowered->words)
        arena_fail(arena, "cannot compile %s for the oracle", shader->path);
    struct ir_read_options options = {.dialect = lowered->dialect, .types = *types};
    ir_module *module = ir_read(arena, lowered->words, lowered->word_count, &options);
    glsl_mark_lowp(lowered, module);
    refresh_module(module);
    *types = module->types;
    return module;
}

static const struct facts *read_facts(struct arena *arena, const struct render_program *source,
                                      const struct render_string_list *options)
{
    const char *name = render_get_option(arena, options, "--facts");
    if (!name)
        return nullptr;
    const char *directory = system_get_directory(arena, source->stem);
    const char *text = system_read_file(arena, arena_printf(arena, "%s/%s", directory, name), nullptr);
    struct facts *facts = facts_create(arena, "random");
    if (!text || !facts_add_file(facts, name, text, strlen(text)))
        arena_fail(arena, "cannot read the facts file %s", name);
    return facts;
}

const char *compare_with_oracle(struct arena *arena, const struct render_program *source,
                                const struct render_program *output, const struct render_string_list *options)
{
    if (string_list_contains(options, "--host"))
        return nullptr;
    struct pass_options pass_options = {.facts = read_facts(arena, source, options),
                                        .link = string_list_contains(options, "--link"),
                                        .exact = string_list_contains(options, "--exact"),
                                        .reorder_position =
                                            string_list_contains(options, "--reorder-position")};
    struct program program = {.arena = arena, .options = &pass_options};
    struct ir_types *types = nullptr;
    for (enum stage stage = 0; stage < STAGE_COUNT; stage++) {
        if (!source->shaders[stage].text)
            continue;
        program.stages[stage].original = read_module(arena, &source->shaders[stage], stage, &types);
        program.stages[stage].module = read_module(arena, &output->shaders[stage], stage, &types);
    }
    return self_check_run_directed(&program, INPUT_SET_COUNT);
}
