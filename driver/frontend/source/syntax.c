#include "driver/frontend/source/syntax.h"

#define QUALIFIERS \
    "const lowp mediump highp precise static uniform in out inout row_major column_major unsigned " \
    "volatile snorm unorm"

struct syntax_parser {
    struct syntax *syntax;
    struct arena *arena;
    const struct token *cursor;
    struct ast_function *function;
    const struct token *scope_end;
    bool hlsl;
};

struct variable_key {
    const struct ast_function *function;
    const struct symbol *name;
};

struct ast_node *syntax_find_variable(const struct syntax *syntax, const struct symbol *name,
                                      const struct token *position)
{
    struct variable_key key = {syntax->token_functions[position - syntax->tokens], name};
    for (struct ast_node *node = map_get(&syntax->variables, &key, sizeof key); node;
         node = node->previous_declaration)
        if (node->token <= position && position < node->scope_end)
            return node;
    key.function = nullptr;
    struct ast_node *global = map_get(&syntax->variables, &key, sizeof key);
    while (global && global->token > position)
        global = global->previous_declaration;
    return global;
}

static bool accept_token(struct syntax_parser *parser, const char *text)
{
    return token_accept(&parser->cursor, text);
}

static void expect_token(struct syntax_parser *parser, const char *text)
{
    if (!accept_token(parser, text))
        arena_fail(parser->arena, "expected %s", text);
}

static void skip_group(struct syntax_parser *parser)
{
    parser->cursor = token_skip_group(parser->cursor);
}

static bool is_resource_type(const struct token *name)
{
    return token_starts_with(name, "Texture") || token_starts_with(name, "RW") ||
           token_is_in(name, "Buffer StructuredBuffer");
}

/* Returns the token after the type `name` and any template arguments, as in `vector<float, 2>`. */
static const struct token *skip_type(const struct token *name)
{
    const struct token *token = name + 1;
    if (!token_is(token, "<") || !(token_is_in(name, "vector matrix") || is_resource_type(name)))
        return token;
    while (token->kind != TOKEN_END && !token_is_in(token, "> >> ;"))
        token++;
    return token + token_is_in(token, "> >>");
}

static void add_child(struct syntax_parser *parser, struct ast_node *parent, struct ast_node *child)
{
    child->parent = parent;
    array_push(parser->arena, &parent->children, child);
}

/* Starts a node at the current token, or at its first `operand` if that is already parsed. */
static struct ast_node *begin_node(struct syntax_parser *parser, enum node_kind kind,
                                   struct ast_node *operand)
{
    struct ast_node *node = arena_new(parser->arena, struct ast_node, 1);
    *node = (struct ast_node){kind, .first = operand ? operand->first : parser->cursor,
                              .token = parser->cursor, .function = parser->function};
    node->index = parser->function ? parser->function->node_count++ : 0;
    if (operand)
        add_child(parser, node, operand);
    return node;
}

/* Ends `node` at the current token, and records it as the innermost node of its own tokens. */
static struct ast_node *end_node(struct syntax_parser *parser, struct ast_node *node)
{
    node->end = parser->cursor;
    size_t next = 0;
    for (const struct token *token = node->first; token < node->end;) {
        const struct ast_node *child = node_get_child(node, next);
        if (child && token == child->first) {
            token = child->end;
            next++;
        } else {
            parser->syntax->innermost[token++ - parser->syntax->tokens] = node;
        }
    }
    return node;
}

static struct ast_node *read_expression(struct syntax_parser *parser, enum precedence min_precedence);

static struct ast_node *read_list(struct syntax_parser *parser, struct ast_node *node, const char *closing)
{
    parser->cursor++;
    if (token_is(parser->cursor + 1, closing))
        accept_token(parser, "void");
    while (!accept_token(parser, closing)) {
        add_child(parser, node, read_expression(parser, PRECEDENCE_ASSIGN));
        if (!token_is(parser->cursor, closing))
            expect_token(parser, ",");
    }
    return end_node(parser, node);
}

