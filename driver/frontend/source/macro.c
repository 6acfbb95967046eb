/* Defines and expands macros by the rules of C. */
#include "driver/frontend/source/preprocessor.h"
#include "driver/frontend/source/size_limits.h"
#include "passes/support/text.h"

enum { LIMIT_PARAMETERS = 256, LIMIT_PASTED_LENGTH = 1024 };

static const struct token *read_parameters(struct preprocessor *state, struct macro *macro,
                                           const struct token *name)
{
    const struct token *token = name + 2;
    if (token_is(token, ")"))
        return token + 1;
    for (; macro->parameters.count < LIMIT_PARAMETERS; token += 2) {
        macro->variadic = token_is(token, "...");
        if (!token->symbol && !macro->variadic)
            break;
        static const char variadic_name[] = "__VA_ARGS__";
        array_push(state->arena, &macro->parameters,
                   macro->variadic
                       ? symbol_intern(&state->result->symbols, variadic_name, strlen(variadic_name))
                       : token->symbol);
        if (token_is(token + 1, ")"))
            return token + 2;
        if (!token_is(token + 1, ",") || macro->variadic)
            break;
    }
    PREPROCESSOR_FAIL(state, name, "the parameters of macro '%s' must be at most %d comma-separated names",
                      name->symbol->name, LIMIT_PARAMETERS);
}

static bool has_same_body(const struct macro *a, const struct macro *b)
{
    bool same = a->body.count == b->body.count;
    for (size_t i = 0; same && i < a->body.count; i++)
        same = token_equals(&a->body.items[i], &b->body.items[i]);
    return same;
}

void macro_define(struct preprocessor *state, const struct token *tokens)
{
    struct symbol *symbol = tokens->symbol;
    if (!symbol)
        PREPROCESSOR_FAIL(state, tokens, "#define needs a macro name");
    struct macro *macro = arena_new(state->arena, struct macro, 1);
    macro->takes_arguments = token_is(tokens + 1, "(") && !tokens[1].follows_space;
    const struct token *body = macro->takes_arguments ? read_parameters(state, macro, tokens) : tokens + 1;
    while (body[macro->body.count].kind != TOKEN_END)
        macro->body.count++;
    macro->body.items = arena_copy(state->arena, body, macro->body.count * sizeof *body);
    if (symbol->macro && !has_same_body(symbol->macro, macro))
        sources_report(state->sources, DIAGNOSTIC_WARNING, get_token_location(state->sources, tokens),
                       "macro '%s' is redefined differently; the new definition is used", symbol->name);
    macro->configurable = !tokens->line || preprocessor_is_in_region(state);
    symbol->macro = macro;
    symbol->is_resolved = true;
}

/* Returns the tokens of `text`, which is not part of any file. */
static token_array lex_synthetic(struct preprocessor *state, const char *text)
{
    token_array tokens = lex_text(state->arena, text, false);
    for (size_t i = 0; i <= tokens.count; i++) {
        struct token *token = &tokens.items[i];
        token->line = token->start = token->end = 0;
        if (token->kind == TOKEN_NAME)
            token->symbol = symbol_intern(&state->result->symbols, token->text, token->length);
    }
    return tokens;
}

const char *convert_define_option(struct arena *arena, const char *option)
{
    size_t length = strcspn(option, "=");
    return arena_printf(arena, "%.*s %s", (int)length, option, option[length] ? option + length + 1 : "1");
}

void macro_define_option(struct preprocessor *state, const char *option)
{
    macro_define(state, lex_synthetic(state, convert_define_option(state->arena, option)).items);
}

struct macro *macro_find(struct preprocessor *state, struct symbol *symbol)
{
    const char *name = symbol->name, *value = nullptr;
    if (symbol->is_resolved || (*name != 'G' && *name != '_' && *name != 'V'))
        return symbol->macro;
    bool reserved = !strncmp(name, "GL_", 3) || !strncmp(name, "__", 2) || !strcmp(name, "VULKAN");
    const struct preprocess_options *options = state->options;
    if (reserved && options->builtin && options->builtin(options->builtin_data, name, &value)) {
        symbol->is_resolved = true;
        if (value)
            macro_define_option(state, arena_printf(state->arena, "%s=%s", name, value));
    }
    return symbol->macro;
}

static void push_expansion(struct preprocessor *state, const struct token *tokens, size_t count,
                           struct macro *macro, bool isolated)
{
    if (macro)
        macro->expanding = true;
    array_push(state->arena, &state->expansions,
               (struct macro_expansion){tokens, count ? tokens + count : tokens, macro, isolated});
}

