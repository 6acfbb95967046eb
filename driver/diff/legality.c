/* Checks that an edit is legal in every build, although the passes saw only one. The check walks the
 * definitions from the old expression down to the operands of the new one. None of them may depend on a macro
 * or conditional that another build can change. The edit also must not fold a named constant, an argument or
 * a call, since those may be modified later. Only a formula for the host may follow arguments and calls. */
#include "driver/diff/legality.h"

enum { MAX_STEPS = 3000, MAX_USES = 300 };

/* Returns whether the uses `a` and `b` select different members of a struct. */
static bool are_disjoint(const struct ast_node *a, const struct ast_node *b)
{
    uint8_t components[4];
    return a->parent->kind == NODE_MEMBER && b->parent && b->parent->kind == NODE_MEMBER &&
           !token_equals(a->parent->token, b->parent->token) &&
           !(parse_swizzle_token(a->parent->token, components) &&
             parse_swizzle_token(b->parent->token, components));
}

static bool covers_read(const struct ast_node *writer, const struct ast_node *read)
{
    const struct ast_node *target = node_get_child(writer, 0);
    if (writer->kind != NODE_ASSIGN)
        return false;
    for (const struct token *token = target->first, *other = read->first; token < target->end;
         token++, other++)
        if (!token_equals(token, other) || token_is(token, "["))
            return false;
    return true;
}

static bool check_node(struct legality_check *check, const struct call_instance *instance,
                       struct ast_node *node);

static bool is_kept_whole(struct legality_check *check, const struct call_instance *instance,
                          const struct ast_node *use)
{
    struct ast_node whole = *use;
    whole.parent = node_get_root((struct ast_node *)use)->parent;
    return whole.parent->kind == NODE_STATEMENT && is_read_kept(check, instance, &whole);
}

static bool may_cross_functions(const struct legality_check *check)
{
    return check->site->uses_host || check->depth != DEPTH_OLD_TEXT;
}

static bool check_argument(struct legality_check *check, const struct call_instance *instance,
                           const struct ast_node *parameter)
{
    const struct ast_function *function = parameter->function;
    size_t index = 0;
    while (index < function->parameters.count && function->parameters.items[index] != parameter)
        index++;
    if (index == function->parameters.count)
        return true;
    /* Code from another function is never printed, so only constant or equal components can matter. */
    ir_value *argument = index < instance->arguments.count ? instance->arguments.items[index] : nullptr;
    if (check->depth == DEPTH_RELATED && instance == check->site->instance && argument &&
        !has_constant_or_equal_components(argument))
        return true;
    /* The parameters of an HLSL entry point are the shader's inputs. */
    if (!instance->call)
        return check->proposer->trace->hlsl;
    /* A callee that is not edited stays valid for all its callers. */
    bool is_edited = false;
    for (const struct call_instance *outer = check->site->instance; outer; outer = outer->caller)
        is_edited |= outer == instance;
    return may_cross_functions(check) && index < instance->call->children.count &&
           !(is_edited && other_builds_call(check->proposer, function)) &&
           check_node(check, instance->caller, node_get_child(instance->call, index));
}

/* Returns whether `node` is outside the old text, and the ranges of its operands cannot affect the edit. */
static bool is_range_barrier(const struct legality_check *check, const struct ast_node *node, ir_value *value)
{
    if (!value || node_contains(check->site->node, node->token))
        return false;
    const struct proposer *proposer = check->proposer;
    enum range_kind kind =
        value->id < proposer->trace->value_count ? proposer->range_kinds[value->id] : RANGE_KIND_BOUNDED;
    if (kind == RANGE_KIND_INTRINSIC)
        return node->kind == NODE_CALL &&
               (token_starts_with(node->token, "tex") ||
                token_is_in(node->token, "normalize sin cos fract frac step smoothstep saturate"));
    const ir_value *source = resolve_component(value, 0).value;
    return kind == RANGE_KIND_UNBOUNDED && !map_get(&check->old_values, &source->id, sizeof source->id);
}

/* Returns whether another build's macro may change the meaning of `node` relative to the edit. */
static bool is_changeable(const struct legality_check *check, const struct ast_node *node)
{
    const struct ast_node *edited = check->site->node;
    return node->kind != NODE_VARIABLE &&
           (node->token->configurable ||
            (node->token->in_configurable_call &&
             !(edited->token->in_configurable_call && node_contains(edited, node->token))));
}

static bool has_tunable_bounds(const struct legality_check *check, const struct ast_node *loop,
                               const struct ast_node *body)
{
    const struct syntax *syntax = check->proposer->syntax;
    for (const struct token *token = loop->first; token < loop->end;
         token = token == body->first ? body->end : token + 1) {
        const struct ast_node *node = syntax->innermost[token - syntax->tokens];
        if (token->configurable || is_named_constant(syntax, node))
            return true;
    }
    return false;
}

