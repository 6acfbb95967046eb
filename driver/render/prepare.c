#include "driver/render/prepare.h"

#include "driver/frontend/glsl/glsl.h"
#include "driver/frontend/hlsl/hlsl.h"
#include "driver/frontend/source/instructions.h"
#include "driver/frontend/source/resolve.h"
#include "driver/frontend/spirv/spirv_input.h"
#include "driver/render/legalize.h"
#include "driver/render/manifest.h"
#include "driver/render/spirv.h"
#include "driver/support/names.h"

#include <stdlib.h>

const char *render_get_stage_title(enum stage stage)
{
    return stage_titles[stage + 1];
}

/* Runs the front end on every stage, with `*api` or else with an inferred API. Returns the first stage that
 * fails, or null. */
static const struct lowered *lower_stages(struct arena *arena, struct prepared_program *program,
                                          const enum api *api)
{
    const struct render_program *source = program->source;
    const struct lowered *failed = nullptr;
    for (enum stage stage = 0; stage < STAGE_COUNT; stage++) {
        const struct render_shader *shader = &source->shaders[stage];
        if (!shader->text)
            continue;
        struct lower_request request = {.file = {shader->path, shader->text, shader->size},
                                        .stage = stage,
                                        .entry_point = shader->entry,
                                        .has_explicit_api = api,
                                        .api = api ? *api : API_GL,
                                        /* It gives SV_Position.w the meaning that it has in Direct3D. */
                                        .keep_layouts = source->language == RENDER_HLSL,
                                        .preprocess = program->options->preprocess};
        const struct lowered *lowered = source->language == RENDER_HLSL    ? hlsl_lower(arena, &request)
                                        : source->language == RENDER_SPIRV ? spirv_lower(arena, &request)
                                                                           : glsl_lower(arena, &request);
        program->stages[stage].lowered = lowered;
        failed = !failed && lowered->status == LOWER_FAILED ? lowered : failed;
    }
    return failed;
}

enum stage render_get_first_stage(const struct prepared_program *program)
{
    enum stage stage = 0;
    while (stage < STAGE_COMPUTE && !program->stages[stage].lowered)
        stage++;
    return stage;
}

static const struct dialect *get_dialect(const struct prepared_program *program)
{
    return &program->stages[render_get_first_stage(program)].lowered->dialect;
}

/* Returns the API that all stages can share: Vulkan if one needs it, or else desktop GL if one needs that. */
static enum api get_common_api(const struct prepared_program *program)
{
    enum api api = program->source->language == RENDER_GLSL ? API_GLES : API_VULKAN;
    for (const struct prepared_stage *stage = program->stages; stage < program->stages + STAGE_COUNT; stage++)
        if (stage->lowered && api != API_VULKAN && stage->lowered->dialect.api != API_GLES)
            api = stage->lowered->dialect.api;
    return api;
}

static bool is_valid_for_vulkan(const struct prepared_program *program)
{
    for (const struct prepared_stage *stage = program->stages; stage < program->stages + STAGE_COUNT; stage++)
        if (stage->lowered && !stage->lowered->valid_for_vulkan)
            return false;
    return true;
}

static bool has_same_dialect(const struct prepared_program *a, const struct prepared_program *b)
{
    const struct dialect *left = get_dialect(a), *right = get_dialect(b);
    return a->source->language == b->source->language &&
           (a->source->language != RENDER_GLSL || (left->unversioned && right->unversioned) ||
            left->version == right->version);
}

/* Lowers the stages with the API that the program will be drawn with. Returns the first that fails, or null.
 */
