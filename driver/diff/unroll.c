/* Proposes loop unrolling. HLSL and Vulkan GLSL have an attribute for it. GL has no portable one, so there
 * the body becomes a function that is called once for each iteration. */
#include "driver/diff/proposal.h"

#include <stdlib.h>

/* `for (TYPE counter = start; counter COMPARE limit; step) body` */
struct loop_header {
    struct ast_node *loop, *counter, *start, *limit, *body;
    const struct traced_loop *traced;
};

static bool is_plain_number(const struct ast_node *node)
{
    if (node->kind == NODE_UNARY || node->kind == NODE_PARENTHESES)
        return is_plain_number(node_get_child(node, 0));
    return node->kind == NODE_LITERAL && !node->token->from_macro;
}

/* Returns whether `node` is invariant in `loop`; with `needs_constant`, also constant in every build. */
static bool is_invariant(const struct syntax *syntax, const struct ast_node *node,
                         const struct ast_node *loop, bool needs_constant)
{
    if (needs_constant && node->token->configurable)
        return false;
    if (node->kind == NODE_NAME)
        return node->variable && !is_written_in(syntax, node->variable, loop) &&
               (!needs_constant || (node->variable->is_constant && node->variable->children.count &&
                                    is_invariant(syntax, node_get_child(node->variable, 0), loop, true)));
    bool invariant = node->kind != NODE_ASSIGN && node->kind != NODE_INCREMENT &&
                     (node->kind != NODE_CALL || is_numeric_type(node->token));
    for (size_t i = 0; invariant && i < node->children.count; i++)
        invariant = is_invariant(syntax, node->children.items[i], loop, needs_constant);
    return invariant;
}

static bool read_header(const struct syntax *syntax, struct loop_header *header)
{
    const struct ast_node *loop = header->loop;
    if (loop->children.count != 4 || loop->first != loop->token || loop->token->from_macro)
        return false;
    const struct ast_node *declaration = node_get_child(loop, 0),
                          *test = node_get_child(node_get_child(loop, 1), 0), *step = node_get_child(loop, 2);
    if (declaration->kind != NODE_DECLARATION || declaration->children.count != 1 || !test ||
        test->kind != NODE_BINARY || !token_is_in(test->token, "< > <= >= !=") || test->token->configurable)
        return false;
    header->counter = node_get_child(declaration, 0);
    header->start = node_get_child(header->counter, 0);
    header->limit = node_get_child(test, 1);
    header->body = node_get_child(loop, 3);
    bool steps = step->kind == NODE_INCREMENT ||
                 (step->kind == NODE_ASSIGN && is_plain_number(node_get_child(step, 1)));
    return header->start && node_get_child(test, 0)->variable == header->counter && steps &&
           node_get_child(step, 0)->variable == header->counter &&
           !is_written_in(syntax, header->counter, header->body);
}

static bool propose_attribute(struct proposer *proposer, const struct loop_header *header,
                              struct edit_proposal proposal)
{
    /* Direct3D's compilers reject the attribute on a loop whose trip count is unknown. */
    if (!is_invariant(proposer->syntax, header->start, header->loop, true) ||
        !is_invariant(proposer->syntax, header->limit, header->loop, true))
        return false;
    bool hlsl = proposer->trace->hlsl;
    proposal.after = hlsl ? "[unroll] for" : "[[unroll]] for";
    struct text_edit *edit = edit_replace(proposer, proposal.at, proposal.at + 1, proposal.after);
    return edit && (hlsl || require_extension(proposer, "GL_EXT_control_flow_attributes", &proposal)) &&
           submit_proposal(proposer, proposal, edit);
}

/* Returns whether a jump in `node` leaves the loop body. Inner constructs catch the jumps in `caught`. */
static bool has_escaping_jump(const struct ast_node *node, const char *caught)
{
    if (node->kind == NODE_JUMP)
        return !token_is_in(node->token, caught) && !token_is_in(node->token, "discard demote case default");
    caught = node->kind == NODE_LOOP                 ? "break continue"
             : node->kind == NODE_SWITCH && !*caught ? "break"
                                                     : caught;
    for (size_t i = 0; node->kind > NODE_JUMP && i < node->children.count; i++)
        if (has_escaping_jump(node->children.items[i], caught))
            return true;
    return false;
}

/* WebGL 1 allows only constants and loop counters, not parameters, in an index or a loop header. */
static bool must_stay_constant(const struct ast_node *use, const struct ast_node *body)
{
    for (const struct ast_node *node = use; node != body; node = node->parent) {
        const node_array *siblings = &node->parent->children;
        if ((node->parent->kind == NODE_INDEX && node != siblings->items[0]) ||
            (node->parent->kind == NODE_LOOP && node != siblings->items[siblings->count - 1]) ||
            (node->kind == NODE_VARIABLE && node->is_constant))
            return true;
    }
    return false;
}

static int compare_declarations(const void *left, const void *right)
{
    const struct ast_node *a = *(const struct ast_node *const *)left,
                          *b = *(const struct ast_node *const *)right;
    return (a->token > b->token) - (a->token < b->token);
}

