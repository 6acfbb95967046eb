/* Queries on syntax trees. */
#include "driver/frontend/source/syntax.h"

enum precedence get_operator_precedence(const struct token *token)
{
    static const char *const levels[] = {
        ",",         "= += -= *= /= %= <<= >>= &= |= ^=",
        "?",         "||",
        "^^",        "&&",
        "|",         "^",
        "&",         "== !=",
        "< > <= >=", "<< >>",
        "+ -",       "* / %",
    };
    /* Most operands are followed by one of these, so testing them first saves the search. */
    if (token->kind != TOKEN_PUNCTUATION || token_is(token, ";") || token_is(token, ")"))
        return PRECEDENCE_POSTFIX;
    for (size_t level = 0; level < COUNT_OF(levels); level++)
        if (token_is_in(token, levels[level]))
            return (enum precedence)level;
    return PRECEDENCE_POSTFIX;
}

enum precedence node_get_precedence(const struct ast_node *node)
{
    switch (node->kind) {
    case NODE_CAST:
    case NODE_UNARY:
    case NODE_INCREMENT: return PRECEDENCE_UNARY;
    case NODE_BINARY:
    case NODE_TERNARY:
    case NODE_ASSIGN: return get_operator_precedence(node->token);
    default: return PRECEDENCE_POSTFIX;
    }
}

bool is_numeric_type(const struct token *token)
{
    struct token stem = *token;
    while (stem.length && strchr("1234x", stem.text[stem.length - 1]))
        stem.length--;
    return token_is_in(&stem, "float int uint bool double half min16float min16int min16uint min10float "
                              "min12int vec ivec uvec bvec dvec "
                              "mat dmat f16vec float16_t");
}

bool is_type_name(const struct syntax *syntax, const struct token *name)
{
    return is_numeric_type(name) || token_is_in(name, "vector matrix") ||
           syntax->is_type_symbol[name->symbol->index];
}

const struct ast_node *syntax_find_node(const struct syntax *syntax, const struct token *token,
                                        enum node_kind kind)
{
    const struct ast_node *node = syntax->innermost[token - syntax->tokens];
    return node && node->kind == kind && node->token == token ? node : nullptr;
}

static bool intrinsic_has_effects(const struct token *name)
{
    static const char *const prefixes[] = {"atomic",   "image", "Interlocked",   "Emit",  "End",
                                           "subgroup", "Wave",  "memoryBarrier", "Store", "sparse"};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (token_starts_with(name, prefixes[i]))
            return true;
    return token_is_in(name, "clip barrier Append Consume IncrementCounter DecrementCounter") ||
           strstr(name->symbol->name, "MemoryBarrier");
}

static bool is_reading_method(const struct token *name)
{
    return token_starts_with(name, "Sample") || token_starts_with(name, "Load") ||
           token_starts_with(name, "Gather") || token_starts_with(name, "CalculateLevelOfDetail") ||
           token_is_in(name, "length GetDimensions GetSamplePosition SubpassLoad");
}

/* Returns whether `call` is that of a method or of a function in a namespace. */
static bool is_member_call(const struct ast_node *call)
{
    return call->token != call->first;
}

static bool call_has_effects(const struct syntax *syntax, const struct ast_node *call)
{
    const struct ast_function *function = syntax->functions_by_name[call->token->symbol->index];
    if (!function)
        return is_member_call(call) ? !is_reading_method(call->token) : intrinsic_has_effects(call->token);
    for (; function; function = function->overload)
        if (function->has_side_effects || (is_member_call(call) && function->has_outputs))
            return true;
    return is_member_call(call) && intrinsic_has_effects(call->token);
}

static bool call_writes_argument(const struct syntax *syntax, const struct ast_node *call, size_t index)
{
    const struct ast_function *function = syntax->functions_by_name[call->token->symbol->index];
    if (!function || is_member_call(call))
        return call_has_effects(syntax, call) ||
               (index &&
                token_is_in(
                    call->token,
                    "modf frexp sincos uaddCarry usubBorrow umulExtended imulExtended GetDimensions"));
    for (; function; function = function->overload)
        if (!function->body ||
            (index < function->parameters.count && function->parameters.items[index]->is_output))
            return true;
    return false;
}

/* Returns whether a write to `target` is visible outside `outer`. Locals are invisible outside their
 * function. */
static bool is_write_visible(struct ast_node *target, const struct ast_node *outer)
{
    const struct ast_node *name = node_get_base(target);
    return !name || !name->variable || outer != name->function->body;
}