static struct token read_unexpanded(struct preprocessor *state)
{
    for (; state->expansions.count; state->expansions.count--) {
        struct macro_expansion *top = &state->expansions.items[state->expansions.count - 1];
        if (top->at != top->end) {
            struct token token = *top->at++;
            token.no_expand |= token.symbol && token.symbol->macro && token.symbol->macro->expanding;
            return token;
        }
        if (top->isolated)
            return (struct token){.text = ""};
        if (top->macro)
            top->macro->expanding = false;
    }
    return preprocessor_read_token(state);
}

static void count_copies(struct preprocessor *state, const struct token *token, size_t count)
{
    state->copied_tokens += count;
    if (state->copied_tokens > LIMIT_MACRO_TOKENS)
        PREPROCESSOR_FAIL(state, token, "over the limit of %d tokens from macro expansion",
                          LIMIT_MACRO_TOKENS);
}

static void add_copy(struct preprocessor *state, token_array *tokens, struct token token)
{
    count_copies(state, &token, 1);
    array_push(state->arena, tokens, token);
}

struct macro_argument {
    token_array unexpanded, expanded;
};

struct macro_call {
    struct token name; /* its range covers the whole call */
    struct macro *macro;
    struct macro_argument *arguments;
};

static void read_arguments(struct preprocessor *state, struct macro_call *call)
{
    size_t expected_count = call->macro->parameters.count, index = 0;
    const char *name = call->name.symbol->name;
    count_copies(state, &call->name, expected_count);
    call->arguments = arena_new(state->arena, struct macro_argument, expected_count + 1);
    struct token token;
    for (int depth = 0;;) {
        token = read_unexpanded(state);
        if (token.kind == TOKEN_END)
            PREPROCESSOR_FAIL(state, &call->name, "the call of macro '%s' has no closing parenthesis", name);
        depth += token_is(&token, "(") - token_is(&token, ")");
        if (depth < 0)
            break;
        if (!depth && token_is(&token, ",") && !(call->macro->variadic && index + 1 == expected_count)) {
            index++;
        } else {
            token.in_argument |= !token.from_macro;
            token.in_configurable_call |= call->macro->configurable;
            token.from_macro = true;
            add_copy(state, &call->arguments[MIN(index, expected_count)].unexpanded, token);
        }
    }
    size_t actual_count = index + (index || expected_count || call->arguments[0].unexpanded.count);
    if (actual_count != expected_count && !(call->macro->variadic && actual_count + 1 == expected_count))
        PREPROCESSOR_FAIL(state, &call->name, "macro '%s' takes %zu arguments, not %zu", name, expected_count,
                          actual_count);
    if (token.file == call->name.file)
        call->name.end = MAX(call->name.end, token.end);
}

static struct macro_argument *find_argument(const struct macro_call *call, const struct token *token)
{
    for (size_t i = 0; token->symbol && i < call->macro->parameters.count; i++)
        if (call->macro->parameters.items[i] == token->symbol)
            return &call->arguments[i];
    return nullptr;
}

/* Returns `token` with the source position of the macro `call` that produced it. */
static struct token relocate_token(struct token token, const struct token *call)
{
    token.file = call->file;
    token.line = call->line;
    token.start = call->start;
    token.end = call->end;
    token.from_macro = true;
    token.configurable = call->configurable;
    token.in_configurable_call = call->in_configurable_call;
    token.in_argument = token.starts_line = false;
    return token;
}

static struct token stringify_tokens(struct preprocessor *state, token_array *tokens)
{
    struct text text = {.arena = state->arena};
    array_each (token, tokens) {
        count_copies(state, token, token->length);
        text_add_token(&text, token);
    }
    const char *quoted = arena_printf(state->arena, "\"%s\"", text_get_string(&text));
    return (struct token){.text = quoted, .length = (uint32_t)strlen(quoted), .kind = TOKEN_STRING};
}

/* Pastes `right` onto the last token of `output`. As in HLSL compilers, the result may be two tokens. */
static void paste_tokens(struct preprocessor *state, const struct macro_call *call, token_array *output,
                         const struct token *right)
{
    struct token left = output->items[--output->count];
    if (left.length + right->length > LIMIT_PASTED_LENGTH)
        PREPROCESSOR_FAIL(state, &call->name, "over the limit of %d characters in a token made by ##",
                          LIMIT_PASTED_LENGTH);
    token_array joined = lex_synthetic(state, arena_printf(state->arena, "%.*s%.*s", (int)left.length,
                                                           left.text, (int)right->length, right->text));
    count_copies(state, &call->name, joined.capacity + (left.length + right->length) / 16);
    joined.items[0].follows_space = left.follows_space;
    array_each (token, &joined)
        add_copy(state, output, relocate_token(*token, &call->name));
}