/* Collects the outer locals and parameters that the body uses. Returns false if one cannot be a parameter. */
static bool find_captures(struct proposer *proposer, const struct loop_header *header, node_array *captured)
{
    const struct syntax *syntax = proposer->syntax;
    const struct dialect *dialect = &proposer->lowered->dialect;
    const struct ast_node *body = header->body;
    for (const struct token *token = body->first; token < body->end; token++) {
        const struct ast_node *node = syntax->innermost[token - syntax->tokens];
        struct ast_node *variable = node->variable;
        bool is_local = variable && variable->function;
        if (node->kind != NODE_NAME || (is_local && node_contains(body, variable->token)))
            continue;
        if (!is_local) {
            /* Another build may have a local of this name. */
            if (get_inactive_use(proposer, body->function, token->symbol->name) == NAME_ASSIGNED)
                return false;
            continue;
        }
        bool was_constant = variable == header->counter || (variable->is_constant && variable->parent);
        if (token->configurable || !builds_include(proposer, variable->token, body->first) ||
            (was_constant && dialect->version == 100 && must_stay_constant(node, body)))
            return false;
        if (variable != header->counter)
            array_push_unique(proposer->arena, captured, variable);
    }
    if (captured->count)
        qsort((void *)captured->items, captured->count, sizeof *captured->items, compare_declarations);
    return true;
}

static bool is_initialized_before(const struct syntax *syntax, const struct ast_node *variable,
                                  const struct ast_node *loop)
{
    array_each (use, &variable->uses)
        if ((*use)->first < loop->first && node_find_write(syntax, *use) &&
            (*use)->parent->kind == NODE_ASSIGN && node_dominates(*use, loop->first))
            return true;
    return variable->children.count || !variable->parent;
}

/* Shaders add to uninitialized sums. Drivers zero those in a loop, but may not once it is unrolled. */
static bool add_zero_initializer(struct proposer *proposer, const struct ast_node *variable,
                                 struct edit_proposal *proposal)
{
    const struct token *type = variable->parent->token, *name = variable->token;
    if (!is_numeric_type(type) || variable->end != name + 1 || token_is(type + 1, "["))
        return true;
    const char *type_text = get_source_text(proposer, type, type + 1);
    if (!type_text || name->from_macro)
        return false;
    const char *zero = token_is(type, "float") && !type->from_macro
                           ? "0.0"
                           : arena_printf(proposer->arena, "%s(0.0)", type_text);
    struct text_edit *edit = edit_replace(proposer, name, name + 1,
                                          arena_printf(proposer->arena, "%s = %s", name->symbol->name, zero));
    array_push(proposer->arena, &proposal->edits, edit);
    return edit != nullptr;
}

static const char *print_counter(struct arena *arena, enum ir_kind kind, double number)
{
    struct text text = {.arena = arena};
    if (kind == IR_FLOAT)
        text_add_float(&text, (float)number);
    else
        text_printf(&text, "%.0f%s", number, kind == IR_UINT ? "u" : "");
    return text_get_string(&text);
}

/* Returns the condition under which the traced trip count holds: "" for always, or null if there is none. */
static const char *print_bounds_condition(struct proposer *proposer, const struct loop_header *header)
{
    const struct ast_node *start = header->start, *limit = header->limit, *bounds[] = {start, limit};
    const double numbers[] = {header->traced->start, header->traced->limit};
    bool is_mirrored = start->kind == NODE_UNARY && token_is(start->token, "-") &&
                       nodes_are_equivalent(node_get_child(start, 0), limit);
    struct text condition = {.arena = proposer->arena};
    for (size_t i = is_mirrored; i < COUNT_OF(bounds); i++) {
        if (is_plain_number(bounds[i]))
            continue;
        printed_expr bound = {get_node_text(proposer, bounds[i]), node_get_precedence(bounds[i])};
        if (!bound.text || !is_invariant(proposer->syntax, bounds[i], header->loop, false))
            return nullptr;
        text_printf(&condition, "%s%s == %s", condition.size ? " && " : "",
                    add_parentheses(proposer->arena, bound, PRECEDENCE_RELATIONAL),
                    print_counter(proposer->arena, header->traced->kind, numbers[i]));
    }
    return text_get_string(&condition);
}

/* Prints the calls. If a bound is not a literal, the loop remains as a fallback for its other values. */
static const char *print_calls(struct proposer *proposer, const struct loop_header *header, const char *name,
                               const char *arguments)
{
    struct arena *arena = proposer->arena;
    const struct ast_node *loop = header->loop;
    const char *condition = print_bounds_condition(proposer, header),
               *step = get_indent_unit(proposer, loop->first),
               *head = get_source_text(proposer, loop->first, header->body->first);
    if (!condition || !head || strpbrk(head, "#\r\n"))
        return nullptr;
    struct text calls = {.arena = arena};
    double counter = header->traced->start;
    for (int64_t iteration = 0; iteration < header->traced->trip_count; iteration++) {
        text_printf(&calls, "%s%s(%s%s);\n", *condition ? step : "", name,
                    print_counter(arena, header->traced->kind, counter), arguments);
        counter += header->traced->step;
        counter = header->traced->kind == IR_FLOAT ? (float)counter : counter;
    }
    if (!*condition)
        return strstr(head, "/*") ? nullptr : text_get_string(&calls);
    return arena_printf(arena, "if (%s) {\n%s} else {\n%s%s\n%s%s%s(%s%s);\n}\n", condition,
                        text_get_string(&calls), step, head, step, step, name, get_node_name(header->counter),
                        arguments);
}

