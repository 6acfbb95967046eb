#include "passes/fetches/sum.h"

struct sum_finder {
    const struct grid_set *grids;
    unsigned *tap_counts; /* by id: the number of taps that the value is a linear function of */
    bool *is_inner;       /* by id: the value is part of a larger sum */
    ARRAY(struct summand) worklist;
};

static bool is_splat(ir_value *value)
{
    struct monomial first = get_monomial(value, 0);
    for (unsigned component = 1; component < value->type->components; component++) {
        struct monomial other = get_monomial(value, component);
        if (other.coefficient != first.coefficient || monomial_compare(&other, &first))
            return false;
    }
    return true;
}

static unsigned count_operand_taps(const struct sum_finder *finder, const ir_value *value, unsigned index)
{
    const ir_value *operand = value->operands[index];
    bool is_inner =
        operand->user_count == 1 && operand->block == value->block && operand->type == value->type;
    return is_inner ? finder->tap_counts[operand->id] : 0;
}

/* Returns the index of the operand of `product` that contains more taps. */
static unsigned get_tap_operand(const struct sum_finder *finder, const ir_value *product)
{
    return count_operand_taps(finder, product, 1) > count_operand_taps(finder, product, 0);
}

/* Returns the tap that `value` is, or is a swizzle of, or null. */
static const struct tap *find_tap(const struct sum_finder *finder, const ir_value *value)
{
    if (value->op == IR_COMPOSE && value->operand_count == 1 && value->operands[0]->user_count == 1 &&
        value->operands[0]->block == value->block)
        value = value->operands[0];
    const struct tap *tap = finder->grids->taps[value->id];
    return tap && !tap->rewritten ? tap : nullptr;
}

static unsigned count_taps(const struct sum_finder *finder, const ir_value *value)
{
    if (!ir_is_float32(value->type) || value->type->columns != 1 || value_is_exact(value))
        return 0;
    switch (value->op) {
    case IR_MIX:
        if (!is_splat(value->operands[2]))
            return 0;
        [[fallthrough]];
    case IR_ADD:
    case IR_SUB: return count_operand_taps(finder, value, 0) + count_operand_taps(finder, value, 1);
    case IR_NEG: return count_operand_taps(finder, value, 0);
    case IR_DIV: return is_splat(value->operands[1]) ? count_operand_taps(finder, value, 0) : 0;
    case IR_MUL: {
        unsigned index = get_tap_operand(finder, value);
        return is_splat(value->operands[!index]) ? count_operand_taps(finder, value, index) : 0;
    }
    default: return find_tap(finder, value) != nullptr;
    }
}

static void add_summand(struct sum_finder *finder, struct tap_sum *sum, struct summand summand,
                        const struct tap *tap)
{
    summand.order = sum->summands.count;
    if (tap) {
        summand.grid = tap->grid;
        for (unsigned axis = 0; axis < AXIS_COUNT; axis++)
            summand.cell[axis] = tap->cell[axis];
        for (unsigned i = 0; i < summand.value->type->components; i++)
            summand.channels[i] = summand.value == tap->fetch ? i : summand.value->swizzle[i].component;
    }
    array_push(finder->grids->module->arena, &sum->summands, summand);
}

/* Adds operand `index` of `value` to the worklist if it contains taps, else to `sum`. */
static void add_operand(struct sum_finder *finder, struct tap_sum *sum, ir_value *value, unsigned index,
                        struct monomial weight)
{
    struct summand summand = {weight, .value = value->operands[index]};
    if (count_operand_taps(finder, value, index))
        array_push(finder->grids->module->arena, &finder->worklist, summand);
    else
        add_summand(finder, sum, summand, nullptr);
}

static bool scale_weight(struct monomial *weight, ir_value *multiplier, int power)
{
    struct monomial factor = get_monomial(multiplier, 0);
    return monomial_multiply(weight, &factor, power);
}

