/* Rewrites valid GLSL that glslang rejects or crashes on as its nearest equivalent. Only the texts of tokens
 * change, so SPIR-V lines still identify the source's tokens. */
#include "driver/frontend/glsl/shader.h"
#include "driver/frontend/source/instructions.h"

#include <math.h>
#include <stdlib.h>

/* Prefixed to a name during compilation, to avoid a conflict with glslang's built-ins. */
#define ESCAPE_PREFIX "escapedNameX"

/* Built-ins of disabled extensions, which glslang still does not let an ES shader define. Other collisions
 * are detected from their errors, at the cost of another parse. */
#define COMMON_COLLISIONS \
    "average averageRounded absoluteDifference addSaturate subtractSaturate countLeadingZeros " \
    "countTrailingZeros"

enum { MAX_COLLISIONS = 24 };

struct glsl_adapter {
    struct lowered *lowered;
    struct arena *arena;
    struct token *tokens;
    bool has_escaped_names;
};

bool is_driver_constant(const struct token *token)
{
    return token_starts_with(token, "gl_Max") || token_is(token, "gl_MinProgramTexelOffset");
}

static void escape_name(struct glsl_adapter *adapter, const struct symbol *symbol)
{
    const char *name = arena_printf(adapter->arena, ESCAPE_PREFIX "%s", symbol->name);
    for (struct token *token = adapter->tokens; token->kind != TOKEN_END; token++)
        if (token->symbol == symbol)
            token_set_text(token, name);
    adapter->has_escaped_names = true;
}

static void unescape_names(struct lowered *lowered)
{
    uint32_t *words = arena_copy(lowered->sources.arena, lowered->words, lowered->word_count * sizeof *words);
    size_t count = HEADER_WORDS;
    each_instruction (instruction, lowered->words, lowered->word_count) {
        SpvOp op = spirv_get_opcode(instruction);
        size_t name_offset = op == SpvOpName ? 2 : op == SpvOpMemberName ? 3 : 0;
        size_t word_count = spirv_get_size(instruction);
        memcpy(words + count, instruction, word_count * sizeof *words);
        const char *name = (const char *)(instruction + name_offset);
        if (name_offset && !strncmp(name, ESCAPE_PREFIX, strlen(ESCAPE_PREFIX))) {
            name += strlen(ESCAPE_PREFIX);
            word_count = name_offset + strlen(name) / sizeof *words + 1;
            words[count] = (uint32_t)word_count << SpvWordCountShift | op;
            words[count + word_count - 1] = 0;
            memcpy(words + count + name_offset, name, strlen(name) + 1);
        }
        count += word_count;
    }
    lowered->words = words;
    lowered->word_count = count;
}

static void declare_placeholder(struct glsl_adapter *adapter, const char *type, const char *name)
{
    struct token *first = adapter->tokens;
    while (first->kind == TOKEN_DIRECTIVE)
        first++;
    token_set_text(first, arena_printf(adapter->arena, "%s " ESCAPE_PREFIX "%s; %.*s", type, name,
                                       (int)first->length, first->text));
    adapter->has_escaped_names = true;
}

/* ftransform() matches fixed-function transformation exactly, so it must stay opaque and be restored. */
static void replace_ftransform(struct glsl_adapter *adapter)
{
    const struct lowered *lowered = adapter->lowered;
    if (lowered->stage != STAGE_VERTEX || lowered->dialect.es ||
        globals_find_name(&lowered->glsl->globals, "ftransform", strlen("ftransform")))
        return;
    bool used = false, is_translation = lowered->glsl->request.keep_layouts;
    for (struct token *token = adapter->tokens; token->kind != TOKEN_END; token++)
        if (token_is(token, "ftransform") && token_is(token + 1, "(") && token_is(token + 2, ")")) {
            token_set_text(token, is_translation ? "(gl_ModelViewProjectionMatrix * gl_Vertex)"
                                                 : ESCAPE_PREFIX FTRANSFORM_INPUT);
            token[1].length = token[2].length = 0;
            used = true;
        }
    if (used && !is_translation)
        declare_placeholder(adapter, lowered->dialect.version < 130 ? "attribute vec4" : "in vec4",
                            FTRANSFORM_INPUT);
}

