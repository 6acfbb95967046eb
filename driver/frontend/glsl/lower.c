/* Finds the dialect in which the shader compiles, and whether the shader can be regenerated. */
#include "driver/frontend/glsl/constants.h"
#include "driver/frontend/glsl/locals.h"
#include "driver/frontend/glsl/shader.h"
#include "driver/frontend/source/qualifiers.h"

struct lowering_attempt {
    struct lowered *lowered;
    bool is_fallback; /* desktop GLSL for a file without #version, otherwise Vulkan */
    bool reached_glslang;
};

/* Returns the first token that `matches` in the live items for which `items` is true, or null. */
static const struct token *find_live_token(const struct glsl_globals *globals, const bool *items,
                                           bool (*matches)(const struct token *token))
{
    for (size_t i = 0; i < globals->items.count; i++) {
        const struct glsl_item *item = &globals->items.items[i];
        for (const struct token *token = item->first; items[i] && globals->live[i] && token < item->end;
             token++)
            if (matches(token))
                return token;
    }
    return nullptr;
}

/* The old shadow lookups return a vec4 whose alpha follows GL_DEPTH_TEXTURE_MODE. SPIR-V's return a float. */
static bool may_read_shadow_alpha(const struct token *token)
{
    if (!token_starts_with(token, "shadow") || !token_is(token + 1, "(") ||
        !token_is_in(token,
                     "shadow1D shadow2D shadow1DProj shadow2DProj shadow1DLod shadow2DLod shadow1DProjLod "
                     "shadow2DProjLod shadow2DRect shadow2DRectProj shadow2DGradARB shadow2DProjGradARB"))
        return false;
    const struct token *after = token_find_closing(token + 1) + 1;
    if (token_is(after, "."))
        return strcspn(after[1].text, "awq") < after[1].length;
    return !(token_is(token - 1, "(") && token_is(after, ")") && token_is_in(token - 2, "float vec2 vec3"));
}

/* Compiles with annotations that keep glslang from losing information, and then restores the tokens. If
 * glslang rejects only the annotations, the shader passes through. */
static bool compile_annotated(struct lowered *lowered, bool use_placeholders)
{
    struct arena *arena = lowered->sources.arena;
    struct token *tokens = lowered->unit.tokens.items;
    size_t size = (lowered->unit.tokens.count + 1) * sizeof *tokens;
    struct preprocessed original = lowered->unit;
    original.tokens.items = arena_copy(arena, tokens, size);
    struct syntax syntax = syntax_parse(arena, &original, SYNTAX_ALL_GLSL);
    /* Vulkan GLSL reaches drivers as glslang folds it. */
    bool is_deferred = lowered->dialect.api != API_VULKAN &&
                       defer_constant_folding(&syntax, tokens, original.tokens.count, lowered->dialect.es);
    bool has_markers = mark_loop_locals(&syntax, tokens);
    size_t diagnostic_count = lowered->sources.diagnostics.count;
    bool compiled = adapt_and_compile(lowered, use_placeholders);
    memcpy(tokens, original.tokens.items, size);
    if (compiled && has_markers)
        convert_local_markers(lowered);
    if (!compiled && (is_deferred || has_markers)) {
        struct source_location error_location = lowered_get_first_error(lowered)->source_location;
        lowered->sources.diagnostics.count = diagnostic_count;
        compiled = adapt_and_compile(lowered, use_placeholders);
        if (compiled) {
            lowered->cause = "glslang would fold this constant expression in 64 bits";
            lowered->cause_location = error_location;
        }
    }
    if (compiled)
        restore_qualifiers(lowered);
    return compiled;
}

