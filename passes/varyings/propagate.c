/* Propagates constant and duplicate varyings by value numbering. Components are compared one by one, so in
 *
 *     center = uv * scale;  above = (uv - vec2(0.0, 1.0)) * scale;
 *
 * the fragment stage reads center.x instead of above.x. */
#include "passes/varyings/internal.h"

#include <math.h>

/* Components with equal numbers hold equal values, and those with negated numbers hold negated values. */
struct value_table {
    struct map interned;
    int64_t *numbers;        /* by component */
    ARRAY(double) constants; /* by number; NaN for the others */
};

struct first_read {
    const struct varying_part *part;
    unsigned component;
    int64_t number;
};

static int64_t add_number(struct value_table *table, double constant)
{
    array_push(table->interned.arena, &table->constants, constant);
    return (int64_t)table->constants.count - 1;
}

static double get_constant(const struct value_table *table, int64_t number)
{
    return number < 0 ? -table->constants.items[-number] : table->constants.items[number];
}

static int64_t intern_number(struct value_table *table, const void *key, size_t size, double constant)
{
    void **slot = map_get_slot(&table->interned, key, size);
    if (!*slot)
        *slot = arena_copy(table->interned.arena, &(int64_t){add_number(table, constant)}, sizeof(int64_t));
    return *(int64_t *)*slot;
}

static int64_t number_constant(struct value_table *table, double constant)
{
    double magnitude = fabs(constant);
    return intern_number(table, &magnitude, sizeof magnitude, magnitude) * (constant < 0 ? -1 : 1);
}

static int64_t number_operation(struct value_table *table, const ir_value *value, enum ir_op op,
                                const int64_t x[3])
{
    bool swap = ir_op_has_trait(op, IR_TRAIT_COMMUTATIVE) && x[0] > x[1];
    int64_t key[] = {op, value->type->kind, value->precision, x[swap], x[!swap], x[2]};
    return intern_number(table, key, sizeof key, NAN);
}

static int64_t number_sum(struct value_table *table, const ir_value *value, int64_t x, int64_t y)
{
    if (get_constant(table, x) == 0 || get_constant(table, y) == 0)
        return get_constant(table, x) == 0 ? y : x;
    return number_operation(table, value, IR_ADD, (int64_t[3]){x, y});
}

static int64_t number_product(struct value_table *table, const ir_value *value, int64_t x, int64_t y)
{
    double a = get_constant(table, x), b = get_constant(table, y);
    if (a == 0 || b == 0)
        return number_constant(table, 0);
    if (fabs(a) == 1 || fabs(b) == 1)
        return fabs(a) == 1 ? y * (int64_t)a : x * (int64_t)b;
    return number_operation(table, value, IR_MUL, (int64_t[3]){x, y});
}

/* `simplify` allows identities that may change the sign of a zero, or make a NaN finite. */
static int64_t number_component(struct value_table *table, ir_value *value, unsigned component, bool simplify)
{
    double constant;
    if (ir_get_constant(value, component, &constant) && isfinite(constant))
        return number_constant(table, constant);
    if (value->op == IR_COMPOSE)
        return table->numbers[value->operands[value->swizzle[component].operand]->first_component +
                              value->swizzle[component].component];
    if (!ir_has_trait(value, IR_TRAIT_COMPONENTWISE) || !ir_has_trait(value, IR_TRAIT_PURE) ||
        value->type->bits != 32)
        return add_number(table, NAN);

    int64_t x[3] = {};
    for (uint32_t i = 0; i < value->operand_count; i++) {
        const ir_value *operand = value->operands[i];
        if (operand->type->kind != value->type->kind)
            return add_number(table, NAN);
        x[i] = table->numbers[operand->first_component + (operand->type->components > 1 ? component : 0)];
    }
    switch (simplify && value->type->kind == IR_FLOAT && !value->precise ? value->op : IR_UNDEFINED) {
    case IR_NEG: return -x[0];
    case IR_ADD:
    case IR_SUB: return number_sum(table, value, x[0], value->op == IR_ADD ? x[1] : -x[1]);
    case IR_MUL: return number_product(table, value, x[0], x[1]);
    case IR_FMA: return number_sum(table, value, number_product(table, value, x[0], x[1]), x[2]);
    default: return number_operation(table, value, value->op, x);
    }
}

