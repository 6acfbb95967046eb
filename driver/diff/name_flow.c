/* Builds a data-flow graph from unpreprocessed tokens, and propagates sensitivity backward through it. */
#include "driver/diff/name_flow.h"

#include "driver/frontend/source/syntax.h"
#include "passes/support/text.h"

#include <stdlib.h>

/* The passes find the first kind without help. */
enum flow_sensitivity { SENSITIVE_IN_THIS_BUILD, SENSITIVE_IN_OTHER_BUILD, SENSITIVITY_COUNT };

/* Bits 0 to 3 are the components of a vector, and the others are struct members, by the hash of their names.
 * In a function's `parameters` node, each bit is one parameter. */
typedef uint64_t part_mask;
static const part_mask ALL_PARTS = UINT64_MAX;

/* A variable, or the result of a function or macro. */
struct flow_node {
    const struct token *name;
    part_mask sensitive_parts[SENSITIVITY_COUNT];
    ARRAY(struct flow_edge *) inputs;
    struct flow_node *parameters; /* of a function or a macro */
    part_mask output_parameters;
    size_t use_count;
    bool is_local, is_function, is_in_macro;
};

/* The names in [first, end), or else `source`, flow into the node that has this edge in `inputs`. */
struct flow_edge {
    const struct token *first, *end;
    struct flow_node *source;
    part_mask target_parts, source_parts; /* 0 means all */
    const struct flow_node *function;     /* the one that contains the tokens, or null */
    bool is_other_build, skips_locals;
};

struct flow_graph {
    struct arena *arena;
    const struct token *tokens;            /* with the directives moved to the end */
    const size_t *original_index;          /* by token */
    const enum token_activity *activities; /* by original index, like `is_exact` */
    bool *is_exact;
    const char *entry_point;
    bool has_exact_outputs;
    struct map nodes;
    struct flow_node **node_by_token;
    ARRAY(struct flow_node *) locals, pending;
    struct flow_node consumer;
};

/* The state of the scan. All branches of a conditional start from the same state. */
struct flow_scope {
    struct flow_node *function;
    const struct token *function_start;
    int depth, loop_depth; /* brace depths: the current one, and that of the outermost loop body or 0 */
    bool is_macro, has_changeable_trip_count;
};

static struct flow_node *get_node(struct flow_graph *graph, const struct flow_node *function,
                                  const struct token *name, bool creates)
{
    const char *key =
        arena_printf(graph->arena, "%p %.*s", (const void *)function, (int)name->length, name->text);
    struct flow_node *node = map_get(&graph->nodes, key, strlen(key));
    if (node || !creates)
        return node;
    node = *map_get_slot(&graph->nodes, key, strlen(key)) = arena_new(graph->arena, struct flow_node, 1);
    *node = (struct flow_node){name, .parameters = arena_new(graph->arena, struct flow_node, 1),
                               .is_local = function != nullptr};
    if (function)
        array_push(graph->arena, &graph->locals, node);
    return node;
}

static void add_edge(struct flow_graph *graph, struct flow_node *target, struct flow_edge edge)
{
    if (target)
        array_push(graph->arena, &target->inputs, arena_copy(graph->arena, &edge, sizeof edge));
}

static struct flow_node *get_token_node(const struct flow_graph *graph, const struct token *token)
{
    return graph->node_by_token[token - graph->tokens];
}

static part_mask get_parameter_bit(size_t index)
{
    return (part_mask)1 << MIN(index, 63);
}

/* Returns the parts of the variable that `name.member` or `name[index].member` selects. */
static part_mask get_selected_parts(const struct token *name)
{
    const struct token *dot = token_is(name + 1, "[") ? token_find_closing(name + 1) : name;
    dot += dot->kind != TOKEN_END;
    if (!token_is(dot, ".") || dot[1].kind != TOKEN_NAME)
        return ALL_PARTS;
    uint8_t components[4];
    part_mask parts = 0;
    for (unsigned count = parse_swizzle_token(dot + 1, components); count--;)
        parts |= (part_mask)1 << components[count];
    return parts ? parts : (part_mask)1 << (4 + hash_bytes(dot[1].text, dot[1].length) % 60);
}