/* A variable cannot replace gl_Max* in an array size, or in ES 100, whose loops need constant bounds. */
static bool compile_shader(struct lowered *lowered)
{
    const struct glsl_globals *globals = &lowered->glsl->globals;
    const struct token *constant = find_live_token(globals, globals->live, is_driver_constant);
    if (!constant)
        return compile_annotated(lowered, false);
    size_t initial_count = lowered->sources.diagnostics.count;
    if (lowered->dialect.version > 100 && !lowered->glsl->request.keep_layouts &&
        !find_live_token(globals, globals->retained, is_driver_constant) && compile_annotated(lowered, true))
        return true;
    lowered->sources.diagnostics.count = initial_count;
    lowered_set_cause(lowered, constant,
                      arena_printf(lowered->sources.arena, "only the driver knows the value of %s",
                                   constant->symbol->name));
    return compile_annotated(lowered, false);
}

/* Returns true and sets the pass-through cause if `error` may stem from a limitation of glslang. */
static bool is_glslang_limitation(struct lowered *lowered, const struct diagnostic *error)
{
    struct arena *arena = lowered->sources.arena;
    if (strstr(error->message, "not supported for current targeted SPIR-V version")) {
        lowered->cause = "it uses an extension that needs SPIR-V 1.4, as ray tracing does";
        lowered->cause_location = error->source_location;
        return true;
    }
    struct compiler_options options = glsl_get_compiler_options(lowered);
    array_each (item, &lowered->glsl->globals.items) {
        if (item_find_qualifier(item, "subroutine")) {
            lowered_set_cause(lowered, item->first, "glslang cannot compile subroutines");
            return true;
        }
        const char *extension = get_enabled_extension(arena, item->first);
        /* All of EXT_draw_buffers is lowered, since it only makes gl_FragData longer. */
        if (extension && strcmp(extension, "GL_EXT_draw_buffers") != 0 &&
            !compiler_defines_macro(&options, glsl_get_version_line(lowered), extension)) {
            lowered_set_cause(lowered, item->first,
                              arena_printf(arena, "glslang does not support %s, and stopped at line %u: %s",
                                           extension, error->source_location.line, error->message));
            return true;
        }
    }
    return false;
}

static void read_precisions(struct lowered *lowered)
{
    struct glsl_shader *shader = lowered->glsl;
    lowered->highp_float = lowered->highp_int = true;
    if (!lowered->dialect.es || lowered->stage != STAGE_FRAGMENT)
        return;
    const struct token *float_precision = globals_get_precision(&shader->globals, "float");
    lowered->highp_float = token_is(float_precision, "highp");
    lowered->lacks_float_default = !float_precision->length;
    lowered->highp_int = token_is(globals_get_precision(&shader->globals, "int"), "highp");

    const token_array *tokens = &lowered->unit.tokens;
    bool may_lack_highp = !find_name_token(tokens->items, tokens->items + tokens->count, "highp");
    array_each (macro, &shader->driver_macros)
        may_lack_highp |= !strcmp(macro->name, "GL_FRAGMENT_PRECISION_HIGH");
    lowered->dialect.lacks_highp = lowered->dialect.version == 100 && may_lack_highp;
}

static void choose_dialect_and_preprocess(const struct lowering_attempt *attempt)
{
    struct lowered *lowered = attempt->lowered;
    struct glsl_shader *shader = lowered->glsl;
    struct dialect *dialect = &lowered->dialect;
    environment_read_version(lowered);
    if (attempt->is_fallback && dialect->unversioned)
        *dialect = (struct dialect){.api = API_GL, .version = 110, .unversioned = true};
    else if (attempt->is_fallback)
        dialect->api = API_VULKAN;
    lowered->unit = environment_preprocess(lowered, 0);

    if (shader->request.has_explicit_api || dialect->api == API_VULKAN ||
        !environment_allows_vulkan(dialect) || !environment_needs_vulkan(&lowered->unit))
        return;
    dialect->api = API_VULKAN;
    if (shader->driver_macros.count) {
        shader->driver_macros.count = lowered->sources.diagnostics.count = 0;
        lowered->unit = environment_preprocess(lowered, 0);
    }
}

