/* Handles macros that only the driver defines. The shader is preprocessed once for each combination of those
 * that it tests. Regenerated code serves the combinations whose code equals the lowered code, even if their
 * declarations differ. */
#include "driver/frontend/glsl/shader.h"

static size_t count_varied_macros(const struct glsl_shader *shader)
{
    return MIN(shader->driver_macros.count, MAX_VARIED_MACROS);
}

static bool is_es(const struct lowered *lowered, unsigned variant)
{
    const struct glsl_shader *shader = lowered->glsl;
    for (size_t i = 0; i < count_varied_macros(shader); i++)
        if (!strcmp(shader->driver_macros.items[i].name, "GL_ES") && variant >> i & 1)
            return !lowered->dialect.es;
    return lowered->dialect.es;
}

enum precision_scope { NO_PRECISIONS, CODE_PRECISIONS, ALL_PRECISIONS };

/* Returns the text of every item that affects the meaning of the code. */
static const char *print_fingerprint(const struct glsl_globals *globals, enum precision_scope scope)
{
    struct text text = {.arena = globals->arena};
    for (size_t i = 0; i < globals->items.count; i++) {
        const struct glsl_item *item = &globals->items.items[i];
        bool keeps_precisions = scope >= (item->kind <= ITEM_STRUCT ? ALL_PRECISIONS : CODE_PRECISIONS);
        if (!globals->live[i] && item->kind != ITEM_QUALIFIER && !token_starts_with(item->first, "#pragma") &&
            !(item->kind == ITEM_PRECISION && keeps_precisions))
            continue;
        for (const struct token *token = item->first; token < item->end; token++)
            if (keeps_precisions || !token->symbol || !token_is_in(token, PRECISION_WORDS)) {
                text_add_bytes(&text, token->text, token->length);
                text_add(&text, " ");
            }
    }
    return text_get_string(&text);
}

static bool has_same_fingerprint(const struct lowered *lowered, unsigned variant, enum precision_scope scope)
{
    scope = is_es(lowered, variant) ? scope : NO_PRECISIONS;
    return !strcmp(print_fingerprint(&lowered->glsl->globals, scope),
                   print_fingerprint(&lowered->glsl->variants[variant].globals, scope));
}

struct variant_job {
    struct lowered lowered; /* a copy, whose diagnostics are discarded */
    unsigned variant;
};

static void read_variant(void *data)
{
    struct variant_job *job = data;
    struct lowered *lowered = &job->lowered;
    struct glsl_variant *variant = &lowered->glsl->variants[job->variant];
    variant->unit = environment_preprocess(lowered, job->variant);
    variant->globals = glsl_read_globals(lowered->sources.arena, &variant->unit);
}

/* A variant that includes an extra file never shares code, since the output does not depend on that file. */
static bool shares_code(const struct lowered *lowered, unsigned variant)
{
    struct variant_job job = {*lowered, variant};
    struct sources *sources = &job.lowered.sources;
    sources->diagnostics.items = nullptr;
    sources->diagnostics.count = sources->diagnostics.capacity = 0;
    if (arena_try(sources->arena, read_variant, &job) ||
        sources->files.count > lowered->sources.files.count ||
        lowered->glsl->variants[variant].unit.ambiguity)
        return false;
    return has_same_fingerprint(lowered, variant, CODE_PRECISIONS);
}

/* Returns the variants that agree with `variant` in the macros of the mask `fixed`. */
static variant_set get_matching_variants(unsigned variant, unsigned fixed, size_t macro_count)
{
    variant_set set = 0;
    for (unsigned other = 0; other < 1u << macro_count; other++)
        set |= (variant_set)(((other ^ variant) & fixed) == 0) << other;
    return set;
}

static void print_test(struct text *text, const struct driver_macro *macro, bool opposite)
{
    text_printf(text, "%s%sdefined(%s)", text->size ? " && " : "",
                macro->assumed_defined == opposite ? "!" : "", macro->name);
}

