/* Proposes edits for the expressions whose values a pass replaced. */
#include "driver/diff/proposal.h"

struct rewrite_walker {
    struct proposer *proposer;
    const struct finding **cause; /* by value id: the finding that replaced or created it */
    bool is_dry_run;
};

const struct finding *find_rewrite(const struct proposer *proposer, enum rule_flag flag)
{
    array_each (finding, &proposer->program->findings)
        if (is_rewrite_with(finding, flag))
            return finding;
    return nullptr;
}

static void index_findings(struct rewrite_walker *walker)
{
    struct proposer *proposer = walker->proposer;
    walker->cause = arena_new(proposer->arena, const struct finding *, proposer->module->value_count);
    proposer->hoisted = arena_new(proposer->arena, struct ir_component, proposer->module->component_count);
    uint32_t next_new = proposer->trace->value_count;
    array_each (finding, &proposer->program->findings) {
        if (finding->kind != FINDING_REWRITE || !finding->before)
            continue;
        /* Ids are assigned in order of creation, and a rewrite creates its `after` value last. */
        for (; finding->after && next_new <= finding->after->id; next_new++)
            walker->cause[next_new] = walker->cause[next_new] ? walker->cause[next_new] : finding;
        walker->cause[finding->before->id] = finding;
        for (unsigned component = 0; finding->after && component < finding->before->type->components;
             component++) {
            struct ir_component source = resolve_component(finding->after, component);
            const ir_variable *variable =
                source.value->op == IR_READ ? ir_get_variable(source.value) : nullptr;
            struct ir_component *hoisted =
                &proposer->hoisted[source.value->first_component + source.component];
            if (variable && variable->added && variable->storage != SpvStorageClassInput && !hoisted->value)
                *hoisted = (struct ir_component){finding->before, component};
        }
    }
}

bool is_value_needed(const ir_module *module, ir_value *value)
{
    bool needed = ir_is_listed(module, ir_resolve(value));
    for (unsigned component = 0; component < value->type->components; component++) {
        const ir_value *source = resolve_component(value, component).value;
        needed |= source->op != IR_CONSTANT && ir_is_listed(module, source);
    }
    return needed;
}

static const struct finding *find_cause(const struct rewrite_walker *walker, ir_value *value)
{
    if (!value->replacement)
        return nullptr;
    for (const ir_value *step = value; step; step = step->replacement)
        if (walker->cause[step->id])
            return walker->cause[step->id];
    for (unsigned component = 0; component < value->type->components; component++) {
        const ir_value *source = resolve_component(value, component).value;
        if (source->op == IR_TEXTURE && source->id >= walker->proposer->trace->value_count)
            return walker->cause[source->id];
    }
    return nullptr;
}

/* Returns false if the value only passes through `node`, as in `x * 1.0`, or is a read or a constant. */
static bool computes_value(const struct call_instance *instance, const struct ast_node *node)
{
    const ir_value *value = get_node_value(instance, node);
    array_each (child, &node->children)
        if (get_node_value(instance, *child) == value)
            return false;
    return value->op != IR_READ && value->op != IR_CONSTANT;
}

static bool has_jump(const struct ast_node *node)
{
    for (size_t i = 0; node->kind > NODE_JUMP && i < node->children.count; i++)
        if (has_jump(node->children.items[i]))
            return true;
    return node->kind == NODE_JUMP;
}

bool is_node_reserved(const struct proposer *proposer, const struct ast_node *node)
{
    return memchr(proposer->is_reserved + (node->first - proposer->syntax->tokens), true,
                  (size_t)(node->end - node->first));
}

/* Returns whether `statement` only assigns a value that is now dead to `target`, or to any part of `target`
 * if that is a declaration. */
static bool can_absorb(struct edit_site *site, struct ast_node *statement, const struct ast_node *target)
{
    struct proposer *proposer = site->proposer;
    struct ast_node *assignment = statement->kind == NODE_STATEMENT ? node_get_child(statement, 0) : nullptr;
    if (!assignment || assignment->kind != NODE_ASSIGN)
        return false;
    struct ast_node *left = node_get_child(assignment, 0), *base = node_get_base(left);
    if (target->kind == NODE_VARIABLE ? !base || base->variable != target
                                      : !nodes_are_equivalent(left, target))
        return false;
    struct ast_node *operand = node_get_child(assignment, 1);
    ir_value *value = get_node_value(site->instance, token_is(assignment->token, "=") ? operand : assignment);
    return value && !is_value_needed(proposer->module, value) &&
           !node_has_effects(proposer->syntax, operand) && !is_node_reserved(proposer, statement) &&
           builds_include(proposer, statement->first, site->root->first) &&
           builds_include(proposer, site->root->first, statement->first) &&
           edit_delete(proposer, statement->first, statement->end);
}