/* glslang would fold gl_Max* to its own values, so they become placeholders that no pass can fold. */
static void replace_driver_constants(struct glsl_adapter *adapter)
{
    enum { FIRST_FREE_CONSTANT_ID = 1900 };
    const struct lowered *lowered = adapter->lowered;
    const struct glsl_globals *globals = &lowered->glsl->globals;
    bool *declared = arena_new(adapter->arena, bool, globals->symbols.count);
    int id = FIRST_FREE_CONSTANT_ID;
    for (size_t i = 0; i < globals->items.count; i++) {
        const struct glsl_item *item = &globals->items.items[i];
        for (const struct token *token = item->first; globals->live[i] && token < item->end; token++) {
            if (!is_driver_constant(token))
                continue;
            token_set_text(&adapter->tokens[token - lowered->unit.tokens.items],
                           arena_printf(adapter->arena, ESCAPE_PREFIX "%s", token->symbol->name));
            if (declared[token->symbol->index])
                continue;
            declared[token->symbol->index] = true;
            if (lowered->dialect.api == API_VULKAN)
                declare_placeholder(
                    adapter, arena_printf(adapter->arena, "layout(constant_id = %d) const highp int", id++),
                    arena_printf(adapter->arena, "%s = 1", token->symbol->name));
            else
                declare_placeholder(adapter, lowered->dialect.es ? "uniform mediump int" : "uniform int",
                                    token->symbol->name);
        }
    }
}

/* glslang reads a float literal as a double, and would fold with more precision than a GL driver has. */
static void round_literals(struct glsl_adapter *adapter)
{
    for (struct token *token = adapter->tokens; token->kind != TOKEN_END; token++) {
        if (token->kind != TOKEN_NUMBER)
            continue;
        const char *text = arena_copy(adapter->arena, token->text, token->length);
        char *suffix;
        double value = strtod(text, &suffix);
        bool is_float = strspn(text + strspn(text, "0123456789"), ".eE") &&
                        (!*suffix || !strcmp(suffix, "f") || !strcmp(suffix, "F"));
        if (is_float && isfinite((float)value) && (float)value != value)
            token_set_text(token, arena_printf(adapter->arena, "%.16e%s", (float)value, suffix));
    }
}

/* GLSL 130 has the functions of EXT_gpu_shader4 and EXT_texture_array under other names. */
static void use_core_names(struct glsl_adapter *adapter)
{
    static const char *const renames[][2] = {
        {"texture", "texture1DArray texture2DArray"},
        {"textureLod", "texture1DArrayLod texture2DArrayLod"},
        {"texelFetch", "texelFetch1D texelFetch2D texelFetch3D texelFetch1DArray texelFetch2DArray"},
        {"textureSize", "textureSize1D textureSize2D textureSize3D textureSizeCube textureSize1DArray "
                        "textureSize2DArray"},
    };
    for (struct token *token = adapter->tokens; token->kind != TOKEN_END; token++)
        for (size_t i = 0; token->symbol && i < COUNT_OF(renames); i++)
            if (token_is_in(token, renames[i][1]) &&
                !adapter->lowered->glsl->globals.declarations[token->symbol->index])
                token_set_text(token, renames[i][0]);
}

/* Relaxes each extension to `enable`, so that one which glslang lacks is harmless unless the shader uses its
 * features. Returns the text that precedes the tokens. */