/* Checks the conditions under which `writer` runs before `read`. Each is constant, or became a select. */
static bool check_conditions(struct legality_check *check, const struct call_instance *instance,
                             const struct ast_node *writer, const struct ast_node *read)
{
    for (const struct ast_node *node = writer; node->parent && !node_contains(node, read->first);
         node = node->parent) {
        struct ast_node *outer = node->parent;
        if (node_contains(outer, read->first) || !node_runs_conditionally(node))
            continue;
        if (outer->kind == NODE_LOOP ? has_tunable_bounds(check, outer, node)
                                     : !check_node(check, instance, node_get_child(outer, 0)))
            return false;
    }
    return true;
}

static bool check_local(struct legality_check *check, const struct call_instance *instance,
                        struct ast_node *read)
{
    struct ast_node *variable = read->variable;
    const char *name = get_node_name(variable);
    /* The passes treat an uninitialized variable as zero, but a driver may not. */
    bool is_set = variable->children.count || !variable->parent;
    bool is_loop_carried = false;
    const struct ast_node *loop = find_outermost_loop(read, variable->token);
    for (size_t i = count_uses_before(variable, loop ? loop->end : read->end); i--;) {
        struct ast_node *use = variable->uses.items[i],
                        *writer = node_find_write(check->proposer->syntax, use);
        if (!check->steps_left--)
            return false;
        if (!writer || are_disjoint(use, read))
            continue;
        if (use->first >= read->first || node_contains(writer, read->first)) {
            const struct ast_node *writer_loop = find_outermost_loop(writer, variable->token);
            is_loop_carried |= writer_loop && node_contains(writer_loop, read->first);
            continue;
        }
        if (!check_node(check, instance, writer) || !check_conditions(check, instance, writer, read))
            return false;
        is_set = true;
        /* Earlier writers do not matter if the new text reads their result, or this one overwrites it. */
        if (is_kept_whole(check, instance, use) ||
            (covers_read(writer, read) && node_dominates(writer, read->first)))
            return builds_assign_alike(check->site, name, writer->first, read) &&
                   !(is_loop_carried && find_outermost_loop(read, writer->first));
    }
    return is_set && !is_loop_carried && builds_assign_alike(check->site, name, variable->token, read) &&
           check_node(check, instance, variable) && check_argument(check, instance, variable);
}

static bool check_name(struct legality_check *check, const struct call_instance *instance,
                       struct ast_node *read)
{
    struct ast_node *variable = read->variable;
    if (instance && read->function && is_read_kept(check, instance, read))
        return true;
    if (variable && is_named_constant(check->proposer->syntax, read)) {
        check->constant_depth++;
        bool is_legal = builds_include(check->proposer, variable->token, check->site->node->first) &&
                        check_node(check, nullptr, variable);
        check->constant_depth--;
        return is_legal && (variable->is_constant ||
                            builds_assign_alike(check->site, get_node_name(variable), variable->token, read));
    }
    if (variable && !variable->function)
        return true;
    if (variable)
        return check_local(check, instance, read);
    /* A uniform or an input is the same in every build. Any other global is not followed. */
    return !read->token->symbol || !check->proposer->trace->is_written_global[read->token->symbol->index];
}

static bool check_returns(struct legality_check *check, const struct call_instance *callee,
                          struct ast_node *node)
{
    if (node->kind == NODE_JUMP || node->kind == NODE_IF)
        if (node->children.count && !check_node(check, callee, node_get_child(node, 0)))
            return false;
    for (size_t i = 0; node->kind > NODE_JUMP && i < node->children.count; i++)
        if (!check_returns(check, callee, node->children.items[i]))
            return false;
    return true;
}

static bool check_call(struct legality_check *check, const struct call_instance *instance,
                       const struct ast_node *call)
{
    const struct call_instance *callee =
        instance && call->function ? instance->nodes[call->index].callee : nullptr;
    const struct ast_function *function = callee ? callee->function : nullptr;
    return function && may_cross_functions(check) &&
           builds_include(check->proposer, function->name, check->site->node->first) &&
           !other_builds_differ_in(check->proposer, function) && check_returns(check, callee, function->body);
}

static bool check_node(struct legality_check *check, const struct call_instance *instance,
                       struct ast_node *node)
{
    const struct edit_site *site = check->site;
    if (check->depth != DEPTH_RANGES && instance == site->instance && is_part_reused(check, node))
        return true;
    ir_value *value = instance && node->function ? get_node_value(instance, node) : nullptr;
    if (check->depth == DEPTH_RELATED && value && !is_definition_relevant(check, value))
        return true;
    uintptr_t key[] = {(uintptr_t)instance, (uintptr_t)node, check->depth};
    void **visited = map_get_slot(&check->visited, key, sizeof key);
    if (*visited)
        return true;
    *visited = node;
    record_visit(check, node, value);
    if (!check->steps_left-- || is_changeable(check, node) || !check_constant(check, instance, node))
        return false;
    if (check->depth == DEPTH_RANGES && is_range_barrier(check, node, value))
        return true;
    if (node->kind == NODE_NAME)
        return check_name(check, instance, node);
    bool is_user_call =
        node->kind == NODE_CALL && check->proposer->syntax->functions_by_name[node->token->symbol->index];
    if (is_user_call && !check_call(check, instance, node))
        return false;
    /* The arguments of a pure function are checked only where its result depends on them. */
    bool skips_target = node->kind == NODE_ASSIGN && token_is(node->token, "=");
    for (size_t i = skips_target; i < node->children.count; i++)
        if (!(is_user_call && !node_has_effects(check->proposer->syntax, node)) &&
            !check_node(check, instance, node->children.items[i]))
            return false;
    return true;
}