static struct ast_node *read_primary(struct syntax_parser *parser)
{
    const struct token *token = parser->cursor;
    if (token_is(token, "{"))
        return read_list(parser, begin_node(parser, NODE_CAST, nullptr), "}");
    if (token_is(token, "("))
        return read_list(parser, begin_node(parser, NODE_PARENTHESES, nullptr), ")");
    if (!token->symbol && token->kind != TOKEN_NUMBER)
        arena_fail(parser->arena, "expected an operand");
    struct ast_node *node = begin_node(
        parser, token->symbol && !token_is_in(token, "true false") ? NODE_NAME : NODE_LITERAL, nullptr);
    while (token_is(token + 1, "::") && token[2].symbol)
        node->token = token += 2;
    parser->cursor = token_is_in(token, "vector matrix") && parser->hlsl ? skip_type(token) : token + 1;
    if (token_is(parser->cursor, "[") && token_is(token_find_closing(parser->cursor) + 1, "("))
        skip_group(parser);
    if (token->symbol && token_is(parser->cursor, "(")) {
        node->kind = NODE_CALL;
        return read_list(parser, node, ")");
    }
    node->variable = token->symbol ? syntax_find_variable(parser->syntax, token->symbol, token) : nullptr;
    if (node->variable)
        array_push(parser->arena, &node->variable->uses, node);
    return end_node(parser, node);
}

static struct ast_node *read_postfix(struct syntax_parser *parser)
{
    for (struct ast_node *node = read_primary(parser);;) {
        if (token_is(parser->cursor, "[")) {
            node = read_list(parser, begin_node(parser, NODE_INDEX, node), "]");
        } else if (token_is_in(parser->cursor, "++ --")) {
            node = begin_node(parser, NODE_INCREMENT, node);
            parser->cursor++;
            end_node(parser, node);
        } else if (token_is(parser->cursor, ".") && parser->cursor[1].symbol) {
            parser->cursor++;
            node = begin_node(parser, token_is(parser->cursor + 1, "(") ? NODE_CALL : NODE_MEMBER, node);
            parser->cursor++;
            node = node->kind == NODE_CALL ? read_list(parser, node, ")") : end_node(parser, node);
        } else {
            return node;
        }
    }
}

static bool is_at_cast(const struct syntax_parser *parser)
{
    if (!parser->hlsl || !token_is(parser->cursor, "("))
        return false;
    const struct token *type = parser->cursor + 1 + token_is(parser->cursor + 1, "unsigned");
    if (!type->symbol || !token_is(skip_type(type), ")"))
        return false;
    const struct token *next = skip_type(type) + 1;
    return next->symbol || next->kind == TOKEN_NUMBER || token_is(next, "(") ||
           is_type_name(parser->syntax, type);
}

static struct ast_node *read_unary(struct syntax_parser *parser)
{
    bool is_cast = is_at_cast(parser);
    if (!is_cast &&
        (parser->cursor->kind != TOKEN_PUNCTUATION || !token_is_in(parser->cursor, "- + ! ~ ++ --")))
        return read_postfix(parser);
    enum node_kind kind = is_cast ? NODE_CAST : parser->cursor->length == 2 ? NODE_INCREMENT : NODE_UNARY;
    struct ast_node *node = begin_node(parser, kind, nullptr);
    skip_group(parser);
    add_child(parser, node, read_unary(parser));
    return end_node(parser, node);
}

static struct ast_node *read_expression(struct syntax_parser *parser, enum precedence min_precedence)
{
    for (struct ast_node *node = read_unary(parser);;) {
        enum precedence level = get_operator_precedence(parser->cursor);
        if (level == PRECEDENCE_POSTFIX || level < min_precedence)
            return node;
        enum node_kind kind = level == PRECEDENCE_TERNARY ? NODE_TERNARY : NODE_BINARY;
        node = begin_node(parser, level == PRECEDENCE_ASSIGN ? NODE_ASSIGN : kind, node);
        parser->cursor++;
        if (level == PRECEDENCE_TERNARY) {
            add_child(parser, node, read_expression(parser, PRECEDENCE_COMMA));
            expect_token(parser, ":");
        }
        add_child(parser, node,
                  read_expression(parser, node->kind == NODE_BINARY ? level + 1 : PRECEDENCE_ASSIGN));
        end_node(parser, node);
    }
}

