#include "driver/replay/webgl/dialect.h"

#include "driver/frontend/source/lexer.h"
#include "passes/support/text.h"

#include <strings.h>

/* A shader extension that is not listed has the same name in WebGL and in the driver. */
static const struct webgl_shader_extension {
    const char *macro;
    const char *webgl_name;  /* without GL_ */
    const char *native_name; /* null if it is emulated */
    bool is_core_in_300;
} shader_extensions[] = {
    {"GL_OES_standard_derivatives", "OES_standard_derivatives", "GL_OES_standard_derivatives", true},
    {"GL_EXT_frag_depth", "EXT_frag_depth", "GL_EXT_frag_depth", true},
    {"GL_EXT_draw_buffers", "WEBGL_draw_buffers", "GL_EXT_draw_buffers", true},
    {"GL_EXT_shader_texture_lod", "EXT_shader_texture_lod", "GL_EXT_shader_texture_lod", true},
    {"GL_EXT_blend_func_extended", "WEBGL_blend_func_extended", "GL_EXT_blend_func_extended", false},
    {"GL_ANGLE_clip_cull_distance", "WEBGL_clip_cull_distance", "GL_EXT_clip_cull_distance", false},
    {"GL_ANGLE_multi_draw", "WEBGL_multi_draw", nullptr, false},
};

static const struct {
    const char *names, *replacement;
} upgraded_names[] = {
    {"attribute", "in"},
    {"texture2D textureCube", "texture"},
    {"texture2DProj", "textureProj"},
    {"texture2DLod textureCubeLod texture2DLodEXT textureCubeLodEXT", "textureLod"},
    {"texture2DProjLod texture2DProjLodEXT", "textureProjLod"},
    {"texture2DGradEXT textureCubeGradEXT", "textureGrad"},
    {"texture2DProjGradEXT", "textureProjGrad"},
    {"gl_FragColor", "webgl_FragData[0]"},
    {"gl_FragData", "webgl_FragData"},
    {"gl_FragDepthEXT", "gl_FragDepth"},
    {"__VERSION__", "100"},
};

/* The identifiers that are free in ES 1.00 and taken in ES 3.00, apart from those with the prefixes below. */
static const char new_words[] =
    "layout centroid smooth case uint uvec2 uvec3 uvec4 mat2x2 mat2x3 mat2x4 mat3x2 mat3x3 mat3x4 mat4x2 "
    "mat4x3 mat4x4 "
    "coherent restrict readonly writeonly resource atomic_uint noperspective patch sample subroutine common "
    "partition "
    "active filter sinh cosh tanh asinh acosh atanh trunc round roundEven modf isnan isinf floatBitsToInt "
    "floatBitsToUint intBitsToFloat uintBitsToFloat outerProduct transpose determinant inverse";
static const char *const new_prefixes[] = {"texture", "texelFetch", "pack",     "unpack",  "image",
                                           "iimage",  "uimage",     "isampler", "usampler"};

static const char *copy_token(struct arena *arena, const struct token *token)
{
    return arena_copy(arena, token->text, token->length);
}

/* Returns whether the page had enabled the extension whose macro is `token`, and if so describes it. */
static bool find_extension(const struct webgl_dialect *dialect, const struct token *token,
                           struct webgl_shader_extension *extension)
{
    const char *macro = copy_token(dialect->arena, token);
    *extension = (struct webgl_shader_extension){macro, macro + strlen("GL_"), macro, false};
    for (size_t i = 0; i < COUNT_OF(shader_extensions); i++)
        if (token_is(token, shader_extensions[i].macro))
            *extension = shader_extensions[i];
    array_each (name, dialect->extensions)
        if (!strcasecmp(*name, extension->webgl_name))
            return true;
    return false;
}

static bool is_extension_macro(const struct token *token)
{
    return token_starts_with(token, "GL_") && !token_is_in(token, "GL_ES GL_FRAGMENT_PRECISION_HIGH");
}

static bool is_directive(const struct token *token, const char *name)
{
    return token->starts_line && token_is(token, "#") && token_is(token + 1, name);
}

/* Returns whether `token` starts a directive that asks for an extension which the page had enabled. */
static bool find_requested_extension(const struct webgl_dialect *dialect, const struct token *token,
                                     struct webgl_shader_extension *extension)
{
    return is_directive(token, "extension") && is_extension_macro(token + 2) &&
           find_extension(dialect, token + 2, extension);
}

/* Returns the text that replaces `token`, or null. WebGL reserves the prefix webgl_. A driver defines the
 * macros of all its extensions, and a browser only those that the page has enabled, so they are renamed too.
 */