static enum token_activity get_activity(const struct flow_graph *graph, const struct token *first,
                                        const struct token *end)
{
    enum token_activity activity = ACTIVITY_FIXED;
    for (; first < end; first++)
        activity = MAX(activity, graph->activities[graph->original_index[first - graph->tokens]]);
    return activity;
}

/* Like token_find_closing, but stops at `end`, since brackets may be unbalanced before preprocessing. */
static const struct token *find_bracket_end(const struct token *open, const struct token *end)
{
    int depth = token_get_nesting(open);
    while (depth > 0 && ++open < end)
        depth += token_get_nesting(open);
    return open;
}

static bool is_sensitive_function(const struct token *name)
{
    static const char *const prefixes[] = {"int", "uint", "ivec", "uvec", "min16int", "min16uint"};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (token_starts_with(name, prefixes[i]) && is_numeric_type(name))
            return true;
    return token_starts_with(name, "floatBitsTo") || token_starts_with(name, "pack") ||
           token_is_in(
               name,
               "fract frac floor ceil trunc round roundEven mod fmod modf frexp equal notEqual isnan isinf "
               "asint asuint f32tof16");
}

/* Returns whether `token` is an operator, qualifier, cast or large factor that makes a statement sensitive.
 */
static bool is_sensitive_token(const struct token *token)
{
    enum { LARGE_FACTOR = 1000 };
    return token_is_in(token, "== != % precise invariant gl_Position gl_FragDepth gl_FragDepthEXT") ||
           (token->kind == TOKEN_NUMBER && strtod(token->text, nullptr) >= LARGE_FACTOR) ||
           (is_sensitive_function(token) && token_is(token + 1, ")"));
}

static void resolve_names(struct flow_graph *graph, const struct flow_scope *scope, const struct token *first,
                          const struct token *end)
{
    for (const struct token *token = first; token < end; token++) {
        bool follows_name =
            token > first && token[-1].kind == TOKEN_NAME && !token_is_in(token - 1, "return else do");
        if (token->kind != TOKEN_NAME || (token > first && token_is(token - 1, ".")) ||
            get_token_node(graph, token))
            continue;
        bool declares = follows_name && !scope->is_macro && token_is_in(token + 1, "= ; , [");
        struct flow_node *node =
            scope->function ? get_node(graph, scope->function, token, declares) : nullptr;
        node = node ? node : get_node(graph, nullptr, token, true);
        node->use_count++;
        node->is_in_macro |= scope->is_macro && !node->is_local;
        graph->node_by_token[token - graph->tokens] = node;
    }
}

/* Returns `name` in the `name.member[index]` that precedes `sign`, or null. */
static const struct token *find_target(const struct flow_graph *graph, const struct token *first,
                                       const struct token *sign)
{
    for (int depth = 0; sign-- > first; depth -= token_get_nesting(sign))
        if (depth <= 0 && get_token_node(graph, sign))
            return sign;
    return nullptr;
}

static void add_assignment(struct flow_graph *graph, const struct token *target, struct flow_edge statement)
{
    statement.target_parts = get_selected_parts(target);
    add_edge(graph, get_token_node(graph, target), statement);
}

static void read_call(struct flow_graph *graph, const struct token *name, struct flow_edge statement)
{
    struct flow_edge arguments = statement;
    arguments.first = name + 2;
    arguments.end = find_bracket_end(name + 1, statement.end);
    struct flow_node *callee = get_token_node(graph, name);
    /* Another build may scale the angle as a hash does. */
    if (is_sensitive_function(name) ||
        (token_is_in(name, "sin cos tan sincos") &&
         get_activity(graph, arguments.first, arguments.end) != ACTIVITY_FIXED))
        add_edge(graph, &graph->consumer, arguments);
    struct flow_edge argument = arguments;
    for (size_t index = 0; argument.first < arguments.end; index++, argument.first = argument.end + 1) {
        for (argument.end = argument.first; argument.end < arguments.end && !token_is(argument.end, ",");)
            argument.end = MIN(find_bracket_end(argument.end, arguments.end) + 1, arguments.end);
        argument.target_parts = get_parameter_bit(index);
        add_edge(graph, callee->parameters, argument);
        if (callee->output_parameters & argument.target_parts)
            add_assignment(graph, argument.first, statement);
    }
}

