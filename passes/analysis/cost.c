#include "passes/analysis/cost.h"

#include "passes/analysis/conversions.h"
#include "passes/analysis/cost_tracker.h"
#include "passes/analysis/uniformity.h"

#include <math.h>

/* Arithmetic, fetches and latency overlap: the largest counts in full, the others with this weight. */
static const double OVERLAP_WEIGHT = 0.2;

static double get_half_cost_factor(const struct target *target, const ir_value *value)
{
    unsigned components = (unsigned)__builtin_popcount(value->live & ir_get_full_mask(value->type));
    bool is_special = ir_has_trait(value, IR_TRAIT_TRANSCENDENTAL);
    if (is_special || !components || target->half_rate <= 1)
        return 1;
    if (value->precision == IR_LOW && target->low_rate > 0)
        return 1 / target->low_rate;
    if (!target->half_in_pairs)
        return 1 / target->half_rate;
    if (is_op(value, IR_DOT, IR_LENGTH))
        components = value->operands[0]->type->components;
    return ceil(components / 2.0) / components;
}

double get_precision_cost_factor(const struct target *target, const ir_module *module, const ir_value *value)
{
    return target->half_rate > 1 && runs_at_half(module, value) ? get_half_cost_factor(target, value) : 1;
}

double get_value_cost(const struct target *target, const ir_value *value)
{
    bool is_half = value->type->kind == IR_FLOAT && (value->type->bits == 16 || value->precision != IR_HIGH);
    return value->cost * (is_half ? get_half_cost_factor(target, value) : 1);
}

double get_frequency(const struct target *target, const ir_value *value)
{
    return cost_tracker_get_frequency(&(struct cost_tracker){.target = target}, value);
}

double get_fetch_cost(const struct target *target, enum ir_texture_kind kind)
{
    /* Measured on an H200: a texelFetch runs at twice the rate of a sample, and a size query below it. */
    return target->fetch_cost * (kind == IR_FETCH ? 0.5 : kind == IR_TEXTURE_SIZE ? 1.5 : 1);
}

static bool has_memory_latency(const ir_value *value)
{
    if (value->op == IR_TEXTURE)
        return value->texture.kind != IR_TEXTURE_SIZE && value->texture.kind != IR_IMAGE_WRITE;
    const ir_variable *variable = value->op == IR_LOAD ? ir_get_variable(value) : nullptr;
    return variable &&
           (variable->storage == SpvStorageClassUniform || variable->storage == SpvStorageClassStorageBuffer);
}

bool is_branch_kept(const ir_value *construct)
{
    enum { MAX_SELECTED_VALUES = 8 };
    if (construct->op != IR_IF)
        return !construct->flow->blocks[0]->unrolled || construct->flow->breaks.count > 1;
    unsigned size = 0;
    for (unsigned arm = 0; arm < 2; arm++) {
        const ir_block *block = construct->flow->blocks[arm];
        if (block->jump->op != IR_BREAK || block->jump->target != construct)
            return construct->depends != 0 && !construct->block->unrolled;
        for (const ir_value *value = block->first; value != block->jump; value = value->next) {
            size += ir_has_trait(value, IR_TRAIT_COMPUTES) ? __builtin_popcount(value->live) : 0;
            if (size > MAX_SELECTED_VALUES || !ir_has_trait(value, IR_TRAIT_PURE))
                return true;
        }
    }
    return false;
}

/* Returns the time at which all values of `block` are ready, counted in dependent memory accesses. `ready`
 * receives that time by value id. No fetch starts before `earliest`, or before the preceding branches have
 * run. */
static double get_critical_path(const ir_block *block, double earliest, float *ready)
{
    double latest = earliest;
    ir_each_in (value, block) {
        double time = 0;
        for (unsigned i = 0; i < value->operand_count; i++)
            time = MAX(time, ready[value->operands[i]->id]);
        if (ir_has_trait(value, IR_TRAIT_CONSTRUCT)) {
            /* Fetches before a loop delay it only once. */
            double start = MAX(time, value->op == IR_LOOP && is_branch_kept(value) ? latest : earliest);
            time = start;
            for (unsigned i = 0; i < value->flow->block_count; i++) {
                const ir_block *inner = value->flow->blocks[i];
                double executions = is_branch_kept(value) ? inner->frequency / block->frequency : 1;
                time += (get_critical_path(inner, start, ready) - start) * executions;
            }
            earliest = is_branch_kept(value) ? time : earliest;
        } else if (value->op == IR_MERGE_PHI) {
            time = ready[value->target->id];
        } else if (has_memory_latency(value)) {
            time = MAX(time, earliest) + 1;
        }
        ready[value->id] = (float)time;
        latest = MAX(latest, time);
    }
    return latest;
}

/* Whether an equal fetch dominates `value`, so that drivers merge the two. Otherwise records `value`. */
static bool is_redundant_fetch(struct map *fetches, ir_value *value)
{
    if (value->texture.kind == IR_IMAGE_READ || value->texture.kind == IR_IMAGE_WRITE)
        return false;
    uint32_t key[IR_TEXTURE_PART_COUNT + 1] = {value->texture.parts << 8 | value->texture.kind << 1 |
                                               value->texture.projective};
    for (unsigned i = 0; i < value->operand_count; i++)
        key[i + 1] = value->operands[i]->id;
    void **slot = map_get_slot(fetches, key, sizeof key);
    const ir_value *earlier = *slot;
    if (earlier && ir_block_contains(earlier->block, value->block))
        return true;
    *slot = value;
    return false;
}

