/* Replaces the HLSL that glslang cannot compile, and the numbers that it misparses. Only glslang sees the
 * result; the output keeps the source's text. */
#include "driver/frontend/hlsl/shader.h"

#include <stdlib.h>

static bool is_ordered_view(const struct token *token)
{
    return token_starts_with(token, ORDERED_VIEW "Texture") ||
           token_is_in(token, ORDERED_VIEW "Buffer " ORDERED_VIEW "StructuredBuffer " ORDERED_VIEW
                                           "ByteAddressBuffer");
}

const struct token *hlsl_find_ordered_view(const struct lowered *lowered)
{
    array_each (token, &lowered->unit.tokens)
        if (token->kind == TOKEN_NAME && is_ordered_view(token))
            return token;
    return nullptr;
}

/* Replaces HLSL 2021's select(), and() and or(). glslang's `?:`, `&&` and `||` likewise accept vectors and
 * evaluate every operand. */
static void adapt_logic_call(const struct hlsl_shader *shader, const struct token *token, struct token *copy)
{
    if (hlsl_calls_intrinsic(shader, token, "select"))
        hlsl_rewrite_call(token, copy, (const char *[]){"(", ") ? (", ") : (", "))", nullptr});
    else if (hlsl_calls_intrinsic(shader, token, "and"))
        hlsl_rewrite_call(token, copy, (const char *[]){"(", ") && (", "))", nullptr});
    else if (hlsl_calls_intrinsic(shader, token, "or"))
        hlsl_rewrite_call(token, copy, (const char *[]){"(", ") || (", "))", nullptr});
}

/* glslang wraps 0xFFFFFFFF to -1, which matters once it is converted to a float. Where only its bits matter,
 * DXC gives it the other operand's type, as it does for an int. */
static bool needs_unsigned_suffix(const struct token *number, unsigned long long value)
{
    static const char bitwise[] = "& | ^ ~ &= |= ^= == !=";
    bool is_int_min = value == (unsigned long long)INT32_MAX + 1 && token_is(number - 1, "-");
    return value > INT32_MAX && !is_int_min && !token_is_in(number - 1, bitwise) &&
           !token_is_in(number + 1, bitwise);
}

/* `number` must not be the first token. */
static void adapt_number(struct arena *arena, const struct token *number, struct token *copy)
{
    char *rest;
    const char *text = arena_printf(arena, "%.*s", (int)number->length, number->text);
    unsigned long long value = strtoull(text, &rest, 0);
    int digits = (int)(rest - text);
    bool is_swizzled =
        rest[0] == '.' && (rest[1] == 'x' || rest[1] == 'r'); /* DXC reads `1.x` as a swizzle of an int */
    const char *suffix =
        (is_swizzled || !rest[strspn(rest, "lL")]) && needs_unsigned_suffix(number, value) ? "u" : "";
    if (is_swizzled)
        token_set_text(copy, arena_printf(arena, "(%.*s%s)%s", digits, text, suffix, rest));
    else if (*suffix)
        token_set_text(copy, arena_printf(arena, "%.*su", digits, text));
    else if (*rest && strchr("fFhH", *rest) && !rest[1])
        token_set_text(copy, arena_printf(arena, "%.*s.0%s", digits, text, rest));
}

static void replace_prefix(struct arena *arena, struct token *token, const char *prefix,
                           const char *replacement)
{
    token->text += strlen(prefix);
    token->length -= (uint32_t)strlen(prefix);
    hlsl_prepend_text(arena, token, replacement);
}

static void adapt_unsigned(struct arena *arena, struct token *word)
{
    struct token *type = word + 1;
    bool has_type = token_starts_with(type, "int") && is_numeric_type(type);
    token_set_text(word, has_type ? " " : "uint");
    if (has_type)
        hlsl_prepend_text(arena, type, "u");
}

/* Returns the length of each element's name in a swizzle such as `_m03_m13` or `_14_24`, or 0 for any other
 * `member`. */
static uint32_t get_swizzle_step(const struct token *member)
{
    uint32_t step = token_starts_with(member, "_m") ? 4 : 3;
    bool matches = member->length > step && member->length % step == 0 && member->length <= 4 * step;
    for (const char *at = member->text; matches && at < member->text + member->length; at += step)
        matches = at[0] == '_' && strchr("01234", at[step - 2]) && strchr("01234", at[step - 1]);
    return matches ? step : 0;
}

