/* Evaluates the expressions of #if, #elif and #line. */
#include "driver/frontend/source/preprocessor.h"
#include "driver/frontend/source/size_limits.h"

#include <errno.h>
#include <stdlib.h>

/* The integer arithmetic of a compiler's preprocessor. */
struct integer_model {
    int bit_count;
    bool has_unsigned;
};

/* The first model of a language gives the result, and a condition on which another disagrees is ambiguous.
 * The GLSL models are those of Mesa, glslang and the specification. HLSL uses C++ rules, in 64 and in 32
 * bits. */
static const struct integer_model glsl_models[] = {{64, false}, {32, false}, {64, true}, {}};
static const struct integer_model hlsl_models[] = {{64, true}, {32, true}, {}};

/* `bits` is zero-extended if `is_unsigned`, and otherwise sign-extended. */
struct condition_value {
    uint64_t bits;
    bool is_unsigned;
};

struct condition_parser {
    struct preprocessor *state;
    const struct token *directive, *cursor;
    const struct integer_model *model;
    int depth;
    bool depends_on_model, divided_by_zero;
};

static struct condition_value make_integer(struct condition_parser *parser, uint64_t bits, bool is_unsigned)
{
    parser->depends_on_model |= (int64_t)bits != (int32_t)bits;
    if (parser->model->bit_count == 32)
        bits = is_unsigned ? (uint32_t)bits : (uint64_t)(int64_t)(int32_t)bits;
    return (struct condition_value){bits, is_unsigned};
}

bool condition_test_macro(struct preprocessor *state, struct symbol *symbol)
{
    const struct macro *macro = macro_find(state, symbol);
    state->is_build_dependent |= !macro || macro->configurable;
    if (macro || !strcmp(symbol->name, "__LINE__") || !strcmp(symbol->name, "__FILE__"))
        return true;
    if (!symbol->is_resolved)
        array_push(state->arena, &state->result->undefined, symbol->name);
    symbol->is_resolved = true;
    return false;
}

[[noreturn]] static void fail_at_token(const struct condition_parser *parser)
{
    const struct token *token = parser->cursor;
    if (token->kind == TOKEN_END)
        PREPROCESSOR_FAIL(parser->state, parser->directive, "the condition is incomplete");
    PREPROCESSOR_FAIL(parser->state, parser->directive, "unexpected '%.*s' in the condition",
                      (int)MIN(token->length, 40), token->text);
}

static void expect_token(struct condition_parser *parser, const char *text)
{
    if (!token_accept(&parser->cursor, text))
        fail_at_token(parser);
}

static struct condition_value read_number(struct condition_parser *parser)
{
    const struct token *token = parser->cursor;
    char *end = nullptr;
    errno = 0;
    uint64_t value = token->kind == TOKEN_NUMBER ? strtoull(token->text, &end, 0) : 0;
    if (!end || end + strspn(end, "uUlL") < token->text + token->length)
        fail_at_token(parser);
    if (errno == ERANGE)
        PREPROCESSOR_FAIL(parser->state, parser->directive, "'%.*s' does not fit in 64 bits",
                          (int)MIN(token->length, 40), token->text);
    parser->cursor++;
    bool is_unsigned = (end[strspn(end, "lL")] | 0x20) == 'u' || value >> (parser->model->bit_count - 1);
    parser->depends_on_model |= is_unsigned;
    return make_integer(parser, value, is_unsigned && parser->model->has_unsigned);
}

/* If `live` is false, the expression cannot change the result, so its macros do not count as tested. */
static struct condition_value read_expression(struct condition_parser *parser, int min_precedence, bool live);

static bool read_name(struct condition_parser *parser, bool live)
{
    if (parser->state->options->is_hlsl && token_is_in(parser->cursor, "true false"))
        return token_is(parser->cursor++, "true");
    bool has_defined = token_accept(&parser->cursor, "defined");
    bool has_parentheses = has_defined && token_accept(&parser->cursor, "(");
    struct symbol *symbol = parser->cursor->symbol;
    if (!symbol)
        fail_at_token(parser);
    parser->cursor++;
    if (has_parentheses)
        expect_token(parser, ")");
    return live && condition_test_macro(parser->state, symbol) && has_defined;
}

enum { TERNARY_LEVEL = 1, UNARY_LEVEL = 12 };

static struct condition_value read_operand(struct condition_parser *parser, bool live)
{
    if (token_accept(&parser->cursor, "(")) {
        struct condition_value value = read_expression(parser, TERNARY_LEVEL, live);
        expect_token(parser, ")");
        return value;
    }
    if (parser->cursor->symbol)
        return (struct condition_value){read_name(parser, live), false};
    if (!token_is_in(parser->cursor, "! - + ~"))
        return read_number(parser);
    char op = *parser->cursor++->text;
    struct condition_value value = read_expression(parser, UNARY_LEVEL, live);
    if (op == '!')
        return (struct condition_value){!value.bits, false};
    uint64_t bits = op == '-' ? -value.bits : op == '~' ? ~value.bits : value.bits;
    return make_integer(parser, bits, value.is_unsigned);
}