/* The copies of an unrolled loop share a fetch that does not depend on the counter. */
static double get_fetch_frequency(const ir_value *fetch)
{
    const ir_block *block = fetch->block;
    while (block->unrolled && !(fetch->depends & get_loop_dependence(block->loop_depth)))
        block = block->parent;
    return block->frequency;
}

/* Returns the `order` of the last use of `value`. A use in a loop lasts to the end of the loop. */
static uint32_t find_last_use(const ir_value *value, const uint32_t *ends)
{
    uint32_t end = value->order;
    for (unsigned i = 0; i < value->user_count; i++) {
        const ir_value *user = value->users[i];
        bool leaves_block = user->op == IR_MERGE_PHI && value->order > user->target->order;
        end = MAX(end, leaves_block             ? value->block->jump->order
                       : user->op == IR_COMPOSE ? ends[user->id]
                                                : user->order);
        for (const ir_block *block = user->block; block->loop_depth > value->block->loop_depth;
             block = block->parent)
            end = MAX(end, block->jump->order);
    }
    return end;
}

static unsigned get_register_pressure(struct arena *scratch, ir_module *module)
{
    uint32_t *ends = arena_new(scratch, uint32_t, module->value_count);
    int *deltas = arena_new(scratch, int, module->values.count + 1);
    ir_each_reverse (value, module) {
        if (!value->block || !value->type->components)
            continue;
        ends[value->id] = find_last_use(value, ends);
        if (is_op(value, IR_COMPOSE, IR_READ, IR_ADDRESS) || value->type->kind == IR_BOOL || !value->depends)
            continue;
        int halves = __builtin_popcount(value->live) * (runs_at_half(module, value) ? 1 : 2);
        deltas[value->order] += halves;
        deltas[ends[value->id]] -= halves;
    }
    int live_halves = 0, peak = 0;
    for (size_t order = 0; order < module->values.count; order++) {
        live_halves += deltas[order];
        peak = MAX(peak, live_halves);
    }
    return (unsigned)(peak + 1) / 2;
}

static struct cost_tracker track_module(const struct target *target, ir_module *module)
{
    struct cost_tracker tracker = {.target = target,
                                   .module = module,
                                   .arena = arena_create_scratch(module->arena),
                                   .records_costs = true};
    ir_each (value, module)
        value->cost = 0;
    ir_each (value, module)
        if (ir_has_effect(value) || ir_has_trait(value, IR_TRAIT_CONSTRUCT))
            cost_tracker_add_use(&tracker, value, UINT16_MAX);
    return tracker;
}

void analyze_costs(const struct target *target, ir_module *module)
{
    arena_clear(track_module(target, module).arena);
}

struct cost get_module_cost(const struct target *target, ir_module *module)
{
    struct cost_tracker tracker = track_module(target, module);
    struct arena *scratch = tracker.arena;
    struct cost cost = {.arithmetic = tracker.total + get_total_conversion_cost(target, module),
                        .registers = get_register_pressure(scratch, module)};
    struct map fetches = {.arena = scratch};
    ir_each (value, module) {
        if (value->op == IR_TEXTURE && !is_redundant_fetch(&fetches, value))
            cost.fetches += get_fetch_cost(target, value->texture.kind) * get_fetch_frequency(value);
        else if (value->op == IR_LOAD && has_memory_latency(value))
            cost.fetches += get_fetch_cost(target, IR_FETCH) * value->block->frequency;
        if (value->op == IR_READ && ir_get_variable(value)->storage == SpvStorageClassInput &&
            module->stage == STAGE_FRAGMENT &&
            !ir_find_address_decoration(value->operands[0], SpvDecorationBuiltIn))
            cost.interpolation += __builtin_popcount(cost_tracker_get_used_mask(&tracker, value)) *
                                  target->varying_cost /
                                  (!(value->depends & IR_ON_VARYING) ? 2
                                   : runs_at_half(module, value)     ? target->half_varying_rate
                                                                     : 1);
    }
    /* Each register beyond target->registers leaves fewer waves to hide latency. */
    double occupancy_factor = MAX(1, (double)cost.registers / target->register_count);
    cost.latency = get_critical_path(module->body, 0, arena_new(scratch, float, module->value_count)) *
                   target->fetch_latency * occupancy_factor;
    double work = cost.arithmetic + cost.interpolation, largest = MAX(work, MAX(cost.fetches, cost.latency));
    cost.total = 1 + largest + OVERLAP_WEIGHT * (work + cost.fetches + cost.latency - largest);
    arena_clear(scratch);
    return cost;
}

double get_pixel_cost(const struct program *program)
{
    const struct target *target = program->options->target;
    return get_module_cost(target, program->stages[STAGE_FRAGMENT].module).total +
           get_module_cost(target, program->stages[STAGE_VERTEX].module).total * get_vertex_ratio(program);
}
