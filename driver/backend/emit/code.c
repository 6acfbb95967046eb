#include "driver/backend/emit/code.h"

#include "driver/frontend/hlsl/shader.h"
#include "passes/ir/reserved_names.h"
#include "passes/program/stage_interface.h"

#include <stdlib.h>

struct code_rewriter {
    struct arena *arena;
    const struct dialect *dialect;
    const struct spirv *spirv;
    const struct code_language *language;
    const char **names;           /* by id */
    struct map keywords;          /* the keywords, types and built-in functions in the printed code */
    struct map interface_types;   /* by type id */
    struct map interface_structs; /* the same types, by name */
    struct map local_structs;     /* the names of structs that are declared inside functions */
    bool has_narrow_values;
};

/* Returns the symbol that `_12` or `m12` denotes, or null. */
static const struct spirv_symbol *get_symbol(const struct code_rewriter *rewriter, const struct token *token)
{
    if (token->kind != TOKEN_NAME || token->length < 2 || (token->text[0] != '_' && token->text[0] != 'm') ||
        strspn(token->text + 1, "0123456789") != token->length - 1)
        return nullptr;
    size_t id = strtoul(token->text + 1, nullptr, 10);
    return id < rewriter->spirv->symbol_count ? &rewriter->spirv->symbols[id] : nullptr;
}

static bool is_declared(const struct code_rewriter *rewriter, const char *name)
{
    return name && *name && rewriter->language->is_declared(rewriter->language->data, name);
}

static void add_interface_type(struct code_rewriter *rewriter, const ir_type *type)
{
    type = ir_strip_arrays(type);
    if (type->kind != IR_STRUCT || map_get(&rewriter->interface_types, &type->id, sizeof type->id))
        return;
    *map_get_slot(&rewriter->interface_types, &type->id, sizeof type->id) = rewriter;
    if (type->name)
        *map_get_slot(&rewriter->interface_structs, type->name, strlen(type->name)) = (void *)type;
    for (uint32_t i = 0; i < type->length; i++)
        add_interface_type(rewriter, type->members[i].type);
}

static bool is_source_type(const struct code_rewriter *rewriter, const ir_type *type)
{
    if (map_get(&rewriter->interface_types, &type->id, sizeof type->id))
        return true;
    if (!is_declared(rewriter, type->name))
        return false;
    /* A struct in a function may hide the global declaration of its name. */
    const ir_type *global = map_get(&rewriter->interface_structs, type->name, strlen(type->name));
    return !name_set_has(&rewriter->local_structs, type->name) || (global && have_same_type(global, type));
}

static struct map find_local_structs(const struct lowered *lowered)
{
    struct map names = {.arena = lowered->sources.arena};
    int depth = 0;
    array_each (token, &lowered->unit.tokens) {
        depth += token->kind == TOKEN_PUNCTUATION ? token_get_nesting(token) : 0;
        if (depth > 0 && token_is(token, "struct") && token[1].kind == TOKEN_NAME && token_is(token + 2, "{"))
            *map_get_slot(&names, token[1].text, token[1].length) = token;
    }
    return names;
}

/* Returns whether `symbol` is declared even without the declaration that SPIRV-Cross printed. */
static bool is_predeclared(const struct code_rewriter *rewriter, const struct spirv_symbol *symbol)
{
    return symbol->kind == SYMBOL_VARIABLE || symbol->kind == SYMBOL_BUILTIN ||
           (symbol->kind == SYMBOL_STRUCT && is_source_type(rewriter, symbol->type)) ||
           (symbol->kind == SYMBOL_SPEC && is_declared(rewriter, symbol->name));
}

static bool is_name_free(const struct code_rewriter *rewriter, const char *name)
{
    return !name_set_has(rewriter->language->used_names, name) && !name_set_has(&rewriter->keywords, name) &&
           !is_declared(rewriter, name) && classify_name(rewriter->dialect, name) == NAME_FREE &&
           !rewriter->language->is_reserved(rewriter->language->data, name);
}

static const char *make_unique_name(struct code_rewriter *rewriter, const char *preferred)
{
    const char *base = preferred ? code_make_identifier(rewriter->arena, preferred) : "", *name = base;
    while (!*name || !is_name_free(rewriter, name))
        name = arena_printf(rewriter->arena, "%s_%u", base,
                            ++*name_set_add(rewriter->language->used_names, base));
    name_set_add(rewriter->language->used_names, name);
    return name;
}

static const char *get_name(struct code_rewriter *rewriter, const struct spirv_symbol *symbol)
{
    const char *const *expressions = rewriter->language->variable_expressions;
    bool has_name = symbol->name && *symbol->name;
    if (symbol->kind == SYMBOL_VARIABLE)
        return expressions ? expressions[symbol->variable->id] : symbol->variable->name;
    if (has_name && (symbol->kind == SYMBOL_MEMBER || is_predeclared(rewriter, symbol)))
        return symbol->name;
    if (is_predeclared(rewriter, symbol))
        arena_fail(rewriter->arena, "the code copies a struct that has no name");
    const char **name = &rewriter->names[symbol - rewriter->spirv->symbols];
    return *name ? *name : (*name = make_unique_name(rewriter, symbol->name));
}

