/* The passes preserve the rounding of values that this build hashes or uses for a position. This file extends
 * that to other builds, by marking those values as precise before the passes run. */
#include "driver/diff/name_flow.h"
#include "driver/diff/selection.h"

#include <strings.h>

/* Returns the index of the first token of `raw` that starts at or after `offset`. */
static size_t find_raw_token(token_array raw, uint32_t offset)
{
    size_t index = 0;
    find_lower_bound(index, raw.count, raw.items[middle].start < offset);
    return index;
}

static void raise_activity(token_array raw, enum token_activity *activities, uint32_t start, uint32_t end,
                           enum token_activity activity)
{
    for (size_t i = find_raw_token(raw, start); i < raw.count && raw.items[i].start < end; i++)
        activities[i] = MAX(activities[i], activity);
}

static bool has_variable_part(const struct call_instance *instance, const struct ast_node *node)
{
    ir_value *value = get_node_value(instance, node);
    if (value)
        return ir_resolve(value)->op != IR_CONSTANT;
    array_each (child, &node->children)
        if (has_variable_part(instance, *child))
            return true;
    return false;
}

/* Returns whether `node` is an arm of a branch whose condition is constant in this build. */
static bool depends_on_constant_condition(const struct ast_node *node)
{
    const struct ast_node *parent = node->parent;
    if (!parent || (parent->kind != NODE_IF && parent->kind != NODE_SWITCH && parent->kind != NODE_TERNARY) ||
        node == node_get_child(parent, 0))
        return false;
    array_each (instance, &node->function->instances)
        if (has_variable_part(*instance, node_get_child(parent, 0)))
            return false;
    return true;
}

/* Returns whether `node` is an operator or call that is dead or unreachable in this build. */
static bool is_dead(const struct source_trace *trace, const struct ast_node *node)
{
    for (size_t i = 0;
         (node->kind == NODE_CALL || node->kind == NODE_BINARY) && i < node->function->instances.count; i++) {
        const struct node_evaluation *evaluation = &node->function->instances.items[i]->nodes[node->index];
        ir_value *value = evaluation->value ? ir_resolve(evaluation->value) : nullptr;
        if (value ? value->op != IR_CONSTANT && !is_value_needed(trace->module, value) : !evaluation->time)
            return true;
    }
    return false;
}

/* Marks the code that this build compiles, but that is removed before the passes see it. */
static void mark_dead_code(const struct source_trace *trace, token_array raw, enum token_activity *activities,
                           const struct ast_node *node)
{
    if (is_dead(trace, node))
        raise_activity(raw, activities, node->token->start, node->token->start + 1, ACTIVITY_CHANGEABLE);
    if (!node->function->instances.count || depends_on_constant_condition(node))
        raise_activity(raw, activities, node->first->start, node->end[-1].end, ACTIVITY_SKIPPED);
    else
        array_each (child, &node->children)
            mark_dead_code(trace, raw, activities, *child);
}

static enum token_activity *find_activities(const struct source_trace *trace, token_array raw)
{
    const struct preprocessed *unit = &trace->lowered->unit;
    enum token_activity *activities = arena_new(trace->arena, enum token_activity, raw.count);
    array_each (region, &unit->regions)
        if (!region->active)
            raise_activity(raw, activities, region->start, region->end, ACTIVITY_SKIPPED);
    array_each (token, &unit->tokens)
        if (token->configurable)
            raise_activity(raw, activities, token->start, token->start + 1, ACTIVITY_CHANGEABLE);
    array_each (function, &trace->syntax.functions)
        if ((*function)->body)
            mark_dead_code(trace, raw, activities, (*function)->body);
    return activities;
}

static bool is_depth_semantic(const struct token *token)
{
    return token_is(token, ":") && (!strncasecmp(token[1].text, "SV_Depth", strlen("SV_Depth")) ||
                                    !strncasecmp(token[1].text, "DEPTH", strlen("DEPTH")));
}

const bool *find_exact_tokens(struct source_snapshot *snapshot, const struct source_trace *trace)
{
    const token_array *tokens = &trace->lowered->unit.tokens;
    const struct lowered *inlined = snapshot_inline_includes(snapshot, trace->lowered);
    if (inlined != trace->lowered)
        trace = trace_build(inlined, read_lowered_module(inlined, nullptr, true));
    token_array raw = lex_text(trace->arena, inlined->sources.files.items[0].text, false);
    const enum token_activity *activities = find_activities(trace, raw);
    bool has_exact_outputs = inlined->stage < STAGE_FRAGMENT, is_all_exact = false;
    for (size_t i = 0; i < raw.count; i++) {
        has_exact_outputs |= trace->hlsl && is_depth_semantic(&raw.items[i]);
        /* #pragma STDGL invariant(all) */
        is_all_exact |= activities[i] == ACTIVITY_SKIPPED && token_is(&raw.items[i], "STDGL");
    }
    const char *entry_point = snapshot->input->request.entry_point;
    const bool *is_raw_exact = name_flow_find_exact(trace->arena, raw, activities,
                                                    entry_point ? entry_point : "main", has_exact_outputs);

    /* Inlining the includes changes only directive tokens. */
    bool *is_exact = arena_new(trace->arena, bool, tokens->count);
    const struct token *counterpart = inlined->unit.tokens.items;
    for (size_t i = 0; i < tokens->count; i++) {
        while (counterpart->kind == TOKEN_DIRECTIVE)
            counterpart++;
        if (tokens->items[i].kind == TOKEN_DIRECTIVE || counterpart->kind == TOKEN_END)
            continue;
        /* A token from a macro body spans the whole call, and is exact if any token of the call is. */
        for (size_t k = find_raw_token(raw, counterpart->start);
             k < raw.count && raw.items[k].start < counterpart->end; k++)
            is_exact[i] |= is_all_exact || is_raw_exact[k];
        counterpart++;
    }
    return is_exact;
}

static void mark_tree_precise(struct arena *arena, ir_value *root)
{
    ir_values pending = {};
    array_push(arena, &pending, ir_resolve(root));
    while (pending.count) {
        ir_value *value = pending.items[--pending.count];
        if (value->precise || !value->type || value->type->kind != IR_FLOAT ||
            ir_has_trait(value, IR_TRAIT_LITERAL))
            continue;
        value->precise = true;
        for (unsigned i = 0; i < value->operand_count; i++)
            if (value->operands[i])
                array_push(arena, &pending, ir_get_operand(value, i));
    }
}

void mark_exact_values(const struct source_trace *trace, const bool *is_token_exact)
{
    for (size_t i = 0; i < trace->lowered->unit.tokens.count; i++) {
        const struct ast_node *node = is_token_exact[i] ? trace->syntax.innermost[i] : nullptr;
        if (!node || !node->function || !node->function->body || node->token != trace->syntax.tokens + i)
            continue;
        /* Only the selected member is exact. */
        if (node->kind == NODE_NAME && node->parent->kind == NODE_MEMBER)
            continue;
        array_each (instance, &node->function->instances)
            if (get_node_value(*instance, node))
                mark_tree_precise(trace->arena, get_node_value(*instance, node));
    }
}