static struct ast_node *declare_variable(struct syntax_parser *parser, const struct token *first,
                                         const struct token *name)
{
    if (!name->symbol)
        arena_fail(parser->arena, "expected a name");
    parser->cursor = name;
    struct ast_node *node = begin_node(parser, NODE_VARIABLE, nullptr);
    for (const struct token *token = first; token < name && token_is_in(token, QUALIFIERS); token++) {
        node->is_constant |= token_is(token, "const");
        node->is_output |= token_is_in(token, "out inout");
    }
    struct variable_key key = {parser->function, name->symbol};
    void **slot = map_get_slot(&parser->syntax->variables, &key, sizeof key);
    node->scope_end = parser->scope_end;
    node->previous_declaration = *slot;
    *slot = node;
    parser->cursor++;
    return node;
}

/* Returns the first declared name and sets `*type` if a declaration starts at `token`; otherwise returns
 * null. */
static const struct token *find_declared_name(const struct token *token, const struct token **type)
{
    while (token_is_in(token, QUALIFIERS))
        token++;
    *type = token;
    if (!token->symbol)
        return nullptr;
    token = skip_type(token);
    while (token_is(token, "[") && token_find_closing(token)->kind != TOKEN_END)
        token = token_find_closing(token) + 1;
    return token->symbol ? token : nullptr;
}

/* Parses a declaration, an expression statement or an empty statement. */
static struct ast_node *read_simple_statement(struct syntax_parser *parser)
{
    const struct token *type, *name = find_declared_name(parser->cursor, &type);
    struct ast_node *node = begin_node(parser, name ? NODE_DECLARATION : NODE_STATEMENT, nullptr);
    node->token = type;
    if (!name && !token_is(parser->cursor, ";"))
        add_child(parser, node, read_expression(parser, PRECEDENCE_COMMA));
    for (; name; name = accept_token(parser, ",") ? parser->cursor : nullptr) {
        struct ast_node *variable = declare_variable(parser, node->first, name);
        while (token_is(parser->cursor, "["))
            skip_group(parser);
        if (accept_token(parser, "="))
            add_child(parser, variable, read_expression(parser, PRECEDENCE_ASSIGN));
        add_child(parser, node, end_node(parser, variable));
    }
    expect_token(parser, ";");
    return end_node(parser, node);
}

static struct ast_node *read_statement(struct syntax_parser *parser);

static void read_condition(struct syntax_parser *parser, struct ast_node *node)
{
    expect_token(parser, "(");
    add_child(parser, node, read_expression(parser, PRECEDENCE_COMMA));
    expect_token(parser, ")");
}

static void read_for(struct syntax_parser *parser, struct ast_node *node)
{
    expect_token(parser, "(");
    struct ast_node *start = read_simple_statement(parser);
    add_child(parser, node, start);
    add_child(parser, node, read_simple_statement(parser));
    if (!token_is(parser->cursor, ")"))
        add_child(parser, node, read_expression(parser, PRECEDENCE_COMMA));
    expect_token(parser, ")");
    add_child(parser, node, read_statement(parser));
    array_each (variable, &start->children)
        (*variable)->scope_end = parser->cursor;
}

static void read_block(struct syntax_parser *parser, struct ast_node *node)
{
    const struct token *outer_end = parser->scope_end;
    parser->scope_end = token_find_closing(node->token);
    while (!accept_token(parser, "}"))
        add_child(parser, node, read_statement(parser));
    parser->scope_end = outer_end;
}

static void read_control(struct syntax_parser *parser, struct ast_node *node)
{
    const struct token *word = parser->cursor++;
    node->kind = token_is(word, "if") ? NODE_IF : token_is(word, "switch") ? NODE_SWITCH : NODE_LOOP;
    if (token_is(word, "for")) {
        read_for(parser, node);
    } else if (token_is(word, "do")) {
        add_child(parser, node, read_statement(parser));
        expect_token(parser, "while");
        read_condition(parser, node);
        expect_token(parser, ";");
    } else {
        read_condition(parser, node);
        add_child(parser, node, read_statement(parser));
        if (node->kind == NODE_IF && accept_token(parser, "else"))
            add_child(parser, node, read_statement(parser));
    }
}

static void skip_through(struct syntax_parser *parser, const char *last)
{
    while (parser->cursor->kind != TOKEN_END && !accept_token(parser, last))
        skip_group(parser);
}