static struct ir_component reuse_read(ir_builder *b, const struct first_read *first, int64_t number)
{
    ir_value *read = first->part->read;
    if (number == first->number)
        return (struct ir_component){read, first->component};
    return (struct ir_component){ir_op1(b, IR_NEG, ir_component(b, read, first->component)), 0};
}

static void report_part(const struct stage_boundary *boundary, const struct varying_part *part,
                        enum varying_rule rule, uint16_t components)
{
    struct program *program = boundary->program;
    const char *name = ir_get_address_name(boundary->consumer, part->read->operands[0]);
    if (components)
        program_report(
            program, boundary->consumer,
            (struct finding){
                .rule = &varying_rules[rule],
                .source_location = part->read->source_location,
                .message = arena_printf(program->arena, "%s: %s", name, varying_rules[rule].reason),
                .saving = __builtin_popcount(components) * program->options->target->varying_cost});
}

static bool propagate_part(const struct stage_boundary *boundary, const struct value_table *table,
                           struct map *first_reads, const struct varying_part *part)
{
    bool exact = value_is_exact(part->read);
    const int64_t *numbers = table->numbers + get_part_source(part)->first_component;
    const struct first_read *equal[IR_MAX_COMPONENTS] = {};
    uint16_t constant = 0, duplicate = 0;
    ir_each_component (component, part->live) {
        /* Interpolating a constant may round it. */
        double scalar = get_constant(table, numbers[component]);
        if (!isnan(scalar) && (!exact || scalar == 0 || part->interpolation == FLAT) &&
            is_varying_rule_enabled(boundary, RULE_CONSTANT)) {
            constant |= 1u << component;
            continue;
        }
        int64_t key[] = {MAX(numbers[component], -numbers[component]), part->interpolation, part->precision,
                         get_part_source(part)->type->kind};
        struct first_read **first = (struct first_read **)map_get_slot(first_reads, key, sizeof key);
        if (!*first) {
            *first = arena_copy(first_reads->arena, &(struct first_read){part, component, numbers[component]},
                                sizeof(**first));
        } else if (is_varying_rule_enabled(boundary, RULE_DUPLICATE) &&
                   ((*first)->part != part || (*first)->number == numbers[component])) {
            equal[component] = *first;
            duplicate |= 1u << component;
        }
    }

    if (!constant && !duplicate)
        return false;
    ir_builder b = ir_builder_at(boundary->consumer, part->read);
    const ir_type *type = ir_get_vector_type(b.module, part->read->type->kind, 1);
    struct ir_component components[IR_MAX_COMPONENTS] = {};
    ir_each_component (component, constant)
        components[component].value = ir_splat(b.module, type, get_constant(table, numbers[component]));
    ir_each_component (component, duplicate)
        components[component] = reuse_read(&b, equal[component], numbers[component]);
    substitute_components(&b, part->read, constant | duplicate, components);
    report_part(boundary, part, RULE_CONSTANT, constant);
    report_part(boundary, part, RULE_DUPLICATE, duplicate);
    return true;
}

bool propagate_varyings(const struct stage_boundary *boundary)
{
    struct arena *arena = boundary->program->arena;
    struct value_table table = {.interned.arena = arena,
                                .numbers = arena_new(arena, int64_t, boundary->producer->component_count)};
    add_number(&table, NAN); /* reserves 0, which cannot be negated */
    ir_each (value, boundary->producer)
        for (unsigned i = 0; i < value->type->components; i++)
            table.numbers[value->first_component + i] =
                number_component(&table, value, i, !boundary->program->options->exact);
    struct map first_reads = {.arena = arena}; /* by number and qualifiers */
    bool changed = false;
    array_each (varying, &boundary->varyings)
        if (varying_is_free(varying))
            array_each (part, &varying->parts)
                changed |= (*part)->live && propagate_part(boundary, &table, &first_reads, *part);
    return changed;
}
