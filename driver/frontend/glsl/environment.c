/* The compilation environment of a shader: its version, its API and the predefined macros. */
#include "driver/frontend/glsl/shader.h"

#include <stdlib.h>

void environment_read_version(struct lowered *lowered)
{
    struct glsl_shader *shader = lowered->glsl;
    struct dialect *dialect = &lowered->dialect;
    struct lexer lexer = lexer_create(lowered->sources.arena, lowered->sources.files.items[0].text, 0);
    struct token hash = lexer_read_token(&lexer), name = lexer_read_token(&lexer);
    shader->profile = "";
    dialect->unversioned = !token_is(&hash, "#") || !token_is(&name, "version");
    if (dialect->unversioned) {
        dialect->version = shader->request.has_explicit_api && shader->request.api == API_GL ? 110 : 100;
    } else {
        struct token number = lexer_read_token(&lexer);
        struct token profile = lexer_is_at_line_end(&lexer) ? number : lexer_read_token(&lexer);
        long version = strtol(number.text, nullptr, 10);
        if (!token_is_in(&number, "100 110 120 130 140 150 300 310 320 330 400 410 420 430 440 450 460"))
            sources_fail(&lowered->sources, get_token_location(&lowered->sources, &hash),
                         "#version must name a GLSL version, from 100 to 460");
        if (profile.start != number.start)
            shader->profile = arena_copy(lowered->sources.arena, profile.text, profile.length);
        bool needs_es = version >= 300 && version <= 320;
        if (needs_es ? !token_is(&profile, "es")
                     : *shader->profile && (version < 150 || !token_is_in(&profile, "core compatibility")))
            sources_fail(&lowered->sources, get_token_location(&lowered->sources, &hash),
                         needs_es ? "#version %ld must be followed by 'es'"
                                  : "#version %ld has no such profile",
                         version);
        dialect->version = (int)version;
        shader->version_end = profile.end;
    }
    dialect->es = dialect->version == 100 || !strcmp(shader->profile, "es");
    bool vulkan = shader->request.has_explicit_api && shader->request.api == API_VULKAN;
    dialect->api = vulkan ? API_VULKAN : dialect->es ? API_GLES : API_GL;
}

const char *glsl_get_version_line(const struct lowered *lowered)
{
    const char *profile = lowered->glsl->profile;
    return arena_printf(lowered->sources.arena, "#version %d%s%s", lowered->dialect.version,
                        *profile ? " " : "", profile);
}

struct compiler_options glsl_get_compiler_options(const struct lowered *lowered)
{
    return (struct compiler_options){.stage = lowered->stage, .vulkan = lowered->dialect.api == API_VULKAN};
}

/* Returns whether the driver macro `name` is defined in the current variant. Variant 0 assumes what glslang
 * defines: the extensions that it supports, and highp. */
static bool is_driver_macro_defined(struct lowered *lowered, const char *name)
{
    struct glsl_shader *shader = lowered->glsl;
    size_t index = 0;
    while (index < shader->driver_macros.count && strcmp(shader->driver_macros.items[index].name, name) != 0)
        index++;
    if (index == shader->driver_macros.count) {
        enum { LIMIT_DRIVER_MACROS = 500 };
        if (index == LIMIT_DRIVER_MACROS)
            arena_fail(lowered->sources.arena, "over the limit of %d macros that start with GL_",
                       LIMIT_DRIVER_MACROS);
        struct compiler_options options = glsl_get_compiler_options(lowered);
        bool assumed = compiler_defines_macro(&options, glsl_get_version_line(lowered), name);
        array_push(lowered->sources.arena, &shader->driver_macros, (struct driver_macro){name, assumed});
    }
    bool opposite = index < MAX_VARIED_MACROS && shader->variant >> index & 1;
    return shader->driver_macros.items[index].assumed_defined != opposite;
}

static bool is_predefined(struct lowered *lowered, const char *name)
{
    const struct dialect *dialect = &lowered->dialect;
    const struct glsl_shader *shader = lowered->glsl;
    if (!strcmp(name, "GL_ES") && (!dialect->unversioned || shader->request.has_explicit_api))
        return dialect->es;
    if (!strcmp(name, "GL_FRAGMENT_PRECISION_HIGH") && lowered->stage == STAGE_FRAGMENT &&
        dialect_has_version(dialect, 130, 300, 0))
        return true;
    if (!strcmp(name, "VULKAN") && (dialect->api == API_VULKAN || shader->request.has_explicit_api ||
                                    !(dialect->unversioned || environment_allows_vulkan(dialect))))
        return dialect->api == API_VULKAN;
    return is_driver_macro_defined(lowered, name);
}

