/* Computes the ranges of a value on demand, operands first. */
#include "passes/analysis/range/cache.h"

#include <string.h>

enum { BUDGET_PER_VALUE = 8, MIN_BUDGET = 4000 };

void ranges_invalidate(struct ranges *ranges)
{
    for (size_t id = 0; id < ranges->cache.capacity; id++)
        if (ranges->cache.items[id])
            ranges->cache.items[id]->valid = false;
    ranges->budget = MIN_BUDGET + BUDGET_PER_VALUE * (int64_t)ranges->module->values.count;
}

struct ranges *analyze_ranges(struct program *program, ir_module *module)
{
    struct ranges *ranges = arena_new(module->arena, struct ranges, 1);
    ranges->program = program;
    ranges->module = module;
    ranges_invalidate(ranges);
    return ranges;
}

struct ranges *analyze_module_ranges(ir_module *module)
{
    struct pass_options *options = arena_new(module->arena, struct pass_options, 1);
    struct program *program = arena_new(module->arena, struct program, 1);
    if (module->options)
        *options = (struct pass_options){.facts = module->options->facts,
                                         .ignores_ranges = module->options->ignores_ranges};
    *program = (struct program){.arena = module->arena, .options = options};
    return analyze_ranges(program, module);
}

struct ranges *analyze_permitted_ranges(struct program *program, ir_module *module)
{
    struct ranges *ranges = analyze_ranges(program, module);
    ranges->trusts_qualifiers = true;
    return ranges;
}

struct ranges *analyze_optimistic_ranges(struct program *program, ir_module *module)
{
    struct ranges *ranges = analyze_permitted_ranges(program, module);
    ranges->is_optimistic = true;
    return ranges;
}

struct range_entry *ranges_get_entry(struct ranges *ranges, const ir_value *value)
{
    struct arena *arena = ranges->module->arena;
    if (value->id >= ranges->cache.capacity)
        ranges->cache.items =
            arena_reserve(arena, ranges->cache.items, &ranges->cache.capacity,
                          MAX(value->id + 1, ranges->module->value_count), sizeof(struct range_entry *));
    struct range_entry **slot = &ranges->cache.items[value->id];
    if (!*slot)
        *slot = arena_alloc(arena, 1, get_entry_size(value));
    return *slot;
}

static bool is_half_float(const struct ranges *ranges, const ir_value *value)
{
    return value->type->kind == IR_FLOAT && get_float_bits(ranges, value) == 16;
}

struct range round_range(const struct ranges *ranges, const ir_value *value, struct range range)
{
    return is_half_float(ranges, value) ? range_apply(IR_CONVERT, range, range, 16) : range;
}

void range_entry_reset(struct range_entry *entry, const ir_type *type)
{
    struct range type_range =
        get_type_range(type->components ? get_scalar_type(type) : (struct scalar_type){IR_FLOAT, 32});
    for (unsigned i = 0; i < MAX(type->components, 1u); i++)
        entry->components[i] = type_range;
    entry->length = ANY_LENGTH;
    entry->unit_components = 0;
}

bool range_entry_join(struct range_entry *entry, const struct range_entry *other, const ir_type *type)
{
    bool changed = !range_contains(entry->length, other->length);
    entry->length = range_join(entry->length, other->length);
    for (unsigned i = 0; i < type->components; i++) {
        changed |= !range_contains(entry->components[i], other->components[i]);
        entry->components[i] = range_join(entry->components[i], other->components[i]);
    }
    return changed;
}

void bound_phi(struct ranges *ranges, ir_value *phi, unsigned first, unsigned end, struct range_entry *entry)
{
    for (unsigned i = first; i < end; i++) {
        const struct range_entry *operand = ranges_compute_entry(ranges, phi->operands[i]);
        if (i == first) {
            entry->length = operand->length;
            memcpy(entry->components, operand->components, phi->type->components * sizeof(struct range));
        }
        range_entry_join(entry, operand, phi->type);
    }
    if (!is_half_float(ranges, phi))
        return;
    for (unsigned j = 0; j < phi->type->components; j++)
        entry->components[j] = round_range(ranges, phi, entry->components[j]);
    entry->length =
        range_meet(range_add_ulps(entry->length, 1, 16), range_entry_get_length(entry, phi->type));
}