static bool has_effects_outside(const struct syntax *syntax, const struct ast_node *node,
                                const struct ast_node *outer)
{
    if (((node->kind == NODE_ASSIGN || node->kind == NODE_INCREMENT) &&
         is_write_visible(node_get_child(node, 0), outer)) ||
        (node->kind == NODE_CALL && call_has_effects(syntax, node)) ||
        (node->kind == NODE_JUMP && token_is_in(node->token, "discard demote")))
        return true;
    for (size_t i = 0; i < node->children.count; i++) {
        struct ast_node *child = node->children.items[i];
        if ((node->kind == NODE_CALL && call_writes_argument(syntax, node, i) &&
             is_write_visible(child, outer)) ||
            has_effects_outside(syntax, child, outer))
            return true;
    }
    return false;
}

bool node_has_effects(const struct syntax *syntax, const struct ast_node *node)
{
    return has_effects_outside(syntax, node, node);
}

struct ast_node *node_get_root(struct ast_node *node)
{
    while (node->parent && node->parent->kind <= NODE_VARIABLE)
        node = node->parent;
    return node;
}

bool node_runs_conditionally(const struct ast_node *node)
{
    const struct ast_node *parent = node->parent;
    bool is_first = node == node_get_child(parent, 0);
    switch (parent->kind) {
    case NODE_BINARY: return !is_first && token_is_in(parent->token, "&& ||");
    case NODE_TERNARY:
    case NODE_IF:
    case NODE_SWITCH: return !is_first;
    case NODE_LOOP: return true;
    default: return false;
    }
}

struct ast_node *node_get_statement(const struct ast_node *node)
{
    for (; node->parent && !node_runs_conditionally(node); node = node->parent)
        if (node->parent->kind == NODE_BLOCK)
            return (struct ast_node *)node;
    return nullptr;
}

struct ast_node *node_get_base(struct ast_node *node)
{
    while (node->kind == NODE_MEMBER || node->kind == NODE_INDEX || node->kind == NODE_PARENTHESES)
        node = node_get_child(node, 0);
    return node->kind == NODE_NAME ? node : nullptr;
}

size_t count_uses_before(const struct ast_node *variable, const struct token *token)
{
    size_t low = 0;
    for (size_t high = variable->uses.count; low < high;) {
        size_t middle = (low + high) / 2;
        if (variable->uses.items[middle]->first < token)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool node_dominates(const struct ast_node *earlier, const struct token *use)
{
    for (const struct ast_node *node = earlier; !node_contains(node, use) && node->parent;
         node = node->parent) {
        const struct ast_node *block = node->parent;
        /* Each statement of a switch may have its own label. */
        if (node_runs_conditionally(node) ||
            (block->kind == NODE_BLOCK && block->parent && block->parent->kind == NODE_SWITCH))
            return false;
    }
    return true;
}

struct ast_node *node_find_write(const struct syntax *syntax, struct ast_node *use)
{
    struct ast_node *path = use;
    while ((path->parent->kind == NODE_MEMBER || path->parent->kind == NODE_INDEX ||
            path->parent->kind == NODE_PARENTHESES) &&
           node_get_child(path->parent, 0) == path)
        path = path->parent;
    struct ast_node *user = path->parent;
    size_t index = 0;
    while (user->kind == NODE_CALL && user->children.items[index] != path)
        index++;
    bool writes = (user->kind == NODE_ASSIGN && node_get_child(user, 0) == path) ||
                  user->kind == NODE_INCREMENT ||
                  (user->kind == NODE_CALL && call_writes_argument(syntax, user, index));
    return writes ? user : nullptr;
}

bool nodes_are_equivalent(const struct ast_node *a, const struct ast_node *b)
{
    bool same = a->end - a->first == b->end - b->first;
    for (ptrdiff_t i = 0; same && i < a->end - a->first; i++)
        same = token_equals(a->first + i, b->first + i) && !token_is(a->first + i, "[");
    return same;
}

unsigned parse_swizzle_token(const struct token *member, uint8_t components[4])
{
    static const char letters[] = "xyzwrgbastpq";
    if (member->length > 4 || strspn(member->text, letters) < member->length)
        return 0;
    for (unsigned i = 0; i < member->length; i++)
        components[i] = (uint8_t)((strchr(letters, member->text[i]) - letters) % 4);
    return member->length;
}

bool node_contains_name(const struct ast_node *node, const char *name)
{
    for (const struct token *token = node->first; token < node->end; token++)
        if (token_is(token, name))
            return true;
    return false;
}