/* `c *= a; c *= b;` can become `c *= a * b;` only if the edit also deletes the first statement. */
static void absorb_earlier_assignments(struct edit_site *site)
{
    enum { MAX_STATEMENTS = 64 };
    struct ast_node *root = site->root, *statement = site->statement;
    bool is_whole =
        root->kind == NODE_ASSIGN &&
        (site->node == root || (site->node == node_get_child(root, 1) && token_is(root->token, "=")));
    const struct ast_node *target =
        is_whole && statement && root->parent == statement ? node_get_base(node_get_child(root, 0)) : nullptr;
    if (!target || get_inactive_use(site->proposer, site->instance->function, get_node_name(target)))
        return;
    const struct syntax *syntax = site->proposer->syntax;
    for (int count = 0; count < MAX_STATEMENTS && statement->first - 1 > statement->parent->first; count++) {
        struct ast_node *previous = syntax->innermost[statement->first - 1 - syntax->tokens];
        while (previous->parent != statement->parent)
            previous = previous->parent;
        statement = previous;
        if (can_absorb(site, statement, node_get_child(root, 0)))
            array_push(site->proposer->arena, &site->absorbed, statement);
        else if (node_contains_name(statement, get_node_name(target)) || has_jump(statement) ||
                 !target->variable)
            return;
    }
}

/* Likewise absorbs `v *= k;` into a later `dot(v, p)`, if that is the only use of the scaled `v`. */
static void absorb_operands(struct edit_site *site, struct ast_node *node)
{
    array_each (child, &node->children)
        absorb_operands(site, *child);
    const struct ast_node *variable = node->variable;
    if (!variable || !variable->function || !site->statement ||
        variable->uses.items[variable->uses.count - 1] != node)
        return;
    size_t index = variable->uses.count;
    while (index && node_contains(site->node, variable->uses.items[index - 1]->first))
        index--;
    struct ast_node *statement = index ? node_get_root(variable->uses.items[index - 1])->parent : nullptr;
    const struct ast_node *block = variable->parent ? variable->parent->parent : variable->function->body;
    bool is_included = statement == site->statement;
    array_each (absorbed, &site->absorbed)
        is_included |= *absorbed == statement;
    if (statement && !is_included && !variable->is_output && statement->parent == block &&
        site->statement->parent == block && !other_builds_use(site->proposer, variable) &&
        can_absorb(site, statement, variable))
        array_push(site->proposer->arena, &site->absorbed, statement);
}

/* Returns whether the full expression `root` has side effects other than its outermost assignment. */
static bool has_inner_effects(const struct syntax *syntax, const struct ast_node *root)
{
    if (root->kind != NODE_ASSIGN && root->kind != NODE_VARIABLE)
        return node_has_effects(syntax, root);
    array_each (child, &root->children)
        if (node_has_effects(syntax, *child))
            return true;
    return false;
}

static struct edit_site create_site(struct proposer *proposer, struct call_instance *instance,
                                    struct ast_node *node)
{
    struct edit_site site = {proposer,
                             instance,
                             node,
                             node_get_root(node),
                             node_get_statement(node),
                             .new_locals.arena = proposer->arena};
    if (site.root->kind == NODE_VARIABLE && site.root != node_get_child(site.root->parent, 0))
        site.statement = nullptr;
    absorb_earlier_assignments(&site);
    absorb_operands(&site, node);
    return site;
}

/* Returns the lowest precedence that an expression may have to replace `node` without parentheses. */
static enum precedence get_required_precedence(const struct ast_node *node)
{
    const struct ast_node *parent = node->parent;
    bool is_first = node == node_get_child(parent, 0);
    switch (parent->kind) {
    case NODE_MEMBER:
    case NODE_UNARY:
    case NODE_CAST: return PRECEDENCE_POSTFIX;
    case NODE_INDEX: return is_first ? PRECEDENCE_POSTFIX : PRECEDENCE_ASSIGN;
    case NODE_BINARY: return node_get_precedence(parent) + !is_first;
    case NODE_TERNARY: return PRECEDENCE_OR;
    default: return PRECEDENCE_ASSIGN;
    }
}