static bool get_builtin_macro(void *data, const char *name, const char **value)
{
    struct lowered *lowered = data;
    if (!strcmp(name, "__VERSION__")) {
        lowered->glsl->tests_version |= lowered->dialect.unversioned;
        *value = arena_printf(lowered->sources.arena, "%d", lowered->dialect.version);
        return true;
    }
    if (*name == '_')
        return false;
    *value = !is_predefined(lowered, name) ? nullptr : !strcmp(name, "VULKAN") ? "100" : "1";
    return true;
}

struct preprocessed environment_preprocess(struct lowered *lowered, unsigned variant)
{
    struct preprocess_options options = lowered->glsl->request.preprocess;
    options.builtin = get_builtin_macro;
    options.builtin_data = lowered;
    lowered->glsl->variant = variant;
    return preprocess_source(&lowered->sources, &options);
}

const char *get_enabled_extension(struct arena *arena, const struct token *token)
{
    static const char start[] = "#extension ";
    if (token->kind != TOKEN_DIRECTIVE || !token_starts_with(token, start))
        return nullptr;
    token_array words = lex_text(arena, token->text + strlen(start), false);
    if (words.count != 3 || !token_is_in(&words.items[2], "enable require warn") ||
        token_is(words.items, "all"))
        return nullptr;
    return arena_copy(arena, words.items->text, words.items->length);
}

bool glsl_enables_extension(const struct lowered *lowered, const char *extension)
{
    array_each (item, &lowered->glsl->globals.items) {
        const char *enabled = get_enabled_extension(lowered->sources.arena, item->first);
        if (enabled && !strcmp(enabled, extension))
            return true;
    }
    return false;
}

bool environment_allows_vulkan(const struct dialect *dialect)
{
    return dialect_has_version(dialect, 140, 310, 0);
}

static bool layout_needs_vulkan(const struct token *open)
{
    for (const struct token *token = open; token->kind != TOKEN_END && !token_is(token, ")"); token++)
        if (token_is_in(token, "( ,") &&
            token_is_in(token + 1, "set push_constant constant_id input_attachment_index buffer_reference "
                                   "local_size_x_id local_size_y_id local_size_z_id"))
            return true;
    return false;
}

bool environment_needs_vulkan(const struct preprocessed *unit)
{
    for (const struct token *token = unit->tokens.items; token->kind != TOKEN_END; token++) {
        if (token_is(token, "gl_VertexIndex") || token_is(token, "gl_InstanceIndex"))
            return true;
        if (token_is(token, "layout") && layout_needs_vulkan(token + 1))
            return true;
        if (token_is(token, "uniform") &&
            token_is_in(token + 1,
                        "sampler samplerShadow texture1D texture2D texture3D textureCube texture2DArray") &&
            token[2].symbol)
            return true;
    }
    return false;
}

static bool is_opaque_type(const struct token *type)
{
    return memmem(type->text, type->length, "sampler", 7) || memmem(type->text, type->length, "image", 5);
}

static bool item_suits_vulkan(const struct glsl_item *item)
{
    if (item_find_qualifier(item, "uniform buffer"))
        return (item->is_block || is_opaque_type(item->type)) && item_find_qualifier(item, "binding") &&
               !item_find_qualifier(item, "shared packed");
    if (item_find_qualifier(item, "attribute varying"))
        return false;
    const struct token *name = item->tag ? item->tag : item->type_end;
    return !item_find_qualifier(item, "in out") || token_starts_with(name, "gl_") ||
           find_name_token(item->first, item->end, "location");
}

bool environment_suits_vulkan(const struct lowered *lowered)
{
    if (!environment_allows_vulkan(&lowered->dialect) || !strcmp(lowered->glsl->profile, "compatibility"))
        return false;
    array_each (item, &lowered->glsl->globals.items)
        if (item->kind == ITEM_INTERFACE && !item_suits_vulkan(item))
            return false;
    const token_array *tokens = &lowered->unit.tokens;
    return !find_name_token(tokens->items, tokens->items + tokens->count,
                            "gl_VertexID gl_InstanceID gl_FragColor gl_FragData gl_DepthRange");
}
