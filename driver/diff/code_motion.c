/* Declares locals before an earlier statement: for a value that a pass hoisted out of a branch or loop, and
 * for a value whose variable is overwritten before its use. */
#include "driver/diff/proposal.h"

/* Returns the outermost statement that a pass hoisted the value of `node` out of, or null. */
static struct ast_node *find_exited_statement(const struct source_trace *trace,
                                              const struct call_instance *instance, struct ast_node *node)
{
    ir_value *old = get_node_value(instance, node);
    const ir_value *value = old ? ir_resolve(old) : nullptr;
    if (!value || old->id >= trace->value_count || !trace->blocks[old->id] || value->op != old->op ||
        !value->block || !ir_is_listed(trace->module, value) ||
        (!ir_has_trait(value, IR_TRAIT_COMPUTES) && value->op != IR_TEXTURE))
        return nullptr;
    struct ast_node *exited = nullptr;
    for (uint32_t depth = trace->blocks[old->id]->depth; node && depth > value->block->depth;
         node = node->parent)
        if (node->kind > NODE_BLOCK) {
            exited = node;
            depth--;
        }
    return exited;
}

static const struct finding *find_move_finding(const struct proposer *proposer,
                                               const struct ast_node *statement, const ir_value *value)
{
    const struct finding *found = nullptr;
    array_each (finding, &proposer->program->findings) {
        const struct token *token = lowered_get_token(proposer->lowered, finding->source_location.line);
        bool is_move = is_rewrite_with(finding, RULE_EXACT) && !finding->after;
        /* A loop may have the line of the statement before it. */
        bool is_near = token && token < statement->end && statement->first - token < NEARBY_TOKENS;
        if (is_move && is_near && (!found || found->before != value))
            found = finding;
    }
    return found;
}

/* Returns the first expression that `statement` evaluates, or null if it never runs. */
static struct ast_node *find_first_expression(const struct call_instance *instance,
                                              struct ast_node *statement)
{
    struct ast_node *first = statement;
    while (first && first->kind > NODE_VARIABLE)
        first = node_get_child(first, 0);
    first = first && first->kind == NODE_ASSIGN ? node_get_child(first, 1) : first;
    return first && instance->nodes[first->index].time ? first : nullptr;
}

/* Declares a local for `value` before `statement`, instead of at `site`. Returns its name, or null. */
static const char *declare_early_local(struct edit_site *site, struct ast_node *statement, ir_value *value,
                                       bool is_available)
{
    struct ast_node *first = find_first_expression(site->instance, statement);
    if (!first || statement->parent->kind != NODE_BLOCK || node_has_effects(site->proposer->syntax, first))
        return nullptr;
    struct edit_site earlier = *site;
    earlier.original = site_get_original(site);
    earlier.node = first;
    earlier.root = node_get_root(first);
    earlier.statement = statement;
    const char *name = print_as_local(&earlier, value, is_available);
    if (!name)
        return nullptr;
    earlier.original = site->original;
    earlier.node = site->node;
    earlier.root = site->root;
    earlier.statement = site->statement;
    *site = earlier;
    return name;
}

const char *move_before_loop(struct edit_site *site, ir_value *value)
{
    const struct source_trace *trace = site->proposer->trace;
    const ir_value *old = get_node_value(site->instance, site->node);
    const ir_block *block =
        !site->original && old && old->id < trace->value_count ? trace->blocks[old->id] : nullptr;
    if (!block || !value->block || !ir_has_trait(value, IR_TRAIT_COMPUTES) || value->op == IR_NEG)
        return nullptr;
    struct ast_node *loop = nullptr;
    uint32_t depth = block->loop_depth;
    for (struct ast_node *node = site->node; node && depth > value->block->loop_depth; node = node->parent)
        if (node->kind == NODE_LOOP) {
            loop = node;
            depth--;
        }
    return loop ? declare_early_local(site, loop, value, false) : nullptr;
}

const char *move_before_store(struct edit_site *site, const struct trace_event *event)
{
    const event_array *stores = &site->proposer->trace->stores[event->variable->id];
    size_t next = count_events_before(stores, event->time + 1);
    const struct trace_event *store = next < stores->count ? stores->items[next] : nullptr;
    struct ast_node *statement = store && store->instance == site->instance && !site->original
                                     ? node_get_statement(store->node)
                                     : nullptr;
    bool is_visible = statement && statement->end <= site->node->first &&
                      node_contains(statement->parent, site->node->first);
    return is_visible && !site_absorbs_store(site, store)
               ? declare_early_local(site, statement, ir_resolve(event->value), true)
               : nullptr;
}

bool propose_move(struct proposer *proposer, struct ast_node *node)
{
    if (node->function->instances.count != 1 || node->kind == NODE_ASSIGN)
        return false;
    struct call_instance *instance = node->function->instances.items[0];
    struct ast_node *statement = find_exited_statement(proposer->trace, instance, node);
    ir_value *value = get_node_value(instance, node);
    const struct finding *finding = statement ? find_move_finding(proposer, statement, value) : nullptr;
    if (!finding || node_has_effects(proposer->syntax, node))
        return false;

    struct edit_site site = {proposer, instance, node, node_get_root(node),
                             .new_locals.arena = proposer->arena};
    const char *name = declare_early_local(&site, statement, ir_resolve(value), false);
    if (node->parent->kind == NODE_PARENTHESES && get_node_text(proposer, node->parent))
        node = node->parent;
    if (!name || !is_legal_in_all_builds(&site) || !propose_replacement(&site, finding, node, name))
        return false;
    commit_locals(&site);
    return true;
}