static void apply_qualifier(struct ranges *ranges, const ir_value *value, struct range_entry *entry)
{
    if (!is_half_float(ranges, value))
        return;
    /* Only inputs are limited to lowp's range: every current GPU computes lowp in fp16, and shaders rely on
     * it. */
    bool is_input = is_op(value, IR_READ, IR_TEXTURE);
    double limit = value->precision == IR_LOW && is_input ? 2 : HALF_MAX;
    for (unsigned i = 0; i < value->type->components; i++) {
        bool maybe_nan = entry->components[i].maybe_nan && !is_input;
        entry->components[i] = range_meet(entry->components[i], make_range(-limit, limit));
        entry->components[i].maybe_nan = maybe_nan;
    }
}

static void bound_value(struct ranges *ranges, ir_value *value, struct range_entry *entry)
{
    range_entry_reset(entry, value->type);
    if (!value->type->components || (ranges->program->options->ignores_ranges && value->op != IR_CONSTANT))
        return;
    if (value->op == IR_MERGE_PHI) {
        bound_phi(ranges, value, 0, value->operand_count, entry);
        return;
    }
    if (is_op(value, IR_READ, IR_TEXTURE, IR_MEMBER, IR_SPEC, IR_CONSTANT))
        bound_source(ranges, value, entry);
    else
        bound_operation(ranges, value, entry);
    if (ranges->trusts_qualifiers && value->op != IR_COMPOSE && value->op != IR_CONSTANT)
        apply_qualifier(ranges, value, entry);
    bound_length(ranges, value, entry);
}

/* Returns the outermost loop around `phi`, including its own, that has no ranges yet. */
static ir_value *find_unsolved_loop(struct ranges *ranges, ir_value *phi)
{
    ir_value *first = phi->target;
    for (ir_value *loop = ir_find_loop(first->block); loop && !ranges_get_entry(ranges, loop)->valid;
         loop = ir_find_loop(loop->block))
        first = loop;
    return first;
}

static bool needs_operands(const ir_value *value)
{
    return value->type->components &&
           (ir_has_trait(value, IR_TRAIT_PURE | IR_TRAIT_DERIVATIVE) || value->op == IR_MERGE_PHI);
}

/* Returns true if the entry of `value` is valid now. Otherwise solves its loop or pushes its operands. */
static bool try_compute_entry(struct ranges *ranges, ir_value *value)
{
    struct arena *arena = ranges->module->arena;
    struct range_entry *entry = ranges_get_entry(ranges, value);
    if (entry->valid)
        return true;
    if (value->op == IR_LOOP_PHI && !ranges->program->options->ignores_ranges &&
        !ranges_get_entry(ranges, value->target)->valid) {
        bound_loop(ranges, find_unsolved_loop(ranges, value));
        return false;
    }
    size_t initial_count = ranges->pending.count;
    const ir_value *user = value->op == IR_READ ? ir_get_operand(value, 0) : value;
    for (unsigned i = 0; needs_operands(value) && i < user->operand_count; i++) {
        ir_value *operand = ir_get_operand(user, i);
        if (operand->type && operand->type->components && !ranges_get_entry(ranges, operand)->valid)
            array_push(arena, &ranges->pending, operand);
    }
    if (ranges->pending.count > initial_count)
        return false;
    bound_value(ranges, value, entry);
    entry->valid = true;
    if (ranges->open_loops)
        array_push(arena, &ranges->tentative, value);
    return true;
}

const struct range_entry *ranges_compute_entry(struct ranges *ranges, ir_value *value)
{
    value = ir_resolve(value);
    struct range_entry *entry = ranges_get_entry(ranges, value);
    if (entry->valid)
        return entry;
    size_t base = ranges->pending.count;
    array_push(ranges->module->arena, &ranges->pending, value);
    while (ranges->pending.count > base)
        if (try_compute_entry(ranges, ranges->pending.items[ranges->pending.count - 1]))
            ranges->pending.count--;
    return entry;
}

struct range get_component_range(struct ranges *ranges, ir_value *value, unsigned component,
                                 const ir_block *block)
{
    component = value->type->components > 1 ? component : 0;
    struct range range = ranges_compute_entry(ranges, value)->components[component];
    /* An edit to the source must also hold in builds where macros change the branches around it. */
    return block && !ranges->program->options->suggest
               ? narrow_by_branches(ranges, value, component, block, range)
               : range;
}

struct range get_range(struct ranges *ranges, ir_value *value, const ir_block *block)
{
    struct range hull = get_component_range(ranges, value, 0, block);
    for (unsigned component = 1; component < value->type->components; component++)
        hull = range_join(hull, get_component_range(ranges, value, component, block));
    return hull;
}

struct range get_length_range(struct ranges *ranges, ir_value *value)
{
    return ranges_compute_entry(ranges, value)->length;
}