static void lower_shader(void *data)
{
    struct lowering_attempt *attempt = data;
    struct lowered *lowered = attempt->lowered;
    struct glsl_shader *shader = lowered->glsl;
    struct sources *sources = &lowered->sources;
    sources_add_file(sources, &shader->request.file);
    choose_dialect_and_preprocess(attempt);
    lowered->tests_driver_macros = shader->driver_macros.count || shader->tests_version;
    shader->globals = glsl_read_globals(sources->arena, &lowered->unit);
    if (!shader->globals.items.count)
        sources_fail(sources, get_lowered_location(lowered, 0), "the shader is empty");
    read_precisions(lowered);
    lowered->dialect.flow_hints = glsl_enables_extension(lowered, "GL_EXT_control_flow_attributes");

    size_t initial_count = sources->diagnostics.count;
    bool compiled = compile_shader(lowered);
    attempt->reached_glslang = true;
    if (!compiled && !is_glslang_limitation(lowered, lowered_get_first_error(lowered)))
        return;
    if (!compiled)
        sources->diagnostics.count = initial_count;
    const struct token *shadow =
        compiled && !lowered->dialect.es
            ? find_live_token(&shader->globals, shader->globals.live, may_read_shadow_alpha)
            : nullptr;
    if (shadow && !shader->globals.declarations[shadow->symbol->index] && !shader->request.keep_layouts)
        lowered_set_cause(lowered, shadow,
                          arena_printf(sources->arena,
                                       "the alpha of %s() depends on GL_DEPTH_TEXTURE_MODE; take only .r",
                                       shadow->symbol->name));
    lowered->status = lowered->cause ? LOWER_PASS_THROUGH : LOWER_OK;
    lowered->valid_for_vulkan = !shader->request.has_explicit_api && lowered->dialect.api != API_VULKAN &&
                                environment_suits_vulkan(lowered);
}

static struct lowering_attempt try_lowering(struct arena *arena, const struct lower_request *request,
                                            bool is_fallback)
{
    struct lowered *lowered = arena_new(arena, struct lowered, 1);
    *lowered = (struct lowered){.status = LOWER_FAILED, .sources = {.arena = arena}, .stage = request->stage};
    lowered->glsl = arena_new(arena, struct glsl_shader, 1);
    lowered->glsl->request = *request;
    struct lowering_attempt attempt = {lowered, is_fallback, false};
    if (!sources_try(&lowered->sources, lower_shader, &attempt))
        lowered->status = LOWER_FAILED;
    return attempt;
}

struct lowered *glsl_lower(struct arena *arena, const struct lower_request *request)
{
    struct lowering_attempt first = try_lowering(arena, request, false);
    const struct dialect *dialect = &first.lowered->dialect;
    bool has_fallback =
        !request->has_explicit_api && (first.reached_glslang || first.lowered->glsl->driver_macros.count) &&
        (dialect->unversioned || (dialect->api != API_VULKAN && environment_allows_vulkan(dialect)));
    if (first.lowered->words || !has_fallback)
        return first.lowered;

    struct lowered *second = try_lowering(arena, request, true).lowered;
    if (second->words)
        return second;
    if (first.lowered->status != LOWER_FAILED || !dialect->unversioned)
        return first.lowered;
    /* Report the errors of the dialect that compiles further, since that is probably the intended one. */
    bool prefers_second =
        second->status != LOWER_FAILED ||
        lowered_get_first_error(second)->source_location.line >
            lowered_get_first_error(first.lowered)->source_location.line ||
        strstr(lowered_get_first_error(first.lowered)->message, "default precision qualifier");
    return prefers_second ? second : first.lowered;
}

bool glsl_declares_name(const struct lowered *lowered, const char *name)
{
    const struct glsl_globals *globals = &lowered->glsl->globals;
    for (const struct glsl_item_link *link = globals_find_name(globals, name, strlen(name)); link;
         link = link->next) {
        const struct glsl_item *item = &globals->items.items[link->item];
        if ((item->tag && token_is(item->tag, name)) ||
            (globals->retained[link->item] && item->kind <= ITEM_CONSTANT))
            return true;
    }
    return false;
}