/* Returns whether an assignment in a loop may square or invert its own `target`, as in a fractal. */
static bool may_amplify(const struct flow_graph *graph, const struct flow_node *target,
                        const struct token *sign, const struct token *end)
{
    size_t use_count = token_is_in(sign, "*= /=");
    bool is_nonlinear = false;
    for (const struct token *token = sign + 1; token < end; token++) {
        const struct flow_node *node = get_token_node(graph, token);
        use_count += node && node == target;
        is_nonlinear |= token_is(token, "/") || token_is(token, "pow") || (node && node->is_function);
    }
    return use_count > 1 || (use_count && is_nonlinear && token_is(sign, "="));
}

static void read_statement(struct flow_graph *graph, const struct flow_scope *scope,
                           const struct token *first, const struct token *end)
{
    resolve_names(graph, scope, first, end);
    enum token_activity activity = get_activity(graph, first, end);
    struct flow_edge statement = {first, end, .function = scope->function,
                                  .is_other_build =
                                      activity != ACTIVITY_FIXED || scope->has_changeable_trip_count};
    bool is_sensitive = activity == ACTIVITY_SKIPPED && scope->function && graph->has_exact_outputs;
    for (const struct token *token = first, *exempt_end = first; token < end; token++) {
        /* The arguments of a sensitive call do not make the surrounding terms sensitive. */
        if (token >= exempt_end && is_sensitive_function(token) && token_is(token + 1, "("))
            exempt_end = find_bracket_end(token + 1, end);
        is_sensitive |= token >= exempt_end && is_sensitive_token(token);
        if (get_token_node(graph, token) && token + 1 < end && token_is(token + 1, "("))
            read_call(graph, token, statement);
        if (get_operator_precedence(token) != PRECEDENCE_ASSIGN)
            continue;
        const struct token *target = find_target(graph, first, token);
        if (!target)
            continue;
        add_assignment(graph, target, statement);
        is_sensitive |= scope->loop_depth && statement.is_other_build && !token_is(first, "for") &&
                        may_amplify(graph, get_token_node(graph, target), token, end);
        if (scope->is_macro)
            scope->function->output_parameters = ALL_PARTS;
    }
    if (is_sensitive)
        add_edge(graph, &graph->consumer, statement);
}

static void declare_parameters(struct flow_graph *graph, struct flow_node *function, const struct token *open,
                               const struct token *close)
{
    function->is_function = true;
    size_t index = 0;
    for (const struct token *token = open + 1; token < close; token = find_bracket_end(token, close) + 1) {
        index += token_is(token, ",");
        function->output_parameters |= token_is_in(token, "out inout") ? get_parameter_bit(index) : 0;
        if (token->kind == TOKEN_NAME && token_is_in(token + 1, ", ) [ : ="))
            add_edge(
                graph, get_node(graph, function, token, true),
                (struct flow_edge){.source = function->parameters, .source_parts = get_parameter_bit(index)});
    }
}

/* Everything that a function or macro reads may reach its result. The caller's statement covers the
 * arguments. */
static void finish_function(struct flow_graph *graph, struct flow_scope *scope, const struct token *end)
{
    add_edge(graph, scope->function, (struct flow_edge){scope->function_start, end, .skips_locals = true});
    *scope = (struct flow_scope){};
}