const char *variants_print_expression(const struct lowered *lowered, variant_set required,
                                      variant_set optional)
{
    const struct glsl_shader *shader = lowered->glsl;
    size_t count = count_varied_macros(shader);
    struct text expression = {.arena = lowered->sources.arena};
    variant_set allowed = required | optional;
    for (unsigned variant = 0; variant < 1u << count; variant++) {
        if (!(required >> variant & 1))
            continue;
        unsigned fixed = (1u << count) - 1;
        for (size_t i = count; i--;)
            if (!(get_matching_variants(variant, fixed & ~(1u << i), count) & ~allowed))
                fixed &= ~(1u << i);
        if (!fixed)
            return nullptr;
        required &= ~get_matching_variants(variant, fixed, count);
        struct text term = {.arena = expression.arena};
        for (size_t i = 0; i < count; i++)
            if (fixed >> i & 1)
                print_test(&term, &shader->driver_macros.items[i], variant >> i & 1);
        bool needs_parentheses = (expression.size || required) && fixed & (fixed - 1);
        text_printf(&expression, needs_parentheses ? "%s(%s)" : "%s%s", expression.size ? " || " : "",
                    text_get_string(&term));
    }
    return text_get_string(&expression);
}

static void preprocess_variants(const struct lowered *lowered)
{
    /* Each variant costs as much memory as the shader's own tokens. */
    enum { MAX_TOKENS = 2000000 };
    struct glsl_shader *shader = lowered->glsl;
    if (shader->variants)
        return;
    struct arena *arena = lowered->sources.arena;
    shader->variants = arena_new(arena, struct glsl_variant, VARIANT_COUNT);
    shader->variants[0] = (struct glsl_variant){lowered->unit, shader->globals};
    shader->same_code = 1;

    /* A macro that only a later variant tests cannot affect the earlier variants. */
    size_t tokens = lowered->unit.tokens.count;
    for (unsigned variant = 1; variant < 1u << count_varied_macros(shader) && tokens < MAX_TOKENS;
         variant++) {
        shader->same_code |= (variant_set)shares_code(lowered, variant) << variant;
        size_t count = shader->variants[variant].unit.tokens.count;
        tokens += count ? count : MAX_TOKENS / 8;
    }
}

const char *variants_get_condition(const struct lowered *lowered, bool linked)
{
    preprocess_variants(lowered);
    struct glsl_shader *shader = lowered->glsl;
    variant_set served = shader->same_code;
    for (unsigned variant = 1; linked && variant < VARIANT_COUNT; variant++)
        if (served >> variant & 1 && !has_same_fingerprint(lowered, variant, ALL_PRECISIONS))
            served &= ~(1u << variant);

    struct text condition = {.arena = lowered->sources.arena};
    if (shader->tests_version)
        text_printf(&condition, "__VERSION__ == %d", lowered->dialect.version);
    for (size_t i = MAX_VARIED_MACROS; i < shader->driver_macros.count; i++)
        print_test(&condition, &shader->driver_macros.items[i], false);
    const char *varied = variants_print_expression(lowered, served, 0);
    if (varied)
        text_printf(&condition, condition.size ? " && (%s)" : "%s", varied);
    return condition.size ? text_get_string(&condition) : nullptr;
}

const char *glsl_get_condition(const struct lowered *lowered)
{
    return variants_get_condition(lowered, false);
}

bool variants_include_desktop(const struct lowered *lowered)
{
    const struct glsl_shader *shader = lowered->glsl;
    if (!lowered->dialect.unversioned || shader->request.has_explicit_api)
        return false;
    bool tests_es = false;
    array_each (macro, &lowered->glsl->driver_macros)
        tests_es |= !strcmp(macro->name, "GL_ES");
    for (unsigned variant = 0; variant < VARIANT_COUNT; variant++) {
        const token_array *tokens = &shader->variants[variant].unit.tokens;
        if (shader->same_code >> variant & 1 && !(tests_es && is_es(lowered, variant)) &&
            !find_name_token(tokens->items, tokens->items + tokens->count, PRECISION_WORDS))
            return true;
    }
    return false;
}