/* Prints the assignment of `value` to the target of `node`, as `x *= k` if `value` has the form `x * k`. */
static const char *print_assignment(struct proposer *proposer, const struct ast_node *node, const char *value)
{
    const char *name = get_node_text(proposer, node_get_child(node, 0));
    if (!name)
        return nullptr;
    size_t length = strlen(name);
    const char *rest = !strncmp(value, name, length) && strlen(value) > length + 3 ? value + length : "";
    token_array tokens = lex_text(proposer->arena, rest, false);
    const struct token *sign = tokens.items, *end = sign + tokens.count;
    bool is_compound = tokens.count > 1 && *rest == ' ' && token_is_in(sign, "+ - * /");
    if (is_compound && tokens.count > 3 && token_is(sign + 1, "(") && token_find_closing(sign + 1) == end - 1)
        return arena_printf(proposer->arena, "%s %c= %.*s", name, rest[1], (int)strlen(rest) - 5, rest + 4);
    is_compound = is_compound && token_get_nesting(sign + 1) <= 0;
    for (size_t i = 2; is_compound && i < tokens.count; i = (size_t)(token_find_closing(sign + i) + 1 - sign))
        is_compound = get_operator_precedence(sign + i) > get_operator_precedence(sign);
    return is_compound ? arena_printf(proposer->arena, "%s %c=%s", name, rest[1], rest + 2)
                       : arena_printf(proposer->arena, "%s = %s", name, value);
}

static bool have_same_edits(const struct edit_site *a, const struct edit_site *b)
{
    bool same = a->edits.count == b->edits.count && a->absorbed.count == b->absorbed.count;
    for (size_t i = 0; same && i < a->edits.count; i++)
        same = a->edits.items[i] == b->edits.items[i];
    return same;
}

void reserve_tokens(struct proposer *proposer, const struct token *first, const struct token *end)
{
    memset(proposer->is_reserved + (first - proposer->syntax->tokens), true, (size_t)(end - first));
}

bool propose_replacement(struct edit_site *site, const struct finding *finding, struct ast_node *node,
                         const char *text)
{
    struct proposer *proposer = site->proposer;
    struct edit_proposal proposal = {finding, node->token, get_node_text(proposer, node), text,
                                     .edits = site->edits};
    struct text_edit *edit = text ? edit_replace(proposer, node->first, node->end, text) : nullptr;
    if (!edit || !strcmp(proposal.before, text))
        return false;
    array_push(proposer->arena, &proposal.removed, node);
    array_each (statement, &site->absorbed) {
        array_push(proposer->arena, &proposal.edits,
                   edit_delete(proposer, (*statement)->first, (*statement)->end));
        array_push(proposer->arena, &proposal.removed, *statement);
    }
    array_each (removed, &proposal.removed)
        reserve_tokens(proposer, (*removed)->first, (*removed)->end);
    return submit_proposal(proposer, proposal, edit);
}

static bool propose_expression(struct edit_site *site, const struct finding *finding, printed_expr expr)
{
    struct proposer *proposer = site->proposer;
    struct ast_node *node = site->node;
    if (node->kind == NODE_ASSIGN)
        return propose_replacement(site, finding, node, print_assignment(proposer, node, expr.text));
    /* Replace the parentheses too, since the new expression may not need them. */
    if (node->parent->kind == NODE_PARENTHESES && get_node_text(proposer, node->parent) &&
        node->parent->parent->kind <= NODE_VARIABLE)
        node = node->parent;
    enum precedence minimum = get_required_precedence(node);
    if (node->first->in_argument && node->parent->first->from_macro &&
        node->parent->kind != NODE_PARENTHESES && node->parent->kind != NODE_CALL)
        minimum = MAX(minimum, node_get_precedence(node));
    return propose_replacement(site, finding, node, add_parentheses(proposer->arena, expr, minimum));
}

/* Returns the vector under the swizzle `node` if a pass kept only some of its components, as for a fetch that
 * became part of a gather. Otherwise returns `node`. */
static const struct ast_node *find_computing_node(const struct call_instance *instance,
                                                  const struct ast_node *node)
{
    const ir_value *whole =
        node->kind == NODE_MEMBER ? get_node_value(instance, node_get_child(node, 0)) : nullptr;
    bool is_partial = whole && whole->type->components > 1 && whole->type->columns == 1 &&
                      whole->replacement && ir_resolve(whole->replacement)->op == IR_COMPOSE;
    return is_partial ? node_get_child(node, 0) : node;
}