static struct ast_node *read_statement(struct syntax_parser *parser)
{
    if (parser->cursor->kind != TOKEN_DIRECTIVE &&
        !token_is_in(
            parser->cursor,
            "[ { if for while do switch return break continue discard demote case default struct precision"))
        return read_simple_statement(parser);
    struct ast_node *node = begin_node(parser, NODE_STATEMENT, nullptr);
    while (token_is(parser->cursor, "["))
        skip_group(parser);
    const struct token *word = node->token = parser->cursor;
    if (word->kind == TOKEN_DIRECTIVE) {
        parser->cursor++;
    } else if (accept_token(parser, "{")) {
        node->kind = NODE_BLOCK;
        read_block(parser, node);
    } else if (token_is_in(word, "if for while do switch")) {
        read_control(parser, node);
    } else if (token_is_in(word, "struct precision")) {
        skip_through(parser, ";");
        for (const struct token *token = word; parser->hlsl && token < parser->cursor; token++)
            if (token_is(token, "("))
                arena_fail(parser->arena, "expected a struct without code");
    } else {
        /* A label counts as a jump, since no analysis holds across it. */
        node->kind = NODE_JUMP;
        if (accept_token(parser, "return") && !token_is(parser->cursor, ";"))
            add_child(parser, node, read_expression(parser, PRECEDENCE_COMMA));
        if (token_is(word, "return"))
            expect_token(parser, ";");
        else
            skip_through(parser, token_is_in(word, "case default") ? ":" : ";");
    }
    return end_node(parser, node);
}

static void read_parameters(struct syntax_parser *parser)
{
    const struct token *close = token_find_closing(parser->function->name + 1);
    for (const struct token *first = parser->function->name + 2, *end; first < close; first = end + 1) {
        const struct token *name = nullptr;
        bool is_after_name = false;
        for (end = first; end < close && !token_is(end, ","); end = token_find_closing(end) + 1) {
            is_after_name |= token_is_in(end, ": =");
            name = end->symbol && !is_after_name ? end : name;
        }
        if (name && !token_is(name, "void"))
            array_push(parser->arena, &parser->function->parameters,
                       end_node(parser, declare_variable(parser, first, name)));
    }
}

static void read_function(void *data)
{
    struct syntax_parser *parser = data;
    const struct token *open = parser->cursor;
    parser->scope_end = parser->function->end;
    read_parameters(parser);
    parser->cursor = open;
    parser->function->body = read_statement(parser);
}

static void read_constant(void *data)
{
    read_simple_statement(data);
}

static void add_function(struct syntax_parser parser, const struct token *first, const struct token *name)
{
    struct syntax *syntax = parser.syntax;
    struct ast_function *function = parser.function = arena_new(parser.arena, struct ast_function, 1);
    *function = (struct ast_function){first, name, token_find_closing(parser.cursor) + 1,
                                      .overload = syntax->functions_by_name[name->symbol->index]};
    for (const struct token *token = first; token < function->end; token++)
        syntax->token_functions[token - syntax->tokens] = function;
    arena_try(parser.arena, read_function, &parser);
    function->has_side_effects = !function->body;
    array_each (parameter, &function->parameters)
        function->has_outputs |= (*parameter)->is_output;
    syntax->functions_by_name[name->symbol->index] = function;
    array_push(parser.arena, &syntax->functions, function);
}

/* Iterates to a fixed point, since a function may call one that is defined after it. */
static void propagate_effects(const struct syntax *syntax)
{
    for (bool changed = true; changed;) {
        changed = false;
        for (size_t i = 0; i < syntax->functions.count; i++) {
            struct ast_function *function = syntax->functions.items[i];
            if (!function->has_side_effects && node_has_effects(syntax, function->body))
                changed = function->has_side_effects = true;
        }
    }
}

static void record_type_name(struct syntax *syntax, const struct token *first, const struct token *token)
{
    if (token->symbol && token > first &&
        (token_is_in(token - 1, "struct class") ||
         (token_is(first, "typedef") && token_is_in(token + 1, "; , ["))))
        syntax->is_type_symbol[token->symbol->index] = true;
}