/* `name` follows #define. */
static void read_macro(struct flow_graph *graph, const struct token *name, const struct token *end)
{
    const struct token *body = name + 1;
    struct flow_scope scope = {get_node(graph, nullptr, name, true), .is_macro = true};
    if (body < end && token_is(body, "(") && !body->follows_space) {
        body = MIN(find_bracket_end(body, end) + 1, end);
        declare_parameters(graph, scope.function, name + 1, body - 1);
    } else if (body + 1 == end && body->kind == TOKEN_NAME) {
        /* An alias of a function. */
        add_edge(graph,
                 is_sensitive_function(body) ? &graph->consumer
                                             : get_node(graph, nullptr, body, true)->parameters,
                 (struct flow_edge){.source = scope.function->parameters,
                                    .is_other_build = get_activity(graph, body, end) != ACTIVITY_FIXED});
    }
    scope.function_start = body;
    read_statement(graph, &scope, body, end);
    finish_function(graph, &scope, end);
}

/* Returns the function that these tokens declare, or null. */
static struct flow_node *read_signature(struct flow_graph *graph, const struct token *first,
                                        const struct token *end)
{
    struct flow_node *function = nullptr;
    for (const struct token *token = first + 1; token + 1 < end && !token_is(token, "="); token++) {
        if (token->kind != TOKEN_NAME || !token_is(token + 1, "(") ||
            token_is_in(token, "layout register packoffset") || token_is(token - 1, "["))
            continue;
        function = get_node(graph, nullptr, token, true);
        const struct token *close = find_bracket_end(token + 1, end);
        declare_parameters(graph, function, token + 1, close);
        token = close;
    }
    return function;
}

/* `end` is the `;`, `{` or `}` after the tokens. */
static void read_clause(struct flow_graph *graph, struct flow_scope *scope, const struct token *first,
                        const struct token *end)
{
    struct flow_node *function = scope->function ? nullptr : read_signature(graph, first, end);
    if (function) {
        if (token_is(end, "{"))
            *scope = (struct flow_scope){function, end, .depth = 1};
        return;
    }
    for (const struct token *token = first; scope->function && !scope->loop_depth && token < end; token++)
        if (token_is_in(token, "for while do"))
            scope->loop_depth = scope->depth + 1;
    /* The header of a branch or loop is a separate statement. */
    for (first += token_is(first, "else");
         token_is_in(first, "if for while switch") && token_is(first + 1, "(");) {
        const struct token *body = MIN(find_bracket_end(first + 1, end) + 1, end);
        /* The trip count may be larger in another build, or nonzero only there. */
        if (token_is_in(first, "for while") && get_activity(graph, first, body) != ACTIVITY_FIXED)
            scope->has_changeable_trip_count = true;
        read_statement(graph, scope, first, body);
        first = body;
    }
    read_statement(graph, scope, first, end);
    if (!scope->function)
        return;
    scope->depth += token_get_nesting(end);
    scope->loop_depth = scope->depth < scope->loop_depth ? 0 : scope->loop_depth;
    scope->has_changeable_trip_count &= scope->loop_depth > 0;
    if (scope->depth <= 0)
        finish_function(graph, scope, end);
}

/* Returns the indices of `tokens` with all directives after the code, so that a statement is contiguous even
 * if a conditional splits it. Sets `code_count` to the number of other tokens. */
static size_t *separate_directives(struct arena *arena, token_array tokens, size_t *code_count)
{
    size_t *order = arena_new(arena, size_t, tokens.count + 1), count = 0;
    for (int pass = 0; pass < 2; pass++) {
        *code_count = count;
        bool is_directive = false;
        for (size_t i = 0; i < tokens.count; i++) {
            is_directive = tokens.items[i].starts_line ? token_is(&tokens.items[i], "#") : is_directive;
            if (is_directive == pass)
                order[count++] = i;
        }
    }
    order[count] = tokens.count;
    return order;
}