/* Returns the start of the `a.b[c]` that ends before `end`, or null if it is long or may have effects. */
static const struct token *find_repeatable_path(const struct token *first, const struct token *end)
{
    enum { MAX_PATH_LENGTH = 24 };
    int depth = 0;
    for (const struct token *token = end - 1; token > first && end - token <= MAX_PATH_LENGTH; token--) {
        if ((!depth && token->kind != TOKEN_NAME && !token_is_in(token, ". ]")) ||
            token_is_in(token, "; ( ++ -- =") || get_swizzle_step(token))
            return nullptr;
        depth -= token_get_nesting(token);
        if (!depth && token->kind == TOKEN_NAME && !token_is(token - 1, "."))
            return token;
    }
    return nullptr;
}

/* glslang can only swizzle a whole row out of a matrix, so the elements are read one by one. */
static void adapt_matrix_swizzle(struct arena *arena, const struct token *first, const struct token *member,
                                 struct token *copy)
{
    uint32_t step = get_swizzle_step(member);
    const struct token *object = step ? find_repeatable_path(first, member - 1) : nullptr;
    if (!object || get_operator_precedence(member + 1) == PRECEDENCE_ASSIGN)
        return;
    struct token *start = copy - (member - object);
    struct text elements = {.arena = arena};
    for (uint32_t at = 0; at < member->length; at += step) {
        text_add(&elements, at ? ", " : "");
        for (const struct token *token = start; at && token < copy; token++)
            text_add_token(&elements, token);
        text_add_bytes(&elements, member->text + at, step);
    }
    text_add(&elements, ")");
    token_set_text(copy, text_get_string(&elements));
    hlsl_prepend_text(arena, start, arena_printf(arena, "float%u(", member->length / step));
}

static bool has_only_float_matrices(const token_array *tokens)
{
    array_each (token, tokens)
        if (token_is(token, "matrix") ? token_is(token + 1, "<")
                                      : hlsl_is_matrix_type(token) && !hlsl_is_float_type(token))
            return false;
    return true;
}

struct token *hlsl_adapt_tokens(const struct hlsl_shader *shader, const token_array *original)
{
    struct token *copies = arena_copy(shader->arena, original->items, (original->count + 1) * sizeof *copies);
    bool has_float_matrices = has_only_float_matrices(original);
    for (size_t i = 0; i < original->count; i++) {
        const struct token *token = &original->items[i];
        struct token *copy = &copies[i];
        if (i && token->kind == TOKEN_NUMBER)
            adapt_number(shader->arena, token, copy);
        if (token->kind != TOKEN_NAME)
            continue;
        bool is_member = i && token_is(token - 1, ".");
        bool is_use = i && !is_member && (token[-1].kind != TOKEN_NAME || token_is(token - 1, "return"));
        if (token_is(token, "unsigned"))
            adapt_unsigned(shader->arena, copy);
        else if (token_starts_with(token, "min") && hlsl_is_matrix_type(token))
            replace_prefix(shader->arena, copy, "min16", "");
        else if (token_is(token, "dword"))
            token_set_text(copy, "uint"); /* glslang's dword is signed */
        else if (hlsl_calls_intrinsic(shader, token, is_use ? "msad4 noise" : "msad4"))
            token_set_text(copy, "unsupported_intrinsic"); /* an error instead of a crash in glslang */
        else if (is_ordered_view(token))
            replace_prefix(shader->arena, copy, ORDERED_VIEW, "RW");
        else if (is_member && has_float_matrices)
            adapt_matrix_swizzle(shader->arena, original->items, token, copy);
        else if (is_use)
            adapt_logic_call(shader, token, copy);
    }
    return copies;
}

const char *hlsl_adapt_text(const struct hlsl_shader *shader, const char *source)
{
    struct text text = {.arena = shader->arena};
    token_array tokens = lex_text(text.arena, source, false);
    struct token *copies = hlsl_adapt_tokens(shader, &tokens);
    hlsl_repair_initializers(shader, &tokens, copies);
    uint32_t copied = 0;
    for (size_t i = 0; i < tokens.count; i++) {
        text_add_bytes(&text, source + copied, tokens.items[i].start - copied);
        text_add_bytes(&text, copies[i].text, copies[i].length);
        copied = tokens.items[i].end;
    }
    text_add(&text, source + copied);
    return text_get_string(&text);
}