/* Adds the operands of `item`. Returns false if it is a tap, or a weight would have too many factors. */
static bool expand_summand(struct sum_finder *finder, struct tap_sum *sum, struct summand item)
{
    ir_value *value = item.value;
    struct monomial first = item.weight, second = item.weight;
    unsigned index = 0;
    switch (value->op) {
    case IR_SUB: second.coefficient *= -1; [[fallthrough]];
    case IR_ADD: add_operand(finder, sum, value, 1, second); break;
    case IR_NEG: first.coefficient *= -1; break;
    case IR_MIX: {
        ir_builder b = ir_builder_at(finder->grids->module, value);
        ir_value *blend = ir_component(&b, value->operands[2], 0);
        if (!scale_weight(&first, ir_op2(&b, IR_SUB, ir_float(b.module, 1), blend), 1) ||
            !scale_weight(&second, blend, 1))
            return false;
        add_operand(finder, sum, value, 1, second);
        break;
    }
    case IR_MUL: index = get_tap_operand(finder, value); [[fallthrough]];
    case IR_DIV:
        if (!scale_weight(&first, value->operands[!index], value->op == IR_MUL ? 1 : -1))
            return false;
        break;
    default: return false;
    }
    add_operand(finder, sum, value, index, first);
    finder->is_inner[value->id] = true;
    return true;
}

sum_list find_sums(const struct grid_set *grids)
{
    ir_module *module = grids->module;
    struct sum_finder finder = {grids, arena_new(module->arena, unsigned, module->value_count),
                                .is_inner = arena_new(module->arena, bool, module->value_count)};
    ir_each (value, module)
        finder.tap_counts[value->id] = count_taps(&finder, value);

    sum_list sums = {};
    ir_each_reverse (value, module) {
        bool adds = value->op == IR_ADD || value->op == IR_SUB || value->op == IR_MIX;
        if (!adds || finder.tap_counts[value->id] < 2 || finder.is_inner[value->id])
            continue;
        struct tap_sum sum = {.root = value};
        array_push(module->arena, &finder.worklist,
                   (struct summand){.weight.coefficient = 1, .value = value});
        while (finder.worklist.count) {
            struct summand item = finder.worklist.items[--finder.worklist.count];
            if (!expand_summand(&finder, &sum, item))
                add_summand(&finder, &sum, item, find_tap(&finder, item.value));
        }
        array_push(module->arena, &sums, sum);
    }
    return sums;
}

static ir_value *build_tap(ir_builder b, const ir_type *type, const struct summand *summand)
{
    const struct tap *origin = summand->grid->origin;
    ir_value *shift[AXIS_COUNT];
    b.precision = origin->coordinate->type->kind == IR_FLOAT ? origin->coordinate->precision : IR_HIGH;
    for (unsigned axis = 0; axis < AXIS_COUNT; axis++) {
        shift[axis] = ir_float(b.module, summand->cell[axis]);
        if (summand->fraction[axis])
            shift[axis] = summand->cell[axis] ? ir_op2(&b, IR_ADD, summand->fraction[axis], shift[axis])
                                              : summand->fraction[axis];
    }
    struct ir_texture sample = grid_build_sample(&b, summand->grid, shift);
    b.precision = origin->fetch->precision;
    b.source_location = origin->fetch->source_location;
    return ir_swizzle(&b, ir_texture(&b, origin->fetch->type, &sample), summand->channels, type->components);
}

ir_value *build_sum(ir_module *module, const struct tap_sum *sum)
{
    ir_builder b = ir_builder_at(module, sum->root);
    const ir_type *type = sum->root->type;
    ir_value *total = nullptr;
    array_each (summand, &sum->summands) {
        ir_value *term = summand->value ? summand->value : build_tap(b, type, summand);
        if (ir_is_constant(term, 0) && !summand->weight.count)
            continue;
        if (summand->weight.count || summand->weight.coefficient != 1)
            term = ir_op2(&b, IR_MUL, term,
                          monomial_build(&b, ir_get_vector_type(module, IR_FLOAT, 1), &summand->weight));
        total = total ? ir_op2(&b, IR_ADD, total, term) : term;
    }
    return ir_broadcast(&b, total, type);
}