static bool is_declaration(const struct code_rewriter *rewriter, const struct token *type)
{
    return type->kind == TOKEN_NAME && get_symbol(rewriter, type + 1) &&
           !token_is_in(type, "return else case const static uniform groupshared in out inout");
}

static void print_identifier(struct code_rewriter *rewriter, struct text *text, const struct token *token)
{
    const struct spirv_symbol *symbol = get_symbol(rewriter, token);
    const char *word = symbol ? get_name(rewriter, symbol)
                              : rewriter->language->replace_token(rewriter->language->data, token);
    if (word)
        text_add(text, word);
    else
        text_add_bytes(text, token->text, token->length);
}

/* Matches a member that has no name in the source, such as the array inside a structured buffer. */
static bool is_implied_member(const struct code_rewriter *rewriter, const struct token *token)
{
    const struct spirv_symbol *symbol = get_symbol(rewriter, token);
    return symbol && symbol->kind == SYMBOL_MEMBER && symbol->name && symbol->name[0] == '@';
}

/* Matches the `continue;` with which SPIRV-Cross ends each `for (;;)`. */
static bool is_redundant_continue(const struct token *token, const struct token *first)
{
    if (!token_is(token, "continue") || !token_is(token + 2, "}"))
        return false;
    for (int depth = 0; token > first && depth <= 0;)
        depth += token_get_nesting(--token);
    while (token > first)
        if ((--token)->starts_line)
            break;
    return token_is(token, "for");
}

/* In HLSL, glslang rejects `static const` for a value computed from a specialization constant. */
static bool is_rejected_const(const struct code_rewriter *rewriter, const struct token *token,
                              const struct token *first)
{
    if (token == first || !token_is(token - 1, "static") || !token_is(token, "const"))
        return false;
    const struct spirv_symbol *declared = get_symbol(rewriter, token + 2);
    return declared && declared->kind == SYMBOL_SPEC;
}

static void print_tokens(struct code_rewriter *rewriter, struct text *text, const struct token *first,
                         const struct token *end);

static bool is_pattern(const struct spirv_symbol *symbol)
{
    return symbol && symbol->kind == SYMBOL_BUILTIN && strchr(symbol->name, '$');
}

/* Substitutes the arguments of `call` into its symbol's pattern. Returns the closing parenthesis. */
static const struct token *print_pattern(struct code_rewriter *rewriter, struct text *text,
                                         const struct token *call)
{
    const struct token *close = token_find_closing(call + 1);
    for (const char *at = get_symbol(rewriter, call)->name; *at; at++) {
        if (*at != '$') {
            text_add_bytes(text, at, 1);
            continue;
        }
        const struct token *argument = call + 2;
        for (int skipped = *++at - '0'; skipped; skipped--)
            argument = hlsl_find_comma(argument, close) + 1;
        print_tokens(rewriter, text, argument, hlsl_find_comma(argument, close));
    }
    return close;
}

static void print_tokens(struct code_rewriter *rewriter, struct text *text, const struct token *first,
                         const struct token *end)
{
    const char *copied = first->text;
    for (const struct token *token = first; token < end; token++) {
        if (token->kind == TOKEN_PUNCTUATION &&
            !(token->text[0] == '.' && is_implied_member(rewriter, token + 1)))
            continue;
        bool is_continue = is_redundant_continue(token, first);
        if (is_continue || is_rejected_const(rewriter, token, first)) {
            text_add_bytes(text, copied, (size_t)(token[-1].text + token[-1].length - copied));
            token += is_continue;
            copied = token->text + token->length;
            continue;
        }
        text_add_bytes(text, copied, (size_t)(token->text - copied));
        size_t size = text->size;
        if (token->kind == TOKEN_PUNCTUATION) {
            token++;
        } else if (token->kind == TOKEN_NUMBER) {
            code_print_number(text, token, !rewriter->has_narrow_values);
        } else if (is_pattern(get_symbol(rewriter, token))) {
            token = print_pattern(rewriter, text, token);
        } else if (is_declaration(rewriter, token) && !token_is(token, "struct")) {
            struct text type = {.arena = rewriter->arena};
            print_identifier(rewriter, &type, token);
            if (get_symbol(rewriter, token + 1)->constant && !(token > first && token_is(token - 1, "const")))
                text_add(text, "const ");
            rewriter->language->print_type(rewriter->language->data, text, text_get_string(&type),
                                           get_symbol(rewriter, token + 1));
        } else {
            print_identifier(rewriter, text, token);
            bool is_anonymous_block = text->size == size && get_symbol(rewriter, token);
            token += is_anonymous_block;
            if (is_anonymous_block && !token_is(token, "."))
                arena_fail(rewriter->arena, "the code uses an anonymous block as a whole");
        }
        copied = token->text + token->length;
    }
    text_add_bytes(text, copied, (size_t)(end[-1].text + end[-1].length - copied));
}

