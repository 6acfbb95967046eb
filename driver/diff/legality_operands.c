/* Matches the operands of a new expression against the old one, and decides whose definitions the legality
 * check must walk too. */
#include "driver/diff/legality.h"

#include <math.h>
#include <stdlib.h>

static bool is_same_source(const struct edit_operand *a, const struct edit_operand *b)
{
    if (!a->event || !b->event)
        return a->part && a->part == b->part;
    return a->event->variable == b->event->variable && a->event->value == b->event->value &&
           !strcmp(a->event->path, b->event->path);
}

static void require_depth(struct legality_check *check, size_t index, enum check_depth depth)
{
    if (!check->current || !is_same_source(check->current, &check->operands[index]))
        check->statuses[index].required = MAX(check->statuses[index].required, depth);
}

ir_value *get_operand_value(const struct legality_check *check, const struct edit_operand *operand)
{
    return operand->part    ? get_node_value(check->site->instance, operand->part)
           : operand->event ? operand->event->value
                            : operand->global;
}

/* Returns whether `node`, whose value is `value`, gives one of the components of `operand`. */
static bool provides_component(const struct ast_node *node, ir_value *value, ir_value *operand)
{
    for (unsigned component = 0; component < MAX(operand->type->components, 1u); component++) {
        const ir_value *source = resolve_component(operand, component).value;
        if (node->kind == NODE_NAME && !node->variable && token_is(node->token, get_global_name(source)))
            return true;
        for (unsigned index = 0; value && index < MAX(value->type->components, 1u); index++)
            if (resolve_component(value, index).value == source)
                return true;
    }
    return false;
}

static void mark_sources(struct map *sources, ir_value *value)
{
    for (unsigned component = 0; component < MAX(value->type->components, 1u); component++) {
        ir_value *source = resolve_component(value, component).value;
        *map_get_slot(sources, &source->id, sizeof source->id) = source;
    }
}

void record_visit(struct legality_check *check, const struct ast_node *node, ir_value *value)
{
    if (check->depth == DEPTH_OLD_TEXT && value)
        mark_sources(&check->old_values, value);
    if (check->depth == DEPTH_OLD_TEXT && node->kind == NODE_NAME)
        *map_get_slot(&check->old_names, node->token->text, node->token->length) = check;
    for (size_t i = 0; (value || node->kind == NODE_NAME) && i < check->count; i++) {
        ir_value *operand = get_operand_value(check, &check->operands[i]);
        if (operand && !check->operands[i].global && provides_component(node, value, operand))
            require_depth(check, i, DEPTH_WHOLE);
    }
}

static bool has_same_text(const struct legality_check *check, const struct ast_node *part,
                          const struct ast_node *node)
{
    const struct ast_node *root = check->site->root;
    bool may_match = part->end - part->first == node->end - node->first && node_contains(root, node->first) &&
                     node_contains(root, part->first);
    const char *text = may_match ? get_node_text(check->proposer, node) : nullptr;
    return text && !strcmp(text, get_node_text(check->proposer, part));
}

bool is_part_reused(struct legality_check *check, const struct ast_node *node)
{
    if (check->current && check->current->part == node)
        return false;
    bool is_reused = false;
    for (size_t i = 0; i < check->count; i++) {
        const struct ast_node *part = check->operands[i].part;
        if (part && (part == node || has_same_text(check, part, node)))
            is_reused = check->statuses[i].is_matched = true;
    }
    return is_reused;
}

/* Returns the mask of the components of `event` that `use` selects; 0 if it selects anything else. */
static unsigned get_selected_components(const struct ast_node *use, const struct trace_event *event)
{
    const struct ast_node *node = use;
    for (const char *path = event->path; *path; node = node->parent) {
        size_t length = strcspn(path + 1, ".[]");
        const struct ast_node *outer = node->parent,
                              *index = outer->kind == NODE_INDEX ? node_get_child(outer, 1) : nullptr;
        const struct token *step = outer->kind == NODE_MEMBER ? outer->token : index ? index->token : nullptr;
        /* An index that is not a literal is checked separately. */
        if (!step || node != node_get_child(outer, 0) ||
            ((!index || index->kind == NODE_LITERAL) &&
             (step->length != length || memcmp(step->text, path + 1, length) != 0)))
            return 0;
        path += 1 + length + (index != nullptr);
    }
    uint8_t components[4];
    unsigned count = node->parent->kind == NODE_MEMBER && event->type->components
                         ? parse_swizzle_token(node->parent->token, components)
                         : 0;
    unsigned selected = count ? 0 : ir_get_full_mask(event->type);
    for (unsigned i = 0; i < count; i++)
        selected |= 1u << components[i];
    return selected & ~(ir_get_full_mask(event->value->type) << event->first_component)
               ? 0
               : selected >> event->first_component;
}

/* Returns whether the new text omits one of these `components` of the variable of `event`. */
static bool drops_components(const struct legality_check *check, const struct trace_event *event,
                             unsigned components)
{
    ir_each_component (component, event->type->components ? components : 0) {
        struct ir_component source = resolve_component(event->value, component);
        bool is_named = false;
        for (size_t i = 0; !is_named && i < check->count; i++)
            for (unsigned at = 0; at < check->operands[i].component_count; at++)
                is_named |= is_same_component(check->operands[i].components[at], source);
        if (!is_named)
            return true;
    }
    return false;
}

