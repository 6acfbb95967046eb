/* Proposes half precision for a local if the precision pass lowered every value stored to it. The qualifier
 * also lowers the operations that read the local, so verification checks that the pass lowered those too. */
#include "driver/diff/proposal.h"

#include <math.h>

/* Returns whether every component of `value` has half precision, or is a constant below 1024. */
static bool is_half(ir_value *value)
{
    bool half = value->type->kind == IR_FLOAT;
    for (unsigned component = 0; half && component < value->type->components; component++) {
        struct ir_component source = resolve_component(value, component);
        half = source.value->op == IR_CONSTANT ? fabs(source.value->constant[source.component].f) < 1024
                                               : source.value->precision != IR_HIGH;
    }
    return half;
}

bool are_qualifiers_allowed(const struct source_trace *trace, const ir_module *edited)
{
    const ir_module *module = trace->module;
    bool allowed = edited->origins.count == module->origins.count;
    for (size_t i = 0; allowed && i < module->origins.count; i++) {
        ir_value *old = module->origins.items[i].value, *new = edited->origins.items[i].value;
        if (!old || !new || !ir_has_trait(new = ir_resolve(new), IR_TRAIT_COMPUTES) ||
            new->type->kind != IR_FLOAT || !ir_is_listed(edited, new))
            continue;
        allowed = new->precision == IR_HIGH || is_half(ir_resolve(old));
    }
    return allowed;
}

static void propose_qualifier(struct proposer *proposer, const struct finding *finding,
                              const struct ast_node *variable)
{
    const struct ast_node *declaration = variable->parent;
    const struct token *type = declaration->token;
    bool hlsl = proposer->trace->hlsl;
    if (declaration->children.count > 1 || variable->is_constant || declaration->parent->kind == NODE_LOOP ||
        !is_numeric_type(type) || (hlsl && !token_starts_with(type, "float")) || type != declaration->first ||
        other_builds_use(proposer, variable))
        return;
    const char *before = get_source_text(proposer, type, variable->token + 1);
    if (!before || type->from_macro || get_start_offset(proposer, type) != type->start)
        return;
    const char *after = arena_printf(proposer->arena, hlsl ? "min16%s" : "mediump %s", before);
    submit_proposal(proposer,
                    (struct edit_proposal){finding, variable->token, .before = before, .after = after},
                    edit_replace(proposer, type, variable->token + 1, after));
}

void propose_qualifiers(struct proposer *proposer)
{
    const struct finding *finding = find_rewrite(proposer, RULE_LOWERS_LOCALS);
    /* A file without #version may be compiled in a dialect that lacks mediump. */
    if (!finding || (proposer->lowered->dialect.unversioned && proposer->lowered->tests_driver_macros))
        return;
    /* The error bound depends on every range and factor between the inputs and the outputs. */
    if (other_builds_differ_in_code(proposer))
        return;
    struct map needs_high = {.arena = proposer->arena};
    node_array variables = {};
    array_each (item, &proposer->trace->events) {
        const struct trace_event *event = *item;
        struct ast_node *variable = event->is_store && event->instance->function
                                        ? get_event_variable(proposer->trace, event)
                                        : nullptr;
        if (!variable || !variable->parent)
            continue;
        if (!map_get(&needs_high, (const void *)&variable, sizeof(void *)))
            array_push(proposer->arena, &variables, variable);
        bool *high = intern_record(&needs_high, (const void *)&variable, sizeof(void *), sizeof *high);
        *high |= event->variable->precision != IR_HIGH || !is_half(event->value);
    }
    array_each (variable, &variables)
        if (!*(bool *)map_get(&needs_high, (const void *)variable, sizeof(void *)))
            propose_qualifier(proposer, finding, *variable);
    proposer->lowers_precision = true;
}
