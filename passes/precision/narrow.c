/* Gives each lowered value a 16-bit clone. Users that are not lowered read the clone through a conversion. */
#include "passes/ir/primitive.h"
#include "passes/precision/internal.h"

struct narrower {
    ir_module *module;
    ir_value **clones; /* by id */
};

static const ir_type *get_half_type(ir_module *module, const ir_type *type)
{
    return ir_get_type(module, IR_FLOAT, 16, type->rows, 1);
}

static ir_builder get_builder(ir_module *module, ir_value *value)
{
    ir_builder b = ir_builder_at(module, value);
    b.precision = IR_HIGH;
    return b;
}

static ir_value *get_clone(struct narrower *narrower, ir_value *value);

static ir_value *narrow_constant(ir_module *module, const ir_type *type, const ir_scalar *numbers)
{
    ir_scalar components[4];
    for (unsigned i = 0; i < type->rows; i++)
        components[i].f = round_to_width(fmax(-HALF_MAX, fmin(numbers[i].f, HALF_MAX)), 16);
    return ir_constant(module, get_half_type(module, type), components);
}

static ir_value *clone_compose(struct narrower *narrower, ir_value *value)
{
    ir_module *module = narrower->module;
    struct ir_component components[4];
    for (unsigned i = 0; i < value->type->components; i++) {
        ir_value *source = value->operands[value->swizzle[i].operand], *clone;
        const ir_type *scalar = ir_resize_type(module, source->type, 1);
        unsigned index = value->swizzle[i].component;
        if (source->op == IR_CONSTANT) {
            clone = narrow_constant(module, scalar, source->constant + index);
        } else if (source->op == IR_UNDEFINED) {
            clone = ir_undefined(module, get_half_type(module, scalar));
        } else if (source->type->columns == 1) {
            clone = get_clone(narrower, source);
        } else {
            /* A matrix can only be converted column by column. */
            ir_builder b = get_builder(module, source);
            ir_value *column = ir_part(&b, source, index / source->type->rows);
            clone = ir_build(&b, IR_CONVERT, get_half_type(module, column->type), &column, 1);
        }
        components[i] = (struct ir_component){clone, index % clone->type->rows};
    }
    ir_builder b = get_builder(module, value);
    return ir_compose(&b, get_half_type(module, value->type), components);
}

/* Returns the 16-bit form of `value`. A conversion is placed next to it, so that no loop repeats it. */
static ir_value *get_clone(struct narrower *narrower, ir_value *value)
{
    ir_value **clone = &narrower->clones[value->id];
    if (*clone || value->type->kind != IR_FLOAT)
        return *clone ? *clone : value;
    ir_module *module = narrower->module;
    const ir_type *type = get_half_type(module, value->type);
    if (value->op == IR_CONSTANT)
        return *clone = narrow_constant(module, value->type, value->constant);
    if (value->op == IR_UNDEFINED)
        return *clone = ir_undefined(module, type);
    if (value->op == IR_COMPOSE)
        return *clone = clone_compose(narrower, value);
    ir_builder b = value->block ? get_builder(module, value) : ir_builder_at_end(module, module->body);
    return *clone = ir_build(&b, IR_CONVERT, type, &value, 1);
}

void narrow_types(ir_module *module, const bool *lowered)
{
    struct narrower narrower = {module, arena_new(module->arena, ir_value *, module->value_count)};
    ir_each (value, module) {
        if (!lowered[value->id])
            continue;
        ir_builder b = get_builder(module, value);
        ir_value *operands[3];
        for (unsigned i = 0; i < value->operand_count; i++)
            operands[i] = get_clone(&narrower, value->operands[i]);
        ir_value *clone = ir_rebuild(&b, value, get_half_type(module, value->type), operands);
        clone->name = clone->name || !clone->block ? clone->name : value->name;
        narrower.clones[value->id] = clone;
    }
    ir_each (value, module) {
        if (!lowered[value->id])
            continue;
        ir_builder b = get_builder(module, value);
        value->name = nullptr;
        ir_replace(value, ir_build(&b, IR_CONVERT, value->type, &narrower.clones[value->id], 1));
    }
}
