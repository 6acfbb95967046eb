/* Reassociation barriers. A reassociation across a call, a named constant or a variable that another build
 * assigns yields no edit, and hides a smaller one that would. A barrier on those values prevents it. */
#include "driver/diff/proposal.h"

static void add_barrier(ir_value *value)
{
    for (unsigned component = 0; value && component < value->type->components; component++)
        resolve_component(value, component).value->no_reassociate = true;
}

static void add_constant_barriers(const struct proposer *proposer, const struct call_instance *instance,
                                  const struct ast_node *node)
{
    array_each (child, &node->children)
        add_constant_barriers(proposer, instance, *child);
    if (node->kind > NODE_LITERAL ||
        !(node->token->configurable ||
          (is_named_constant(proposer->syntax, node) && is_tunable(proposer, node))))
        return;
    while (node->parent->kind <= NODE_ASSIGN && !get_node_value(instance, node))
        node = node->parent;
    add_barrier(get_node_value(instance, node));
}

void add_boundary_barriers(struct proposer *proposer)
{
    const struct source_trace *trace = proposer->trace;
    array_each (origin, &trace->module->origins)
        if (origin->opcode == SpvOpFunctionCall)
            add_barrier(origin->value);
    array_each (item, &trace->events) {
        const struct trace_event *event = *item;
        const struct ast_function *function = event->instance->function;
        if (!function || !event->variable || event->variable->read_only)
            continue;
        /* This covers struct members, and values that arrive through an `inout` parameter. */
        bool is_from_other_call = event->value->source_location.call !=
                                  trace->module->origins.items[event->time].source_location.call;
        if (is_from_other_call ||
            (event->is_store &&
             get_inactive_use(proposer, function, get_event_name(trace, event)) == NAME_ASSIGNED))
            add_barrier(event->value);
    }
    array_each (function, &trace->syntax.functions)
        array_each (instance, &(*function)->instances) {
            array_each (argument, &(*instance)->arguments)
                add_barrier(*argument);
            add_constant_barriers(proposer, *instance, (*function)->body);
        }
}

void add_statement_barriers(struct proposer *proposer)
{
    add_boundary_barriers(proposer);
    array_each (event, &proposer->trace->events)
        if ((*event)->is_store)
            add_barrier((*event)->value);
}