static void read_text(struct flow_graph *graph, size_t code_count)
{
    const struct token *code_end = graph->tokens + code_count, *directive = code_end, *first = graph->tokens;
    struct flow_scope scope = {};
    ARRAY(struct flow_scope) conditionals = {};
    for (const struct token *token = first; token < code_end; token++) {
        while (directive->kind != TOKEN_END && directive->start < token->start) {
            const struct token *name = directive + 1;
            for (directive++; directive->kind != TOKEN_END && !directive->starts_line;)
                directive++;
            if (token_is(name, "define") && name + 1 < directive)
                read_macro(graph, name + 1, directive);
            else if (token_is_in(name, "if ifdef ifndef"))
                array_push(graph->arena, &conditionals, scope);
            else if (token_is_in(name, "elif else") && conditionals.count)
                scope = conditionals.items[conditionals.count - 1];
            else if (token_is(name, "endif") && conditionals.count)
                conditionals.count--;
        }
        const struct token *header_end =
            token_is(token, "for") ? find_bracket_end(token + 1, code_end) : token;
        token = header_end < code_end ? header_end : token;
        if (token_is_in(token, "; { }")) {
            read_clause(graph, &scope, first, token);
            first = token + 1;
        }
    }
    /* A name in a macro body may refer to any variable with that name. */
    array_each (local, &graph->locals) {
        struct flow_node *global = get_node(graph, nullptr, (*local)->name, false);
        if (global && global->is_in_macro) {
            add_edge(graph, global, (struct flow_edge){.source = *local});
            add_edge(graph, *local, (struct flow_edge){.source = global});
        }
    }
}

static void raise_sensitivity(struct flow_graph *graph, struct flow_node *node, part_mask parts,
                              enum flow_sensitivity sensitivity)
{
    if (!(parts & ~node->sensitive_parts[sensitivity]))
        return;
    node->sensitive_parts[sensitivity] |= parts;
    array_push(graph->arena, &graph->pending, node);
}

static void follow_edge(struct flow_graph *graph, const struct flow_edge *edge,
                        enum flow_sensitivity sensitivity)
{
    if (edge->source)
        raise_sensitivity(graph, edge->source, edge->source_parts ? edge->source_parts : ALL_PARTS,
                          sensitivity);
    for (const struct token *token = edge->first; token && token < edge->end; token++) {
        struct flow_node *source = get_token_node(graph, token);
        graph->is_exact[graph->original_index[token - graph->tokens]] |=
            sensitivity == SENSITIVE_IN_OTHER_BUILD;
        bool is_written = token_is(token + 1, "=");
        if (source && !is_written && !(edge->skips_locals && source->is_local))
            raise_sensitivity(graph, source, get_selected_parts(token), sensitivity);
    }
}

static void propagate_sensitivity(struct flow_graph *graph)
{
    raise_sensitivity(graph, &graph->consumer, ALL_PARTS, SENSITIVE_IN_THIS_BUILD);
    while (graph->pending.count) {
        const struct flow_node *target = graph->pending.items[--graph->pending.count];
        array_each (input, &target->inputs) {
            const struct flow_edge *edge = *input;
            const struct flow_node *function = edge->function;
            if (function && !function->use_count && !token_is(function->name, graph->entry_point))
                continue;
            part_mask parts = edge->target_parts ? edge->target_parts : ALL_PARTS;
            if (parts & target->sensitive_parts[SENSITIVE_IN_OTHER_BUILD])
                follow_edge(graph, edge, SENSITIVE_IN_OTHER_BUILD);
            else if (parts & target->sensitive_parts[SENSITIVE_IN_THIS_BUILD])
                follow_edge(graph, edge,
                            edge->is_other_build ? SENSITIVE_IN_OTHER_BUILD : SENSITIVE_IN_THIS_BUILD);
        }
    }
}

bool *name_flow_find_exact(struct arena *arena, token_array tokens, const enum token_activity *activities,
                           const char *entry_point, bool has_exact_outputs)
{
    size_t code_count, count = tokens.count + 1;
    const size_t *order = separate_directives(arena, tokens, &code_count);
    struct token *ordered = arena_new(arena, struct token, count);
    for (size_t i = 0; i < count; i++)
        ordered[i] = tokens.items[order[i]];
    struct flow_graph graph = {arena,
                               ordered,
                               order,
                               activities,
                               arena_new(arena, bool, count),
                               entry_point,
                               has_exact_outputs,
                               .nodes.arena = arena};
    graph.node_by_token = arena_new(arena, struct flow_node *, count);
    read_text(&graph, code_count);
    propagate_sensitivity(&graph);
    return graph.is_exact;
}