static const struct lowered *lower_with_matching_api(struct arena *arena, struct prepared_program *program,
                                                     const struct prepared_program *baseline)
{
    const struct render_program *source = program->source;
    if (source->has_explicit_api)
        return lower_stages(arena, program, &source->api);
    if (program->options->has_explicit_api) {
        const struct lowered *failed = lower_stages(arena, program, &program->options->api);
        /* The option describes the baseline, and a translation of it may be for another API. */
        if (!failed || !baseline || has_same_dialect(program, baseline))
            return failed;
    }
    const struct lowered *failed = lower_stages(arena, program, nullptr);
    if (source->language != RENDER_GLSL)
        return failed;
    enum api api = get_common_api(program);
    if (baseline && ((get_dialect(program)->unversioned && has_same_dialect(program, baseline)) ||
                     (baseline->api == API_VULKAN && is_valid_for_vulkan(program))))
        api = baseline->api;
    for (const struct prepared_stage *stage = program->stages; stage < program->stages + STAGE_COUNT; stage++)
        if (stage->lowered && stage->lowered->dialect.api != api)
            return lower_stages(arena, program, &api);
    return failed;
}

static const char *resolve_text(struct arena *arena, const struct lowered *lowered,
                                const struct preprocess_options *options)
{
    const struct source_file *file = lowered->sources.files.items;
    struct text text = {.arena = arena};
    if (options->define_count || strstr(file->text, "include"))
        resolve_source(&text, lowered, options, 0);
    else
        text_add_with_line_feeds(&text, file->text, file->text + file->size);
    return text_get_string(&text);
}

static const char *print_tokens(struct arena *arena, const token_array *tokens)
{
    struct text text = {.arena = arena};
    array_each (token, tokens) {
        if (token->kind == TOKEN_DIRECTIVE)
            text_printf(&text, "\n%.*s\n", (int)token->length, token->text);
        else
            text_add_token(&text, token);
        if (token_is(token, ";"))
            text_add(&text, "\n");
    }
    return text_get_string(&text);
}

/* Returns the front end's SPIR-V, after the passes that make glslang's translation of HLSL valid for Vulkan.
 */
static struct raw_file legalize_hlsl(struct arena *arena, const struct lowered *lowered, const char *path)
{
    if (!lowered->words)
        arena_fail(arena, "%s cannot be compiled to SPIR-V: %s", path, lowered->cause);
    size_t count = lowered->word_count;
    uint32_t *words = legalize_spirv(lowered->words, &count);
    if (!words)
        arena_fail(arena, "%s cannot be compiled to SPIR-V that is valid for Vulkan", path);
    arena_defer(arena, free, words);
    return (struct raw_file){path, words, count * sizeof *words};
}

static void compile_for_vulkan(struct arena *arena, struct prepared_program *program, enum stage index)
{
    const struct render_shader *shader = &program->source->shaders[index];
    struct prepared_stage *stage = &program->stages[index];
    const struct lowered *lowered = stage->lowered;
    struct raw_file module = {.bytes = lowered->words, .size = lowered->word_count * sizeof *lowered->words};
    if (program->source->language == RENDER_GLSL)
        module = spirv_compile_glsl(arena, stage->text, index);
    else if (program->source->language == RENDER_SPIRV)
        stage->entry = shader->entry;
    else if (program->options->compile_hlsl)
        module = program->options->compile_hlsl(arena, stage->text, index, shader->entry);
    else
        module = legalize_hlsl(arena, lowered, shader->path);
    stage->words = module.bytes;
    stage->word_count = module.size / sizeof *stage->words;
}

static void finish_stage(struct arena *arena, struct prepared_program *program, enum stage index)
{
    struct prepared_stage *stage = &program->stages[index];
    const struct lowered *lowered = stage->lowered;
    const char *path = program->source->shaders[index].path;
    bool is_spirv = program->source->language == RENDER_SPIRV;
    if (lowered->stage != index)
        arena_fail(arena, "%s is not a %s shader", path, render_get_stage_title(index));
    stage->text = is_spirv ? "" : resolve_text(arena, lowered, &program->options->preprocess);
    stage->code = print_tokens(arena, &lowered->unit.tokens);
    if (program->api == API_VULKAN)
        compile_for_vulkan(arena, program, index);
    /* A driver may crash on a module that is not valid for it. */
    const char *error = is_spirv ? spirv_find_error(arena, stage->words, stage->word_count, true) : nullptr;
    if (error)
        arena_fail(arena, "%s is not valid for Vulkan: %s", path, error);
}

static bool is_name_instruction(const uint32_t *instruction)
{
    return spirv_get_opcode(instruction) == SpvOpName || spirv_get_opcode(instruction) == SpvOpMemberName;
}