static int get_precedence(const struct token *token)
{
    static const char *const levels[] = {"?",     "||",        "&&",    "|",   "^",    "&",
                                         "== !=", "< > <= >=", "<< >>", "+ -", "* / %"};
    for (size_t i = 0; token->kind == TOKEN_PUNCTUATION && i < COUNT_OF(levels); i++)
        if (token_is_in(token, levels[i]))
            return TERNARY_LEVEL + (int)i;
    return 0;
}

static struct condition_value apply_shift(struct condition_parser *parser, bool shifts_left,
                                          struct condition_value value, uint64_t count)
{
    parser->depends_on_model |= count > 31;
    count &= (uint64_t)parser->model->bit_count - 1;
    uint64_t shifted_right =
        value.is_unsigned ? value.bits >> count : (uint64_t)((int64_t)value.bits >> count);
    return make_integer(parser, shifts_left ? value.bits << count : shifted_right, value.is_unsigned);
}

/* Overflow wraps, and a division by zero gives 0. */
static uint64_t apply_arithmetic(char op, uint64_t a, uint64_t b, bool is_unsigned)
{
    switch (op) {
    case '|': return a | b;
    case '&': return a & b;
    case '^': return a ^ b;
    case '+': return a + b;
    case '-': return a - b;
    case '*': return a * b;
    default: break;
    }
    if (!b)
        return 0;
    uint64_t quotient = is_unsigned ? a / b : b == UINT64_MAX ? -a : (uint64_t)((int64_t)a / (int64_t)b);
    return op == '/' ? quotient : a - quotient * b;
}

static struct condition_value apply_operator(struct condition_parser *parser, const struct token *op,
                                             struct condition_value left, struct condition_value right)
{
    if (token_is_in(op, "&& ||"))
        return (struct condition_value){
            token_is(op, "&&") ? left.bits && right.bits : left.bits || right.bits, false};
    if (token_is_in(op, "<< >>"))
        return apply_shift(parser, token_is(op, "<<"), left, right.bits);
    bool is_unsigned = left.is_unsigned || right.is_unsigned;
    uint64_t a = make_integer(parser, left.bits, is_unsigned).bits,
             b = make_integer(parser, right.bits, is_unsigned).bits;
    if (!token_is_in(op, "== != < > <= >="))
        return make_integer(parser, apply_arithmetic(*op->text, a, b, is_unsigned), is_unsigned);
    bool is_less = is_unsigned ? a < b : (int64_t)a < (int64_t)b;
    return (struct condition_value){token_is_in(op, a == b    ? "== <= >="
                                                    : is_less ? "!= < <="
                                                              : "!= > >="),
                                    false};
}

static struct condition_value read_expression(struct condition_parser *parser, int min_precedence, bool live)
{
    if (++parser->depth > LIMIT_BRACKET_DEPTH)
        PREPROCESSOR_FAIL(parser->state, parser->directive, "over the limit of %d nested brackets",
                          LIMIT_BRACKET_DEPTH);
    struct condition_value left = read_operand(parser, live);
    for (int level; (level = get_precedence(parser->cursor)) >= min_precedence;) {
        const struct token *op = parser->cursor++;
        if (level == TERNARY_LEVEL) {
            struct condition_value if_true = read_expression(parser, level, live && left.bits);
            expect_token(parser, ":");
            struct condition_value if_false = read_expression(parser, level, live && !left.bits);
            left = make_integer(parser, left.bits ? if_true.bits : if_false.bits,
                                if_true.is_unsigned || if_false.is_unsigned);
            continue;
        }
        bool short_circuits = token_is(op, left.bits ? "||" : "&&");
        struct condition_value right = read_expression(parser, level + 1, live && !short_circuits);
        parser->divided_by_zero |= live && !right.bits && token_is_in(op, "/ %");
        left = apply_operator(parser, op, left, right);
    }
    parser->depth--;
    return left;
}

/* Evaluates the expression at the cursor in the first model of the language. */
static struct condition_value evaluate_expression(struct condition_parser *parser)
{
    parser->model = parser->state->options->is_hlsl ? hlsl_models : glsl_models;
    struct condition_value value = read_expression(parser, TERNARY_LEVEL, true);
    if (parser->divided_by_zero)
        PREPROCESSOR_FAIL(parser->state, parser->directive, "division by zero in the condition");
    return value;
}

int64_t condition_read_integer(struct preprocessor *state, const struct token *directive,
                               const struct token **tokens)
{
    struct condition_parser parser = {state, directive, .cursor = *tokens};
    struct condition_value value = evaluate_expression(&parser);
    *tokens = parser.cursor;
    return (int64_t)value.bits;
}

bool condition_evaluate(struct preprocessor *state, const struct token *directive, const struct token *tokens,
                        size_t count)
{
    const struct token *expanded = macro_expand(state, tokens, count, true).items;
    struct condition_parser parser = {state, directive, .cursor = expanded};
    bool result = evaluate_expression(&parser).bits;
    if (parser.cursor->kind != TOKEN_END)
        fail_at_token(&parser);
    while (parser.depends_on_model && (++parser.model)->bit_count) {
        parser.cursor = expanded;
        if ((bool)read_expression(&parser, TERNARY_LEVEL, true).bits == result)
            continue;
        state->is_build_dependent = true;
        preprocessor_record_ambiguity(
            state, directive,
            "compilers disagree on this condition, whose result depends on the width "
            "or the signedness of integers");
    }
    return result;
}