static bool propose_body_function(struct proposer *proposer, const struct loop_header *header,
                                  struct edit_proposal proposal)
{
    enum { MAX_LINE_LENGTH = 100 };
    struct arena *arena = proposer->arena;
    const struct syntax *syntax = proposer->syntax;
    const struct ast_node *loop = header->loop, *body = header->body;
    const struct ast_function *function = loop->function;
    node_array captured = {};
    struct text_edit *lines = edit_whole_lines(proposer, loop->first, loop->end);
    const char *counter = print_declarator(proposer, header->counter);
    if (!lines || !counter || loop->parent->kind != NODE_BLOCK || has_escaping_jump(body, "") ||
        node_contains_name(function->body, "precision") || !find_captures(proposer, header, &captured))
        return false;

    const char *outer = function->name->symbol->name;
    const char *name = make_unused_name(
        proposer, add_name_suffix(arena, outer, strcasestr(outer, "trip") ? "Inner" : "Trip"));
    struct text arguments = {.arena = arena}, definition = {.arena = arena};
    text_printf(&definition, "// One trip of an unrolled loop in %s.\n", outer);
    size_t line_start = definition.size;
    text_printf(&definition, "void %s(%s", name, counter);
    array_each (at, &captured) {
        const struct ast_node *variable = *at;
        const char *declarator = print_declarator(proposer, variable);
        bool is_written = is_written_in(syntax, variable, body);
        if (!declarator || (is_written && !is_initialized_before(syntax, variable, loop) &&
                            !add_zero_initializer(proposer, variable, &proposal)))
            return false;
        bool wraps = definition.size - line_start + strlen(declarator) > MAX_LINE_LENGTH;
        line_start = wraps ? definition.size : line_start;
        text_printf(&definition, ",%s%s%s%s", wraps ? "\n" : " ",
                    wraps ? get_indent_unit(proposer, loop->first) : "", is_written ? "inout " : "",
                    declarator);
        text_printf(&arguments, ", %s", get_node_name(variable));
    }
    /* Copy from the header's closing parenthesis on, to preserve the brace style and the comments. */
    const char *rest = unindent_lines_after(proposer, lines, body->first - 1);
    text_printf(&definition, body->kind == NODE_BLOCK ? ")%s\n" : ") {%s\n}\n", rest);

    const char *calls = print_calls(proposer, header, name, text_get_string(&arguments));
    struct directive_pair pair = get_conditionals(proposer, function->first, loop->first);
    if (!calls || !pair.opening)
        return false;
    const char *guarded =
        arena_printf(arena, "%s%s%s\n", pair.opening, text_get_string(&definition), pair.closing);
    lines->text = indent_lines(proposer, loop->first, calls);
    array_push(arena, &proposal.edits, lines);
    proposal.after = arena_printf(arena, "%s(...); %lld times", name, (long long)header->traced->trip_count);
    struct text_edit *insertion = edit_insert(proposer, function->first, guarded);
    proposer->adds_functions |= insertion != nullptr;
    return submit_proposal(proposer, proposal, insertion);
}

static const struct finding *find_unrolling(const struct proposer *proposer, const struct traced_loop *traced)
{
    array_each (finding, &proposer->program->findings)
        if (is_rewrite_with(finding, RULE_UNROLLS) &&
            finding->source_location.line == traced->source_location.line &&
            finding->source_location.call == traced->source_location.call)
            return finding;
    return nullptr;
}

/* Returns whether the passes unrolled the loop in every instance of its function. */
static bool is_unrolled_everywhere(const struct proposer *proposer, const struct traced_loop *traced)
{
    array_each (other, &proposer->trace->loops)
        if (other->source_location.line == traced->source_location.line && !find_unrolling(proposer, other))
            return false;
    return true;
}

void propose_unrolling(struct proposer *proposer)
{
    const struct source_trace *trace = proposer->trace;
    bool has_attribute = trace->hlsl || trace->lowered->dialect.api == API_VULKAN;
    array_each (traced, &trace->loops) {
        struct ast_node *loop = trace_find_node(trace, traced->source_location.line);
        while (loop && loop->kind != NODE_LOOP)
            loop = loop->parent;
        struct loop_header header = {loop, .traced = traced};
        if (!loop || traced->trip_count < 0 || is_node_reserved(proposer, loop) ||
            !is_unrolled_everywhere(proposer, traced) || !read_header(&trace->syntax, &header))
            continue;
        struct edit_proposal proposal = {find_unrolling(proposer, traced), loop->token,
                                         .before =
                                             get_source_text(proposer, loop->first, header.body->first)};
        if ((has_attribute ? propose_attribute : propose_body_function)(proposer, &header, proposal))
            reserve_tokens(proposer, loop->first, loop->end);
    }
}
