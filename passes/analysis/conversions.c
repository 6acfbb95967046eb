#include "passes/analysis/conversions.h"

#include "passes/analysis/error/derivative_bounds.h"
#include "passes/analysis/uniformity.h"

bool runs_at_half(const ir_module *module, const ir_value *value)
{
    const ir_variable *variable = value->op == IR_STORE ? ir_get_variable(value) : nullptr;
    const ir_value *typed = variable || ir_has_trait(value, IR_TRAIT_PREDICATE)
                                ? value->operands[1 % value->operand_count]
                                : value;
    if (has_float_type(typed) && typed->type->bits == 16)
        return true;
    return (variable ? variable->precision : value->precision) != IR_HIGH &&
           honors_qualifiers(&module->dialect);
}

/* Whether `value` only forwards components. */
static bool is_move(const ir_value *value)
{
    return value->op == IR_COMPOSE ||
           (value->op == IR_CONVERT && has_float_type(value) && has_float_type(value->operands[0]));
}

void visit_float_sources(const ir_value *user,
                         void (*visit)(void *data, ir_value *source, unsigned component), void *data)
{
    for (unsigned i = 0; i < user->operand_count && !is_move(user); i++) {
        ir_each_component (used,
                           ir_get_operand(user, i)->op == IR_ADDRESS ? 0 : get_float_operand_mask(user, i)) {
            unsigned component = used;
            ir_value *source = ir_trace_component(user->operands[i], &component);
            while (is_move(source))
                source = ir_trace_component(ir_get_operand(source, 0), &component);
            if (source->op != IR_CONSTANT && !ir_is_undefined(source))
                visit(data, source, component);
        }
    }
}

double get_conversion_cost(const struct target *target, const ir_value *source, unsigned components,
                           bool widens)
{
    if (!source->block || (target->uniform_preamble && get_uniformity(source) <= UNIFORMITY_DRAW))
        return 0;
    /* Only sums and products can widen an operand for free. */
    double weight = widens && target->widens_in_operands ? 0.5 : 1;
    return weight * target->conversion_cost * __builtin_popcount(components) * source->block->frequency;
}

struct precision_uses {
    uint16_t (*components)[2]; /* by id: the masks that are used at full and at half precision */
    bool is_half;
};

static void record_use(void *data, ir_value *source, unsigned component)
{
    struct precision_uses *uses = data;
    uses->components[source->id][uses->is_half] |= 1u << component;
}

double get_total_conversion_cost(const struct target *target, ir_module *module)
{
    if (target->half_rate <= 1 && target->low_rate <= 1)
        return 0;
    struct precision_uses uses = {arena_alloc(module->arena, module->value_count, sizeof *uses.components),
                                  false};
    ir_each (value, module) {
        uses.is_half = value->op != IR_TEXTURE && runs_at_half(module, value);
        visit_float_sources(value, record_use, &uses);
    }
    double cost = 0;
    ir_each (value, module) {
        const uint16_t *components = uses.components[value->id];
        if (!(components[0] | components[1]))
            continue;
        bool widens = value->op != IR_TEXTURE && runs_at_half(module, value);
        if (value->op != IR_TEXTURE || components[0])
            cost += get_conversion_cost(target, value, components[!widens], widens);
    }
    return cost;
}
