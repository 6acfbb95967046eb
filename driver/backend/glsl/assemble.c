/* Joins the source's declarations and the regenerated code into one file. */
#include "driver/backend/glsl/assemble.h"
#include "driver/backend/emit/lookup.h"
#include "driver/frontend/glsl/shader.h"
#include "driver/frontend/source/resolve.h"

static void print_guard(struct text *text, const struct lowered *lowered)
{
    const struct preprocessed *units[VARIANT_COUNT];
    size_t count = 0;
    for (unsigned variant = 0; variant < VARIANT_COUNT; variant++)
        if (lowered->glsl->same_code >> variant & 1)
            units[count++] = &lowered->glsl->variants[variant].unit;
    verbatim_print_guard(text, units, count);
}

static void print_default_precision(struct text *text, const struct lowered *lowered, const char *type,
                                    bool highp)
{
    const struct token *current = globals_get_precision(&lowered->glsl->globals, type);
    const char *required = highp ? "highp" : "mediump";
    bool is_implied = !current->length && !(lowered->lacks_float_default && !strcmp(type, "float"));
    if (is_implied || token_is(current, required) ||
        (!lowered->dialect.es && lowered->dialect.api != API_VULKAN))
        return;
    text_printf(text,
                lowered->dialect.unversioned ? "#ifdef GL_ES\nprecision %s %s;\n#endif\n"
                                             : "precision %s %s;\n",
                required, type);
}

/* Defines the precision qualifiers of `code` for drivers that accepted the original but lack them. */
static void print_precision_fallbacks(struct text *text, const struct lowered *lowered, token_array code)
{
    const struct token *end = code.items + code.count;
    if (find_name_token(code.items, end, PRECISION_WORDS) && variants_include_desktop(lowered))
        text_add(text, "#ifndef GL_ES\n#define lowp\n#define mediump\n#define highp\n#endif\n");
    if (lowered->dialect.lacks_highp && find_name_token(code.items, end, "highp"))
        text_add(
            text,
            "#if defined(GL_ES) && !defined(GL_FRAGMENT_PRECISION_HIGH)\n#define highp mediump\n#endif\n");
}

/* SPIR-V gives a vertex stage's fetches an explicit level. glslang requires an extension for texture2DLod in
 * desktop GLSL, so this makes level 0 implicit again. */
static void drop_zero_level(struct token *name)
{
    if (!token_is(name + 1, "(") ||
        !token_is_in(
            name, "texture1DLod texture2DLod texture3DLod textureCubeLod texture1DProjLod texture2DProjLod "
                  "texture3DProjLod shadow1DLod shadow2DLod shadow1DProjLod shadow2DProjLod"))
        return;
    struct token *close = name + (token_find_closing(name + 1) - name);
    if (!token_is(close - 1, "0.0") || !token_is(close - 2, ","))
        return;
    name->length -= strlen("Lod");
    close[-2].length = close[-1].length = 0;
}

static void adjust_code(const struct lowered *lowered, token_array code)
{
    glsl_convert_booleans(lowered, code.items, code.count);
    bool has_precisions = dialect_has_version(&lowered->dialect, 130, 100, 0);
    array_each (token, &code) {
        if (lowered->stage == STAGE_VERTEX && token->kind == TOKEN_NAME)
            drop_zero_level(token);
        if (token_is(token, FTRANSFORM_INPUT))
            token_set_text(token, "ftransform()");
        else if (!has_precisions && token->kind == TOKEN_NAME && token_is_in(token, PRECISION_WORDS))
            token->length = 0;
    }
}

/* Appends `code` with the whitespace of `source`, from which it was lexed. An empty token removes one space.
 */
static void print_code(struct text *text, const char *source, token_array code)
{
    size_t at = 0;
    array_each (token, &code) {
        bool is_operator = token->kind != TOKEN_NAME;
        if (token->length || !is_operator)
            text_add_bytes(text, source + at, token->start - at);
        text_add_bytes(text, token->text, token->length);
        at = token->end + (!token->length && !is_operator && source[token->end] == ' ');
    }
    text_add(text, "\n");
}

static const char *combine_conditions(const struct lowered *lowered, const struct lowered *const *linked,
                                      size_t linked_count)
{
    struct arena *arena = lowered->sources.arena;
    const char *combined = variants_get_condition(lowered, linked_count > 0);
    struct map seen = {.arena = arena};
    if (combined)
        ++*name_set_add(&seen, combined);
    for (size_t i = 0; i < linked_count; i++) {
        const char *condition = linked[i] ? variants_get_condition(linked[i], true) : nullptr;
        if (condition && !(*name_set_add(&seen, condition))++)
            combined = combined ? arena_printf(arena, "(%s) && (%s)", combined, condition) : condition;
    }
    return combined;
}

const char *glsl_assemble_file(const struct lowered *lowered, const struct glsl_code *code,
                               const struct lowered *const *linked, size_t linked_count)
{
    struct arena *arena = lowered->sources.arena;
    const char *condition = combine_conditions(lowered, linked, linked_count);
    const char *added = code->declarations ? code->declarations : "", *body = code->code ? code->code : "";
    const char *source = arena_printf(arena, "%s%s%s", added, *added ? "\n" : "", body + strspn(body, "\n"));
    token_array tokens = lex_text(arena, source, false);
    adjust_code(lowered, tokens);

    /* WebGL allows nothing before #version, not even a comment. */
    struct text text = {.arena = arena};
    if (!lowered->dialect.unversioned)
        text_printf(&text, "%s\n", glsl_get_version_line(lowered));
    verbatim_print_notices(&text, lowered);
    if (condition)
        text_printf(&text, "#if %s\n", condition);
    print_guard(&text, lowered);
    glsl_print_declarations(&text, lowered, code, tokens.items);
    print_default_precision(&text, lowered, "float", lowered->highp_float);
    print_default_precision(&text, lowered, "int", lowered->highp_int);
    print_precision_fallbacks(&text, lowered, tokens);
    if (text.size >= 2 && text.bytes[text.size - 2] != '\n')
        text_add(&text, "\n");
    print_code(&text, source, tokens);
    if (condition) {
        text_add(&text, "#else\n");
        resolve_source(&text, lowered, &lowered->glsl->request.preprocess, lowered->glsl->version_end);
        text_add(&text, "#endif\n");
    }
    return text_get_string(&text);
}
