/* Syntax trees of a shader's functions, in GLSL or HLSL. A function that this small parser cannot parse has a
 * null body. */
#ifndef SHADERHONE_SYNTAX_H
#define SHADERHONE_SYNTAX_H

#include "driver/frontend/source/preprocess.h"

enum node_kind {
    NODE_NAME,
    NODE_LITERAL,
    NODE_PARENTHESES,
    NODE_MEMBER, /* children: the object; `token` is the member or swizzle */
    NODE_INDEX,  /* the object and the index */
    NODE_CALL,   /* the arguments, after the object of a method; `token` is the name */
    NODE_CAST,   /* also a list in braces */
    NODE_UNARY,
    NODE_INCREMENT,   /* ++ and -- */
    NODE_BINARY,      /* including the comma */
    NODE_TERNARY,     /* condition, if true, if false */
    NODE_ASSIGN,      /* target and value */
    NODE_VARIABLE,    /* the initializer, if any; `token` is the name */
    NODE_DECLARATION, /* its variables; `token` is the type */
    NODE_STATEMENT,   /* an expression, or none */
    NODE_JUMP,        /* the result of a return, if any */
    NODE_BLOCK,
    NODE_IF,     /* condition, then, and else if any */
    NODE_LOOP,   /* its parts in source order */
    NODE_SWITCH, /* selector and block */
};

/* Operator precedence, from lowest to highest. */
enum precedence {
    PRECEDENCE_COMMA,
    PRECEDENCE_ASSIGN,
    PRECEDENCE_TERNARY,
    PRECEDENCE_OR,
    PRECEDENCE_AND = PRECEDENCE_OR + 2,
    PRECEDENCE_BIT_OR,
    PRECEDENCE_BIT_XOR,
    PRECEDENCE_BIT_AND,
    PRECEDENCE_EQUALITY,
    PRECEDENCE_RELATIONAL,
    PRECEDENCE_SHIFT,
    PRECEDENCE_SUM,
    PRECEDENCE_PRODUCT,
    PRECEDENCE_UNARY,
    PRECEDENCE_POSTFIX,
};

typedef ARRAY(struct ast_node *) node_array;

struct ast_node {
    enum node_kind kind;
    uint32_t index; /* within its function */
    const struct token *first, *end, *token;
    struct ast_node *parent;
    node_array children;
    struct ast_function *function; /* null at global scope */
    struct ast_node *variable;     /* of a name: its local, parameter or global constant; otherwise null */

    /* Of a NODE_VARIABLE. */
    const struct token *scope_end;
    struct ast_node *previous_declaration; /* the previous variable of this name in the function */
    node_array uses;
    bool is_constant, is_output;
};

struct ast_function {
    const struct token *first, *name, *end;
    node_array parameters;
    struct ast_node *body;
    uint32_t node_count;
    bool has_outputs;      /* among its parameters */
    bool has_side_effects; /* it may write a global or discard */
    struct ast_function *overload;
    ARRAY(struct call_instance *) instances;
};

struct syntax {
    struct arena *arena;
    const struct token *tokens;
    ARRAY(struct ast_function *) functions;
    struct ast_function **functions_by_name; /* by symbol */
    struct ast_node **innermost;             /* by token: the smallest node that contains it, or null */
    struct ast_function **token_functions;   /* by token: the function that contains it */
    bool *is_type_symbol;                    /* by symbol: a struct or a typedef */
    struct map variables;
    const struct token
        *unparsed_initializer; /* the first initializer of a global or a parameter that could not be parsed */
};

enum syntax_kind {
    SYNTAX_GLSL,
    SYNTAX_ALL_GLSL, /* with the initializers of globals that are not uniforms */
    SYNTAX_HLSL,
    SYNTAX_ALL_HLSL, /* with methods, namespaces, default arguments and the initializers of statics */
};

struct syntax syntax_parse(struct arena *arena, const struct preprocessed *unit, enum syntax_kind kind);
/* Returns the variable that `name` refers to at `position`; null for a global that is not constant. */
struct ast_node *syntax_find_variable(const struct syntax *syntax, const struct symbol *name,
                                      const struct token *position);

/* syntax_queries.c */
enum precedence get_operator_precedence(const struct token *token);
enum precedence node_get_precedence(const struct ast_node *node);
bool node_has_effects(const struct syntax *syntax, const struct ast_node *node);
/* Returns the full expression, or the NODE_VARIABLE, that contains the expression `node`. */
struct ast_node *node_get_root(struct ast_node *node);
/* Returns whether `node` may be skipped or repeated while its parent runs once. */
bool node_runs_conditionally(const struct ast_node *node);
/* Returns the enclosing statement whose parent is a block; null if a condition or loop intervenes. */
struct ast_node *node_get_statement(const struct ast_node *node);
/* Returns the name at the start of `a.b[c].d`, or null. */
struct ast_node *node_get_base(struct ast_node *node);
/* Returns the assignment, increment or call through which `use` modifies its variable, or null. */
struct ast_node *node_find_write(const struct syntax *syntax, struct ast_node *use);
bool node_contains_name(const struct ast_node *node, const char *name);
/* Returns the number of uses of `variable` before `token`. */
size_t count_uses_before(const struct ast_node *variable, const struct token *token);
/* Returns whether `use` can only run after `earlier` has run. */
bool node_dominates(const struct ast_node *earlier, const struct token *use);
/* Returns whether `a` and `b` have the same tokens and contain no index, whose value could differ. */
bool nodes_are_equivalent(const struct ast_node *a, const struct ast_node *b);
/* Fills `components` from the swizzle `member` and returns their count, or 0 if it is no swizzle. */
unsigned parse_swizzle_token(const struct token *member, uint8_t components[4]);
/* Returns whether `token` names a scalar, vector or matrix type. */
bool is_numeric_type(const struct token *token);
/* Returns whether `name` is a numeric type, a struct or a typedef. */
bool is_type_name(const struct syntax *syntax, const struct token *name);
/* Returns the node of `kind` whose operator or name is `token`, or null. */
const struct ast_node *syntax_find_node(const struct syntax *syntax, const struct token *token,
                                        enum node_kind kind);

static inline struct ast_node *node_get_child(const struct ast_node *node, size_t index)
{
    return index < node->children.count ? node->children.items[index] : nullptr;
}

static inline bool node_contains(const struct ast_node *node, const struct token *token)
{
    return token >= node->first && token < node->end;
}

#endif