static bool has_names(const struct prepared_stage *stage)
{
    each_instruction (at, stage->words, stage->word_count)
        if (is_name_instruction(at))
            return true;
    return false;
}

static void strip_names(struct arena *arena, struct prepared_stage *stage)
{
    uint32_t *words = arena_copy(arena, stage->words, stage->word_count * sizeof *words);
    uint32_t *end = words + HEADER_WORDS;
    each_instruction (at, stage->words, stage->word_count)
        if (!is_name_instruction(at))
            end = mempcpy(end, at, spirv_get_size(at) * sizeof *at);
    stage->words = words;
    stage->word_count = (size_t)(end - words);
}

/* Inputs are matched by name. If a stage of one program has no names, both use locations and bindings. */
static void match_names(struct arena *arena, struct prepared_program *a, struct prepared_program *b)
{
    for (enum stage stage = 0; stage < STAGE_COUNT; stage++) {
        struct prepared_stage *left = &a->stages[stage], *right = &b->stages[stage];
        if (left->words && right->words && has_names(left) != has_names(right) && !b->manifests.count)
            strip_names(arena, has_names(left) ? left : right);
    }
}

static void check_stages(struct arena *arena, const struct render_program *source,
                         const struct prepared_program *baseline)
{
    unsigned count = 0;
    for (enum stage stage = 0; stage < STAGE_COUNT; stage++) {
        count += source->shaders[stage].text != nullptr;
        if (baseline && !baseline->stages[stage].lowered != !source->shaders[stage].text)
            arena_fail(arena, "only one of the programs has a %s stage", render_get_stage_title(stage));
    }
    if (!count || (count > 1 && source->shaders[STAGE_COMPUTE].text))
        arena_fail(arena, "a program must have either graphics stages or a compute stage");
}

struct prepared_program render_prepare_program(struct arena *arena, const struct render_program *source,
                                               const struct render_options *options,
                                               struct prepared_program *baseline)
{
    check_stages(arena, source, baseline);
    struct prepared_program program = {.source = source, .options = options};
    const struct lowered *failed = lower_with_matching_api(arena, &program, baseline);
    if (failed) {
        const struct diagnostic *error = lowered_get_first_error(failed);
        const struct source_location *location = &error->source_location;
        arena_fail(arena, "%s%s does not compile: %s", location->file,
                   location->line ? arena_printf(arena, ":%u", location->line) : "", error->message);
    }
    program.api = get_common_api(&program);
    for (enum stage stage = 0; stage < STAGE_COUNT; stage++)
        if (program.stages[stage].lowered)
            finish_stage(arena, &program, stage);
    for (size_t i = 0; i < source->manifest_count; i++)
        array_push(arena, &program.manifests, manifest_load(arena, &source->manifests[i]));
    if (!baseline)
        return program;

    if (program.api == API_VULKAN && is_valid_for_vulkan(baseline)) {
        struct render_program *copy = arena_copy(arena, baseline->source, sizeof *copy);
        copy->has_explicit_api = true;
        copy->api = API_VULKAN;
        *baseline = render_prepare_program(arena, copy, options, nullptr);
    }
    program.is_translated = program.api != baseline->api || !has_same_dialect(&program, baseline);
    baseline->is_translated |= program.is_translated;
    baseline->names_varyings_by_semantic |=
        baseline->source->language == RENDER_HLSL && source->language != RENDER_HLSL;
    match_names(arena, baseline, &program);
    return program;
}

struct prepared_program render_select_stages(const struct prepared_program *program, enum stage first,
                                             enum stage last)
{
    struct prepared_program part = *program;
    for (enum stage stage = 0; stage < STAGE_COUNT; stage++)
        if (stage < first || stage > last)
            part.stages[stage] = (struct prepared_stage){};
    return part;
}

bool render_has_identifier(const struct prepared_program *program, const char *word)
{
    for (const struct prepared_stage *stage = program->stages; stage < program->stages + STAGE_COUNT; stage++)
        if (stage->lowered && source_has_word(stage->code, word))
            return true;
    return false;
}