/* Checks every assignment to the variable of `event`. */
static bool check_variable(struct legality_check *check, const struct trace_event *event)
{
    const struct edit_site *site = check->site;
    struct ast_node *variable = get_event_variable(check->proposer->trace, event);
    if (!variable || !builds_assign_alike(check->site, get_node_name(variable), variable->token, site->node))
        return false;
    size_t length = *event->path == '.' ? strcspn(event->path + 1, ".[") : 0;
    size_t count = count_uses_before(variable, site->node->first);
    if (count > MAX_USES)
        return false;
    for (size_t i = 0; i < count; i++) {
        struct ast_node *use = variable->uses.items[i],
                        *writer = node_find_write(check->proposer->syntax, use);
        const struct token *member =
            length && use->parent->kind == NODE_MEMBER ? use->parent->token : nullptr;
        bool is_disjoint =
            member && (member->length != length || memcmp(member->text, event->path + 1, length) != 0);
        if (writer && !is_disjoint && !node_contains(writer, site->node->first) &&
            !(check_node(check, site->instance, writer) &&
              check_conditions(check, site->instance, writer, site->node)))
            return false;
    }
    return check_node(check, site->instance, variable) && check_argument(check, site->instance, variable);
}

/* Returns whether a variable of the old text also has the value of `part`, as when a call returns its input.
 */
static bool is_in_old_variable(const struct legality_check *check, const struct edit_operand *part)
{
    const struct edit_site *site = check->site;
    const event_array *events =
        &check->proposer->value_events[resolve_component(get_operand_value(check, part), 0).value->id];
    size_t end = count_events_before(events, site->instance->nodes[site->node->index].time);
    size_t first = count_events_before(events, site->instance->origins.items[0]);
    for (size_t i = MAX(first, end - MIN(end, MAX_USES)); i < end; i++) {
        const struct trace_event *event = events->items[i];
        const char *name = event->instance == site->instance && !event->is_store
                               ? get_event_name(check->proposer->trace, event)
                               : nullptr;
        if (name && map_get(&check->old_names, name, strlen(name)))
            return true;
    }
    return false;
}

static bool check_operands(struct legality_check *check)
{
    for (size_t i = 0; i < check->count; i++) {
        struct operand_status *status = &check->statuses[i];
        check->current = &check->operands[i];
        if (!check->current->event && !check->current->part)
            continue;
        if (check->current->event &&
            !builds_assign_alike(check->site, get_event_name(check->proposer->trace, check->current->event),
                                 check->current->read_at, check->site->node))
            return false;
        if (!status->is_matched || (check->current->part && is_in_old_variable(check, check->current)))
            status->required = DEPTH_WHOLE;
        else if (!status->required && is_definition_relevant(check, get_operand_value(check, check->current)))
            status->required = DEPTH_RELATED;
    }
    /* Checking one operand may require checking others. */
    for (bool checked = true; checked;) {
        checked = false;
        for (size_t i = 0; i < check->count; i++) {
            struct operand_status *status = &check->statuses[i];
            if (status->required == status->checked)
                continue;
            checked = true;
            check->depth = status->checked = status->required;
            check->current = &check->operands[i];
            if (check->current->part ? !check_node(check, check->site->instance, check->current->part)
                                     : !check_variable(check, check->current->event))
                return false;
        }
    }
    return true;
}

bool is_legal_in_all_builds(const struct edit_site *site)
{
    struct proposer *proposer = site->proposer;
    struct legality_check check = {site, proposer, site->operands.items, .count = site->operands.count,
                                   .steps_left = MAX_STEPS};
    check.statuses = arena_new(proposer->scratch, struct operand_status, check.count);
    check.visited.arena = check.old_values.arena = check.old_names.arena = proposer->scratch;
    bool is_legal = check_node(&check, site->instance, site->node) && check_operands(&check) &&
                    preserves_named_constants(&check);
    if (is_legal && proposer->range_kinds) {
        check.depth = DEPTH_RANGES;
        check.current = nullptr;
        is_legal = check_node(&check, site->instance, site->node);
        proposer->rejected_for_ranges |= !is_legal;
    }
    arena_clear(proposer->scratch);
    return is_legal;
}
