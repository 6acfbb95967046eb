/* Builds IR_COMPOSE in canonical form: no operand is an IR_COMPOSE, repeated or unused, and all constant
 * components come from one operand. */
#include "passes/ir/internal.h"

/* Makes the constant `components` refer to one value. Returns whether any component is computed. */
static bool merge_constants(ir_module *module, const ir_type *type, struct ir_component *components)
{
    ir_scalar numbers[IR_MAX_COMPONENTS] = {};
    unsigned constant_components = 0;
    bool computed = false, all_equal = true;
    for (unsigned i = 0; i < type->components; i++) {
        if (components[i].value->op == IR_UNDEFINED)
            components[i] = (struct ir_component){ir_undefined(module, ir_resize_type(module, type, 1)), 0};
        else if (components[i].value->op != IR_CONSTANT)
            computed = true;
        if (components[i].value->op != IR_CONSTANT)
            continue;
        constant_components |= 1u << i;
        numbers[i] = components[i].value->constant[components[i].component];
        all_equal &= numbers[i].i == numbers[__builtin_ctz(constant_components)].i;
    }
    if (!constant_components)
        return computed;
    bool scalar = all_equal && computed;
    ir_value *merged = scalar ? ir_constant(module, ir_resize_type(module, type, 1),
                                            &numbers[__builtin_ctz(constant_components)])
                              : ir_constant(module, type, numbers);
    ir_each_component (i, computed ? constant_components : ir_get_full_mask(type))
        components[i] = (struct ir_component){merged, scalar ? 0 : i};
    return computed;
}

ir_value *ir_compose(ir_builder *b, const ir_type *type, const struct ir_component *sources)
{
    struct ir_component components[IR_MAX_COMPONENTS] = {};
    for (unsigned i = 0; i < type->components; i++) {
        components[i].component = sources[i].component;
        components[i].value = ir_trace_component(sources[i].value, &components[i].component);
        if (components[i].component >= components[i].value->type->components ||
            components[i].value->type->kind != type->kind)
            arena_fail(b->module->arena, "a component is out of range or has the wrong type");
    }
    if (!components[0].value)
        arena_fail(b->module->arena, "a swizzle has a non-numeric type");
    if (!merge_constants(b->module, type, components))
        return components[0].value->op == IR_CONSTANT ? components[0].value : ir_undefined(b->module, type);

    ir_value *operands[IR_MAX_COMPONENTS];
    struct ir_swizzle_source swizzle[IR_MAX_COMPONENTS];
    unsigned count = 0;
    bool in_order = true;
    for (unsigned i = 0; i < type->components; i++) {
        unsigned index = 0;
        while (index < count && operands[index] != components[i].value)
            index++;
        if (index == count)
            operands[count++] = components[i].value;
        swizzle[i] = (struct ir_swizzle_source){(uint8_t)index, (uint8_t)components[i].component};
        in_order &= components[i].component == i;
    }
    if (count == 1 && in_order && components[0].value->type == type)
        return components[0].value;
    return ir_emit(b, &(ir_value){.op = IR_COMPOSE,
                                  .type = type,
                                  .operands = operands,
                                  .operand_count = count,
                                  .swizzle = swizzle});
}

ir_value *ir_simplify_compose(ir_builder *b, ir_value *value)
{
    bool is_canonical = value->operand_count > 1 || value->operands[0]->type != value->type;
    for (unsigned i = 0; i < value->operand_count; i++) {
        is_canonical &= value->operands[i]->op != IR_COMPOSE && value->operands[i]->block;
        for (unsigned j = 0; j < i; j++)
            is_canonical &= value->operands[i] != value->operands[j];
    }
    if (is_canonical)
        return nullptr;
    /* Add `value` to the table first, so that ir_rebuild returns it if it is canonical. */
    ir_infer_fields(b->module, value);
    ir_value *existing = ir_find_shared(b->module, value);
    if (existing)
        return existing;
    ir_add_to_cse(b->module, value);
    return ir_rebuild(b, value, value->type, value->operands);
}

ir_value *ir_swizzle(ir_builder *b, ir_value *value, const uint8_t *components, unsigned count)
{
    const ir_type *type = ir_resize_type(b->module, value->type, count);
    struct ir_component sources[IR_MAX_COMPONENTS] = {};
    for (unsigned i = 0; i < count; i++)
        sources[i] = (struct ir_component){value, components[i]};
    return ir_compose(b, type, sources);
}

ir_value *ir_slice(ir_builder *b, ir_value *value, unsigned first, unsigned count)
{
    uint8_t components[] = {(uint8_t)first, (uint8_t)(first + 1), (uint8_t)(first + 2), (uint8_t)(first + 3)};
    return ir_swizzle(b, value, components, MIN(count, COUNT_OF(components)));
}

ir_value *ir_component(ir_builder *b, ir_value *value, unsigned component)
{
    return ir_slice(b, value, component, 1);
}

ir_value *ir_concat(ir_builder *b, const ir_type *type, ir_value *const *parts, unsigned count)
{
    struct ir_component components[IR_MAX_COMPONENTS] = {};
    unsigned filled = 0;
    for (unsigned i = 0; i < count; i++)
        for (unsigned component = 0; component < parts[i]->type->components && filled < type->components;
             component++)
            components[filled++] = (struct ir_component){parts[i], component};
    if (filled < type->components)
        arena_fail(b->module->arena, "a constructor has too few components");
    return ir_compose(b, type, components);
}

ir_value *ir_broadcast(ir_builder *b, ir_value *value, const ir_type *type)
{
    struct ir_component components[IR_MAX_COMPONENTS] = {};
    if (value->type->components != 1 || type->components <= 1)
        return value;
    for (unsigned i = 0; i < type->components; i++)
        components[i] = (struct ir_component){value, 0};
    return ir_compose(b,
                      ir_get_type(b->module, value->type->kind, value->type->bits, type->rows, type->columns),
                      components);
}