/* Returns the token after the next semicolon, or after the brace that ends a function. */
static const struct token *find_statement_end(const struct token *token)
{
    for (; token->kind != TOKEN_END; token++) {
        bool is_body = token_is(token, "{") && token_is(token - 1, ")");
        if (token_get_nesting(token) > 0)
            token = token_find_closing(token);
        if (is_body || token_is(token, ";"))
            return token + 1;
    }
    return token;
}

/* SPIRV-Cross's helper functions all start with `spv`. Any other statement that declares no id is setup code.
 */
static bool is_statement_needed(const struct code_rewriter *rewriter, const struct token *first,
                                const struct token *end)
{
    for (const struct token *token = first; token < end; token++) {
        if (is_declaration(rewriter, token))
            return !is_predeclared(rewriter, get_symbol(rewriter, token + 1));
        if (token_starts_with(token, "spv"))
            return true;
        if (token_is(token, "{"))
            break;
    }
    return false;
}

/* Collects the names that generated identifiers must avoid. */
static void reserve_names(struct code_rewriter *rewriter, const ir_module *module, const token_array *tokens)
{
    array_each (variable, &module->variables) {
        const ir_type *type = (*variable)->type;
        if (!(*variable)->added || (*variable)->storage == SpvStorageClassFunction)
            continue;
        name_set_add(rewriter->language->used_names, (*variable)->name);
        for (uint32_t i = 0; type->kind == IR_STRUCT && i < type->length; i++)
            name_set_add(rewriter->language->used_names, type->members[i].name);
    }
    /* Inlining brings a variable such as `distance` into a scope that calls the built-in function. */
    array_each (token, tokens) {
        if (token->kind != TOKEN_NAME || get_symbol(rewriter, token) ||
            (token > tokens->items && token_is(token - 1, ".")))
            continue;
        const char *word = rewriter->language->replace_token(rewriter->language->data, token);
        *map_get_slot(&rewriter->keywords, word ? word : token->text, word ? strlen(word) : token->length) =
            token;
    }
}

struct rewritten_code code_rewrite(ir_module *module, const struct spirv *spirv, const char *printed,
                                   const char *entry_name, const struct code_language *language)
{
    struct arena *arena = module->arena;
    struct code_rewriter rewriter = {
        .arena = arena,
        .dialect = &module->dialect,
        .spirv = spirv,
        .language = language,
        .names = arena_new(arena, const char *, spirv->symbol_count),
        .keywords.arena = arena,
        .interface_types.arena = arena,
        .interface_structs.arena = arena,
        .local_structs = find_local_structs(language->lowered),
    };
    for (size_t id = 0; id < spirv->symbol_count; id++) {
        if (spirv->symbols[id].kind == SYMBOL_VARIABLE)
            add_interface_type(&rewriter, spirv->symbols[id].type);
        rewriter.has_narrow_values |= spirv->symbols[id].precision != IR_HIGH;
    }
    token_array tokens = lex_text(arena, printed, false);
    reserve_names(&rewriter, module, &tokens);

    struct rewritten_code code = {};
    struct text globals = {.arena = arena}, body = {.arena = arena};
    int conditional_depth = 0;
    bool has_parts = false;
    for (const struct token *token = tokens.items, *end; token->kind != TOKEN_END; token = end) {
        if (token_is(token, "#")) {
            conditional_depth += token_starts_with(token + 1, "if") - token_is(token + 1, "endif");
            if (!conditional_depth && token_is(token + 1, "extension"))
                array_push(arena, &code.extensions, arena_copy(arena, token[2].text, token[2].length));
            for (end = token + 1; end->kind != TOKEN_END && !end->starts_line;)
                end++;
            continue;
        }
        end = find_statement_end(token);
        const struct spirv_symbol *declared = get_symbol(&rewriter, token + 1);
        bool is_part = declared && declared->kind == SYMBOL_PART;
        has_parts |= is_part;
        if (is_part || (token_is(token + 1, entry_name) && !has_parts)) {
            while (!token_is(token, "{"))
                token++;
            if (token + 2 < end) {
                text_add(&body, "    ");
                print_tokens(&rewriter, &body, token + 1, end - 1);
                text_add(&body, "\n");
            }
        } else if (is_statement_needed(&rewriter, token, end)) {
            print_tokens(&rewriter, &globals, token, end);
            text_add(&globals, "\n");
        }
    }
    text_printf(&globals, "%s// Generated by shaderhone. Edit the source, not this code.\n",
                globals.size ? "\n" : "");
    code.prelude = text_get_string(&globals);
    code.body = text_get_string(&body);
    return code;
}