static const char *adapt_extensions(struct glsl_adapter *adapter)
{
    const struct lowered *lowered = adapter->lowered;
    bool needs_130 = false;
    for (struct token *token = adapter->tokens; token->kind != TOKEN_END; token++) {
        const char *extension = get_enabled_extension(adapter->arena, token);
        if (!extension)
            continue;
        token_set_text(token, arena_printf(adapter->arena, "#extension %s : enable", extension));
        needs_130 |= !strcmp(extension, "GL_EXT_gpu_shader4") || !strcmp(extension, "GL_EXT_texture_array");
    }
    /* Every vertex stage has texture2DLod. In these versions, the line after `#line 1` is line 2. */
    if (!needs_130 && lowered->stage == STAGE_VERTEX && !lowered->dialect.es &&
        lowered->dialect.version < 130)
        return arena_printf(adapter->arena, "%s\n#extension GL_ARB_shader_texture_lod : enable\n#line 1",
                            glsl_get_version_line(lowered));
    if (!needs_130 || lowered->dialect.es)
        return glsl_get_version_line(lowered);
    use_core_names(adapter);
    return lowered->dialect.version < 130 ? "#version 130" : glsl_get_version_line(lowered);
}

/* Returns the global that glslang's error `message` reports as colliding with a built-in, or null. */
static const struct symbol *find_collision(const struct glsl_adapter *adapter, const char *message)
{
    const struct glsl_globals *globals = &adapter->lowered->glsl->globals;
    size_t length = *message == '\'' ? strcspn(message + 1, "'") : 0;
    if (!length || !globals_find_name(globals, message + 1, length))
        return nullptr;
    bool collides = strstr(message, "redeclaration of existing name") || strstr(message, "redefinition") ||
                    strstr(message, "required extension not requested");
    return collides ? map_get(&globals->symbols, message + 1, length) : nullptr;
}

bool adapt_and_compile(struct lowered *lowered, bool use_placeholders)
{
    struct sources *sources = &lowered->sources;
    const token_array *original = &lowered->unit.tokens;
    struct glsl_adapter adapter = {
        lowered, sources->arena,
        .tokens = arena_copy(sources->arena, original->items, (original->count + 1) * sizeof(struct token))};
    lowered->dialect.source = describe_glsl_source(lowered);
    const char *version_line = adapt_extensions(&adapter);
    const struct token *boolean = adapt_block_bools(lowered, adapter.tokens);
    if (boolean)
        lowered_set_cause(lowered, boolean, "a block with fixed offsets has bools in an array or a struct");
    array_each (item, &lowered->glsl->globals.items)
        if (lowered->dialect.es && item->kind == ITEM_FUNCTION &&
            token_is_in(item->type_end, COMMON_COLLISIONS) &&
            !token_starts_with(&adapter.tokens[item->type_end - original->items], ESCAPE_PREFIX))
            escape_name(&adapter, item->type_end->symbol);
    if (lowered->dialect.api != API_VULKAN)
        round_literals(&adapter);
    replace_ftransform(&adapter);
    if (use_placeholders)
        replace_driver_constants(&adapter);

    struct compiler_options options = glsl_get_compiler_options(lowered);
    size_t initial_count = sources->diagnostics.count;
    for (int retry_count = 0; !lowered_compile_tokens(lowered, &options, version_line, adapter.tokens);
         retry_count++) {
        const struct symbol *symbol =
            find_collision(&adapter, sources->diagnostics.items[initial_count].message);
        if (!symbol || retry_count == MAX_COLLISIONS)
            break;
        escape_name(&adapter, symbol);
        sources->diagnostics.count = initial_count;
    }
    array_each (diagnostic, &sources->diagnostics)
        for (const char *prefix; (prefix = strstr(diagnostic->message, ESCAPE_PREFIX));)
            diagnostic->message = arena_printf(sources->arena, "%.*s%s", (int)(prefix - diagnostic->message),
                                               diagnostic->message, prefix + strlen(ESCAPE_PREFIX));
    if (lowered->words && adapter.has_escaped_names)
        unescape_names(lowered);
    return lowered->words != nullptr;
}
