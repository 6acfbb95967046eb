/* Compiles one HLSL entry point to SPIR-V. */
#include "driver/frontend/hlsl/shader.h"
#include "driver/frontend/source/qualifiers.h"

#include <fnmatch.h>

static bool record_compiler_macro(void *data, const char *name, const char **value)
{
    static const char *const patterns[] = {"__HLSL_VERSION",    "__hlsl_dx_compiler",  "__spirv__",
                                           "__SHADER_TARGET_*", "__SHADER_STAGE_*",    "__DXC_*",
                                           "__SLANG*",          "__HLSL_ENABLE_16_BIT"};
    struct hlsl_shader *shader = data;
    bool matches = false;
    for (size_t i = 0; i < COUNT_OF(patterns); i++)
        matches |= !fnmatch(patterns[i], name, 0);
    if (matches && !shader->compiler_macro)
        shader->compiler_macro = arena_printf(shader->arena, "%s", name);
    *value = nullptr;
    return matches;
}

static void find_entry(struct hlsl_shader *shader)
{
    array_each (global, &shader->globals)
        if (global->body && token_is(global->function, shader->compiler.entry_point))
            shader->entry = global;
    /* glslang would only warn, and write an empty shader. */
    if (!shader->entry)
        sources_fail(&shader->lowered.sources, get_lowered_location(&shader->lowered, 0),
                     "no function is named '%s'; name the entry point with FILE:ENTRY or -E",
                     shader->compiler.entry_point);
}

/* FXC lets GetDimensions() write to a constructor's components. glslang crashes on that. */
static const struct token *find_written_constructor(const struct lowered *lowered)
{
    array_each (token, &lowered->unit.tokens) {
        if (!token_is(token, "GetDimensions") || !token_is(token + 1, "("))
            continue;
        const struct token *close = token_find_closing(token + 1), *first = token + 2;
        for (const struct token *argument = first; argument < close;
             argument = hlsl_find_comma(argument, close) + 1) {
            bool may_be_level = argument == first && hlsl_count_arguments(token) > 2;
            if (!may_be_level && argument->kind == TOKEN_NAME && token_is(argument + 1, "("))
                return argument;
        }
    }
    return nullptr;
}

static bool compile_with_repairs(struct hlsl_shader *shader, enum hlsl_repair_level level)
{
    struct token *copies = hlsl_adapt_tokens(shader, &shader->lowered.unit.tokens);
    const char *prelude = hlsl_repair_tokens(shader, copies, level);
    hlsl_repair_initializers(shader, &shader->lowered.unit.tokens, copies);
    return lowered_compile_tokens(&shader->lowered, &shader->compiler, prelude, copies);
}

static void lower_shader(void *data)
{
    struct hlsl_shader *shader = data;
    struct lowered *lowered = &shader->lowered;
    struct preprocess_options options = shader->request.preprocess;
    options.is_hlsl = true;
    options.builtin = record_compiler_macro;
    options.builtin_data = shader;
    sources_add_file(&lowered->sources, &shader->request.file);
    lowered->unit = preprocess_source(&lowered->sources, &options);
    shader->syntax = syntax_parse(shader->arena, &lowered->unit, SYNTAX_ALL_HLSL);
    hlsl_parse_globals(shader);
    hlsl_find_symbol_kinds(shader);
    find_entry(shader);
    hlsl_infer_dialect(shader);
    const struct token *constructor = find_written_constructor(lowered);
    if (constructor) {
        lowered->status = LOWER_OK;
        hlsl_mark_unsupported(shader, constructor, "glslang's GetDimensions() can only write to variables");
        return;
    }

    size_t diagnostic_count = lowered->sources.diagnostics.count;
    enum hlsl_repair_level level = REPAIR_ALL;
    while (!compile_with_repairs(shader, level)) {
        if (level++ == REPAIR_NOTHING) {
            hlsl_classify_compile_error(shader, diagnostic_count);
            return;
        }
        lowered->sources.diagnostics.count = diagnostic_count;
    }
    lowered->status = LOWER_OK;
    if (level == REPAIR_NOTHING)
        hlsl_mark_unsupported(
            shader, shader->entry->function,
            "glslang would miscompile an intrinsic, an assignment or a constant expression");
    hlsl_repair_spirv(lowered);
    hlsl_check_supported(shader);
    restore_qualifiers(lowered);
}

struct lowered *hlsl_lower(struct arena *arena, const struct lower_request *request)
{
    struct hlsl_shader *shader = arena_new(arena, struct hlsl_shader, 1);
    *shader = (struct hlsl_shader){
        .lowered = {.status = LOWER_FAILED,
                    .sources = {.arena = arena},
                    .stage = request->stage,
                    .highp_float = true,
                    .highp_int = true},
        .arena = arena,
        .request = *request,
        .compiler = {.stage = request->stage,
                     .hlsl = true,
                     .entry_point = request->entry_point ? request->entry_point : "main",
                     .semantics = true,
                     .hlsl_offsets = true,
                     /* HLSL output reads SV_Position.w as the source did. */
                     .dx_position_w = request->keep_layouts},
        .global_names = {.arena = arena},
    };
    if (!sources_try(&shader->lowered.sources, lower_shader, shader))
        shader->lowered.status = LOWER_FAILED;
    return &shader->lowered;
}