static const char *convert_token(const struct webgl_dialect *dialect, const struct token *token,
                                 bool is_vertex)
{
    if (token->kind != TOKEN_NAME)
        return nullptr;
    if (token_is(token, "gl_DrawID"))
        return WEBGL_DRAW_ID;
    bool needs_prefix = is_extension_macro(token);
    if (dialect->is_upgraded) {
        if (token_is(token, "varying"))
            return is_vertex ? "out" : "in";
        if (token_is(token, "invariant") && !is_vertex && token_is(token + 1, "varying"))
            return "";
        for (size_t i = 0; i < COUNT_OF(upgraded_names); i++)
            if (token_is_in(token, upgraded_names[i].names))
                return upgraded_names[i].replacement;
        needs_prefix |= token_is_in(token, new_words);
        for (size_t i = 0; i < COUNT_OF(new_prefixes); i++)
            needs_prefix |= token_starts_with(token, new_prefixes[i]);
    }
    return needs_prefix ? arena_printf(dialect->arena, "webgl_%s", copy_token(dialect->arena, token))
                        : nullptr;
}

/* Appends `source` with its tokens converted, and without its #version and #extension lines. */
static void append_body(const struct webgl_dialect *dialect, struct text *text, const char *source,
                        const token_array *tokens, bool is_vertex)
{
    size_t offset = 0;
    bool is_removed_line = false;
    array_each (token, tokens) {
        if (token->starts_line)
            is_removed_line = is_directive(token, "version") || is_directive(token, "extension");
        const char *replacement = is_removed_line ? "" : convert_token(dialect, token, is_vertex);
        if (!replacement)
            continue;
        text_add_bytes(text, source + offset, token->start - offset);
        text_add(text, replacement);
        offset = token->end;
    }
    text_add(text, source + offset);
}

/* WebGL 1 allows an #extension anywhere, and drivers only before the code. */
static const char *convert_source(const struct webgl_dialect *dialect, const char *source,
                                  const token_array *tokens, bool is_vertex)
{
    struct text text = {.arena = dialect->arena};
    const struct token *first = tokens->items;
    bool is_300 = dialect->is_upgraded || (is_directive(first, "version") && token_is(first + 2, "300"));
    bool uses_draw_id = false, uses_draw_buffers = false;
    text_add(&text, is_300 ? "#version 300 es\n" : "#version 100\n");
    array_each (token, tokens) {
        struct webgl_shader_extension extension;
        uses_draw_id |= token_is(token, "gl_DrawID");
        if (is_extension_macro(token) && find_extension(dialect, token, &extension))
            text_printf(&text, "#define webgl_%s 1\n", extension.macro);
        if (!find_requested_extension(dialect, token, &extension))
            continue;
        uses_draw_buffers |= token_is(token + 2, "GL_EXT_draw_buffers");
        if (extension.native_name && !(is_300 && extension.is_core_in_300))
            text_printf(&text, "#extension %s : enable\n", extension.native_name);
    }
    if (is_300)
        text_add(&text, "layout(std140) uniform;\n");
    if (uses_draw_id)
        text_add(&text, "uniform highp int " WEBGL_DRAW_ID ";\n");
    if (dialect->is_upgraded && !is_vertex)
        text_printf(&text, "out highp vec4 webgl_FragData[%s];\n",
                    uses_draw_buffers ? "gl_MaxDrawBuffers" : "1");
    text_add(&text, "#line 1\n");
    append_body(dialect, &text, source, tokens, is_vertex);
    return webgl_clamp_indices(dialect->arena, text_get_string(&text), is_300);
}

void webgl_convert_sources(struct webgl_dialect *dialect, const char *sources[2])
{
    token_array tokens[2];
    dialect->is_upgraded = false;
    for (int i = 0; i < 2; i++) {
        tokens[i] = lex_text(dialect->arena, sources[i], false);
        struct webgl_shader_extension extension;
        array_each (token, &tokens[i])
            if (find_requested_extension(dialect, token, &extension) && extension.is_core_in_300)
                dialect->is_upgraded |= !dialect->has_native_extension(extension.native_name);
    }
    for (int i = 0; i < 2; i++)
        sources[i] = convert_source(dialect, sources[i], &tokens[i], i == 0);
}

const char *webgl_convert_name(const struct webgl_dialect *dialect, const char *name)
{
    struct text text = {.arena = dialect->arena};
    token_array tokens = lex_text(dialect->arena, name, false);
    append_body(dialect, &text, name, &tokens, true);
    return text_get_string(&text);
}