static token_array substitute_arguments(struct preprocessor *state, const struct macro_call *call)
{
    const token_array *body = &call->macro->body;
    token_array output = {};
    output.items = arena_reserve(state->arena, nullptr, &output.capacity, body->count, sizeof(struct token));
    count_copies(state, &call->name, 1);
    size_t operand_start = 0; /* an empty left operand of ## has nothing to paste onto */
    for (size_t i = 0; i < body->count; i++) {
        bool pasted = i && i + 1 < body->count && token_is(&body->items[i], "##");
        i += pasted;
        if (!pasted)
            operand_start = output.count;
        const struct token *token = &body->items[i], *next = i + 1 < body->count ? token + 1 : nullptr;
        struct token single = relocate_token(*token, &call->name);
        token_array operand = {&single, 1, 1};
        struct macro_argument *argument = find_argument(call, token);
        if (argument && (pasted || (next && token_is(next, "##")))) {
            operand = argument->unexpanded;
        } else if (argument) {
            if (!argument->expanded.items)
                argument->expanded =
                    macro_expand(state, argument->unexpanded.items, argument->unexpanded.count, false);
            operand = argument->expanded;
        } else if (token_is(token, "#") && next && (argument = find_argument(call, next))) {
            single = relocate_token(stringify_tokens(state, &argument->unexpanded), &call->name);
            i++;
        }
        count_copies(state, &call->name, !operand.count);
        /* `, ## __VA_ARGS__` drops the comma if there are no more arguments. */
        if (pasted && !operand.count && token_is(token, "__VA_ARGS__") && token_is(token - 2, ","))
            output.count--;
        for (size_t k = 0; k < operand.count; k++) {
            struct token copy = operand.items[k];
            copy.follows_space = k ? copy.follows_space : token->follows_space;
            if (!k && pasted && output.count > operand_start)
                paste_tokens(state, call, &output, &copy);
            else
                add_copy(state, &output, copy);
        }
    }
    if (output.count)
        output.items[0].follows_space = call->name.follows_space;
    return output;
}

static struct token expand_line_or_file(struct preprocessor *state, const struct token *name)
{
    const char *text = arena_printf(state->arena, " %s", preprocessor_expand_location(state, name));
    return relocate_token(lex_synthetic(state, text).items[0], name);
}

struct token macro_read_token(struct preprocessor *state)
{
    for (;;) {
        struct token token = read_unexpanded(state);
        if (!token.symbol || token.no_expand)
            return token;
        if (token_is(&token, "__LINE__") || token_is(&token, "__FILE__"))
            return expand_line_or_file(state, &token);
        struct macro *macro = macro_find(state, token.symbol);
        if (!macro)
            return token;
        struct macro_call call = {.name = token, .macro = macro};
        call.name.configurable |= macro->configurable;
        state->is_build_dependent |= macro->configurable;
        if (macro->takes_arguments) {
            struct token next = read_unexpanded(state);
            if (!token_is(&next, "(")) {
                if (next.kind != TOKEN_END)
                    push_expansion(state, arena_copy(state->arena, &next, sizeof next), 1, nullptr, false);
                return token;
            }
            read_arguments(state, &call);
        }
        token_array replacement = substitute_arguments(state, &call);
        push_expansion(state, replacement.items, replacement.count, macro, false);
    }
}

token_array macro_expand(struct preprocessor *state, const struct token *tokens, size_t count,
                         bool is_condition)
{
    if (++state->macro_depth > LIMIT_MACRO_DEPTH && count)
        PREPROCESSOR_FAIL(state, tokens, "over the limit of %d nested macro calls", LIMIT_MACRO_DEPTH);
    token_array output = {};
    push_expansion(state, tokens, count, nullptr, true);
    for (bool is_defined_operand = false;;) {
        struct token token = is_defined_operand ? read_unexpanded(state) : macro_read_token(state);
        if (token.kind == TOKEN_END)
            break;
        is_defined_operand =
            is_condition && (token_is(&token, "defined") || (is_defined_operand && token_is(&token, "(")));
        add_copy(state, &output, token);
    }
    state->expansions.count--;
    state->macro_depth--;
    array_push(state->arena, &output, (struct token){.text = ""});
    output.count--;
    return output;
}