static void read_initializer(void *data)
{
    struct syntax_parser *parser = data;
    struct ast_node *root = begin_node(parser, NODE_STATEMENT, nullptr);
    add_child(parser, root, read_expression(parser, PRECEDENCE_ASSIGN));
    if (!token_is_in(parser->cursor, ", ; ) :"))
        arena_fail(parser->arena, "expected the end of the initializer");
}

/* Parses the initializers of statics and the default arguments. Other globals are uniforms or effect states,
 * whose initializers no code reads. */
static void read_hlsl_initializers(struct syntax *syntax)
{
    bool is_static = false;
    for (struct syntax_parser parser = {syntax, syntax->arena, syntax->tokens, .hlsl = true};
         parser.cursor->kind != TOKEN_END;) {
        const struct token *token = parser.cursor++;
        const struct ast_function *owner = syntax->token_functions[token - syntax->tokens];
        is_static = token_is_in(token, "static const") || (is_static && !token_is(token, ";"));
        if (owner && token_is(token, "{")) {
            parser.cursor = owner->end;
            is_static = false;
        } else if (token_is(token, "=") && (owner || is_static) &&
                   !syntax->innermost[token - syntax->tokens] &&
                   arena_try(syntax->arena, read_initializer, &parser) && !syntax->unparsed_initializer) {
            syntax->unparsed_initializer = token;
        }
    }
}

/* Parses the initializers of globals. Constants are already parsed, and the driver evaluates uniforms. */
static void read_glsl_initializers(struct syntax *syntax)
{
    bool is_uniform = false;
    for (struct syntax_parser parser = {syntax, syntax->arena, syntax->tokens, .hlsl = false};
         parser.cursor->kind != TOKEN_END;) {
        const struct token *token = parser.cursor;
        is_uniform = token_is(token, "uniform") || (is_uniform && !token_is(token, ";"));
        skip_group(&parser);
        if (token_is(token, "=") && !is_uniform && !syntax->innermost[token - syntax->tokens] &&
            arena_try(syntax->arena, read_initializer, &parser) && !syntax->unparsed_initializer)
            syntax->unparsed_initializer = token;
    }
}

struct syntax syntax_parse(struct arena *arena, const struct preprocessed *unit, enum syntax_kind kind)
{
    struct syntax syntax = {
        .arena = arena,
        .tokens = unit->tokens.items,
        .functions_by_name = arena_new(arena, struct ast_function *, unit->symbols.count),
        .innermost = arena_new(arena, struct ast_node *, unit->tokens.count + 1),
        .token_functions = arena_new(arena, struct ast_function *, unit->tokens.count + 1),
        .is_type_symbol = arena_new(arena, bool, unit->symbols.count),
        .variables = {.arena = arena},
    };
    const struct token *first = syntax.tokens, *name = nullptr;
    bool hlsl = kind == SYNTAX_HLSL || kind == SYNTAX_ALL_HLSL, has_members = false;
    for (struct syntax_parser parser = {&syntax, arena, first, .hlsl = hlsl};
         parser.cursor->kind != TOKEN_END;) {
        const struct token *token = parser.cursor;
        bool is_body = token_is(token, "{") && name &&
                       (token_is(token - 1, ")") || token_is(token - 2, ":")) &&
                       !token_is_in(name, "register layout");
        if (is_body && token_find_closing(token)->kind != TOKEN_END)
            add_function(parser, first, name);
        else if (token_is(token, "const"))
            arena_try(arena, read_constant, &(struct syntax_parser){&syntax, arena, token, .hlsl = hlsl});
        else if (token->symbol && token_is(token + 1, "("))
            name = token;
        record_type_name(&syntax, first, token);
        has_members |=
            kind == SYNTAX_ALL_HLSL && token_is_in(token, "struct class namespace cbuffer tbuffer");
        if (has_members && token_is(token, "{") && !is_body)
            parser.cursor++;
        else
            skip_group(&parser);
        if (token_is_in(token, "; { }") || token->kind == TOKEN_DIRECTIVE) {
            first = parser.cursor;
            name = nullptr;
            has_members = false;
        }
    }
    if (kind == SYNTAX_ALL_HLSL)
        read_hlsl_initializers(&syntax);
    else if (kind == SYNTAX_ALL_GLSL)
        read_glsl_initializers(&syntax);
    propagate_effects(&syntax);
    return syntax;
}