bool is_read_kept(struct legality_check *check, const struct call_instance *instance,
                  const struct ast_node *read)
{
    const struct edit_site *site = check->site;
    const struct source_trace *trace = check->proposer->trace;
    bool is_kept = false;
    for (size_t i = 0; check->depth != DEPTH_RANGES && instance == site->instance && i < check->count; i++) {
        const struct trace_event *event = check->operands[i].event;
        bool is_named = event && token_is(read->token, get_event_name(trace, event)) &&
                        get_event_variable(trace, event) == read->variable;
        unsigned components = is_named ? get_selected_components(read, event) : 0;
        if (!components || !is_event_current(trace, event, instance->nodes[read->index].start) ||
            !builds_assign_alike(site, get_node_name(read), node_get_root((struct ast_node *)read)->end - 1,
                                 site->node))
            continue;
        is_kept = check->statuses[i].is_matched = true;
        if (check->depth == DEPTH_OLD_TEXT && read->parent->kind != NODE_STATEMENT &&
            drops_components(check, event, components))
            require_depth(check, i, DEPTH_RELATED);
    }
    return is_kept;
}

bool check_constant(struct legality_check *check, const struct call_instance *instance,
                    const struct ast_node *node)
{
    struct proposer *proposer = check->proposer;
    if (check->constant_depth || check->depth == DEPTH_RANGES)
        return true;
    if (!is_named_constant(proposer->syntax, node)) {
        if (node->kind == NODE_LITERAL)
            array_push(proposer->scratch, &check->literals, strtof(node->token->text, nullptr));
        return true;
    }
    if (!is_tunable(proposer, node) ||
        (instance && node->function && node->variable && is_read_kept(check, instance, node)))
        return true;
    check->has_named_constant = true;
    bool is_named = false;
    for (size_t i = 0; i < check->count; i++)
        if (check->operands[i].constant &&
            !strcmp(check->operands[i].constant, get_constant_text(proposer, node)))
            is_named = check->statuses[i].is_matched = true;
    return is_named;
}

/* A named constant is legal only if the old text had its value under that name and not as a literal. A new
 * literal is illegal beside a named constant, which may have been folded into it. */
bool preserves_named_constants(const struct legality_check *check)
{
    for (size_t i = 0; i < check->count; i++) {
        const struct edit_operand *operand = &check->operands[i];
        bool was_literal = false;
        array_each (literal, &check->literals)
            was_literal |= *literal == fabsf(operand->number);
        if (operand->is_literal ? check->has_named_constant && !was_literal
                                : operand->constant && !strstr(operand->constant, "PI") &&
                                      (was_literal || !check->statuses[i].is_matched))
            return false;
    }
    return true;
}

bool has_constant_or_equal_components(ir_value *value)
{
    for (unsigned component = 0; component < value->type->components; component++) {
        struct ir_component source = resolve_component(value, component);
        if (ir_has_trait(source.value, IR_TRAIT_LITERAL))
            return true;
        for (unsigned earlier = 0; earlier < component; earlier++)
            if (is_same_component(resolve_component(value, earlier), source))
                return true;
    }
    return false;
}

/* Returns whether `value` has a term that is multiplied by zero or cancels, and so is not in the new text. */
static bool may_lose_term(const ir_value *value)
{
    double number;
    for (unsigned i = 0; value->op != IR_ADDRESS && value->op != IR_COMPOSE && value->op != IR_MAX &&
                         value->op != IR_CLAMP && i < value->operand_count;
         i++)
        for (unsigned component = 0; component < ir_get_operand(value, i)->type->components; component++)
            if (ir_get_constant(ir_get_operand(value, i), component, &number) && number == 0)
                return true;
    return value->op == IR_SUB && ir_get_operand(value, 0) == ir_get_operand(value, 1);
}

bool is_definition_relevant(const struct legality_check *check, ir_value *value)
{
    enum { MAX_VISITS = 100 };
    struct arena *arena = check->proposer->scratch;
    if (has_constant_or_equal_components(value))
        return true;
    /* No rule inspects the definition of a fetch or a loop phi. */
    if (!ir_has_trait(ir_resolve(value), IR_TRAIT_PURE) && ir_resolve(value)->op != IR_MERGE_PHI)
        return false;
    struct map others = {.arena = arena};
    for (size_t i = 0; i < check->count; i++) {
        ir_value *other = get_operand_value(check, &check->operands[i]);
        if (other && !is_same_source(check->current, &check->operands[i]))
            mark_sources(&others, other);
    }
    ir_values queue = {};
    array_push(arena, &queue, ir_resolve(value));
    for (size_t next = 0; next < queue.count; next++) {
        const ir_value *part = queue.items[next];
        const char *global = get_global_name(part);
        if (map_get(&others, &part->id, sizeof part->id) ||
            map_get(&check->old_values, &part->id, sizeof part->id) ||
            map_get(&check->old_names, global, strlen(global)) ||
            (ir_has_trait(part, IR_TRAIT_PURE) && may_lose_term(part)))
            return true;
        for (unsigned i = 0;
             ir_has_trait(part, IR_TRAIT_PURE) && queue.count < MAX_VISITS && i < part->operand_count; i++)
            if (ir_get_operand(part, i)->op != IR_CONSTANT)
                array_push_unique(arena, &queue, ir_get_operand(part, i));
    }
    return false;
}