static ir_value *get_new_value(const struct source_trace *trace, const struct call_instance *instance,
                               const struct ast_node *node)
{
    const struct ast_node *computing = find_computing_node(instance, node);
    ir_value *value = get_node_value(instance, computing);
    if (computing == node)
        return value;
    uint8_t components[4];
    unsigned count = parse_swizzle_token(node->token, components);
    value = ir_resolve(value);
    ir_builder builder = ir_builder_at_end(trace->module, value->block ? value->block : trace->module->body);
    return ir_swizzle(&builder, value, components, count);
}

/* Returns the finding that rewrote `node` in every instance where it is live, or null. */
static const struct finding *find_common_finding(const struct rewrite_walker *walker,
                                                 const struct ast_node *node)
{
    const struct finding *finding = nullptr;
    array_each (instance, &node->function->instances) {
        const struct ast_node *computing = find_computing_node(*instance, node);
        ir_value *value = get_node_value(*instance, computing);
        if (!(*instance)->nodes[computing->index].time ||
            (value && !is_value_needed(walker->proposer->module, value)))
            continue;
        if (!value || !computes_value(*instance, computing) || !(finding = find_cause(walker, value)))
            return nullptr;
        /* A pass may put any value in the components that are dead in this build. */
        unsigned unread =
            computing == node ? ir_get_full_mask(value->type) & ~get_preserved_components(value) : 0;
        ir_each_component (component, value->type->components ? unread : 0)
            if (ir_has_trait(resolve_component(value, component).value, IR_TRAIT_LITERAL))
                return nullptr;
    }
    return finding;
}

/* Returns the finding with the largest saving among `best` and those that rewrote parts of `node`. */
static const struct finding *find_best_finding(const struct rewrite_walker *walker,
                                               const struct call_instance *instance,
                                               const struct ast_node *node, const struct finding *best)
{
    const ir_value *value = get_node_value(instance, node);
    for (const ir_value *step = value; step && value->replacement; step = step->replacement)
        if (walker->cause[step->id] && walker->cause[step->id]->saving > best->saving)
            best = walker->cause[step->id];
    array_each (child, &node->children)
        best = find_best_finding(walker, instance, *child, best);
    return best;
}

static bool rewrite_node(const struct rewrite_walker *walker, struct ast_node *node)
{
    struct proposer *proposer = walker->proposer;
    const struct finding *finding = find_common_finding(walker, node);
    if (!finding || has_inner_effects(proposer->syntax, node_get_root(node)) ||
        !get_node_text(proposer, node))
        return false;
    ARRAY(struct edit_site) sites = {};
    printed_expr expr = {};
    array_each (instance, &node->function->instances) {
        ir_value *value = get_node_value(*instance, find_computing_node(*instance, node));
        if (!value || !is_value_needed(proposer->module, value))
            continue;
        value = get_new_value(proposer->trace, *instance, node);
        struct edit_site site = create_site(proposer, *instance, node);
        if (walker->is_dry_run) {
            count_printed_values(&site, value);
            continue;
        }
        printed_expr next = print_expression(&site, value);
        if (!next.text ||
            (sites.count && (strcmp(next.text, expr.text) != 0 || !have_same_edits(&site, sites.items))) ||
            !is_legal_in_all_builds(&site))
            return false;
        expr = next;
        array_push(proposer->arena, &sites, site);
    }
    if (walker->is_dry_run)
        return true;
    if (!sites.count)
        return false;
    if (!propose_expression(sites.items, find_best_finding(walker, sites.items->instance, node, finding),
                            expr))
        return false;
    array_each (site, &sites)
        commit_locals(site);
    return true;
}

static void rewrite_subtree(const struct rewrite_walker *walker, struct ast_node *node)
{
    if (node->kind <= NODE_ASSIGN &&
        (rewrite_node(walker, node) || (!walker->is_dry_run && propose_move(walker->proposer, node))))
        return;
    array_each (child, &node->children)
        rewrite_subtree(walker, *child);
}

void propose_rewrites(struct proposer *proposer)
{
    struct rewrite_walker walker = {.proposer = proposer};
    index_findings(&walker);
    index_value_events(proposer);
    proposer->edit_counts = arena_new(proposer->arena, uint32_t, proposer->module->value_count);
    for (int pass = 0; pass < 2; pass++) {
        walker.is_dry_run = !pass;
        array_each (function, &proposer->syntax->functions)
            if ((*function)->instances.count)
                rewrite_subtree(&walker, (*function)->body);
    }
}
