/* Issues fetches before the branches that would delay them.
 *
 * A driver overlaps the fetches of one block, but moves none across a branch. The level of a value is the
 * number of serial memory latencies before it is available. A fetch moves up if that lowers its level. */
#include "passes/flatten/rules.h"

#include "passes/analysis/cost.h"
#include "passes/analysis/uniformity.h"
#include "passes/program/facts/facts.h"
#include "passes/support/text.h"

enum { MAX_BRANCHES_CROSSED = 4, MAX_MOVED_COMPONENTS = 16, MAX_DISTANCE = 1000 };

/* GPUs have at least two texture units for each pixel that they can write in a cycle. */
constexpr double FREE_FETCHES = 2;
/* Other waves are not always ready to run, so only this fraction of their work hides latency. */
constexpr double HIDDEN_SHARE = 0.5;

struct fetch_scheduler {
    struct program *program;
    ir_module *module;
    const struct target *target;
    const uint32_t *ready;
    unsigned *levels;    /* by id; for a construct, the level of the code before it */
    bool *is_barrier;    /* by id of a construct: it discards, jumps out, loops or has side effects */
    bool *always_read;   /* by variable */
    unsigned registers;  /* still available */
    double slack;        /* the latency that other work does not hide */
    double idle_sampler; /* the sampler time available for speculative fetches */
    bool changed;
};

static bool is_fetch(const ir_value *value)
{
    return is_texture_read(value) && value->texture.kind != IR_TEXTURE_SIZE;
}

static unsigned get_operand_level(const struct fetch_scheduler *scheduler, const ir_value *value)
{
    unsigned level = 0;
    for (unsigned i = 0; i < value->operand_count; i++)
        level = MAX(level, scheduler->levels[value->operands[i]->id]);
    return level;
}

/* Sets the levels in `block`, which starts at level `start`, and returns its final level. */
static unsigned assign_levels(struct fetch_scheduler *scheduler, const ir_block *block, unsigned start,
                              bool *is_barrier)
{
    unsigned now = start, end = start;
    ir_each_in (value, block) {
        unsigned level = get_operand_level(scheduler, value);
        if (ir_has_trait(value, IR_TRAIT_CONSTRUCT)) {
            bool *is_own_barrier = &scheduler->is_barrier[value->id];
            unsigned entry = MAX(now, level), reached = entry;
            *is_own_barrier = value->op == IR_LOOP;
            level = now;
            for (unsigned i = 0; i < value->flow->block_count; i++) {
                unsigned inner = assign_levels(scheduler, value->flow->blocks[i], entry, is_own_barrier);
                reached = MAX(reached, inner);
            }
            now = is_branch_kept(value) ? MAX(now, reached) : now;
            *is_barrier |= *is_own_barrier;
        } else if (is_fetch(value)) {
            level = MAX(level, now) + 1;
            if (!block->owner && ir_get_variable(value) && !*is_barrier)
                scheduler->always_read[ir_get_variable(value)->id] = true;
        } else {
            *is_barrier |= ir_has_trait(value, IR_TRAIT_JUMP)
                               ? value->op != IR_BREAK || value->target != block->owner
                               : value->op == IR_OPAQUE;
        }
        scheduler->levels[value->id] = level;
        end = MAX(end, MAX(level, now));
    }
    return end;
}

/* Returns the construct at or before `from` that `fetch` should precede, or null if none lowers its level. */
static ir_value *find_destination(const struct fetch_scheduler *scheduler, const ir_value *fetch,
                                  ir_value *from)
{
    uint32_t ready = 0;
    for (unsigned i = 0; i < fetch->operand_count; i++)
        ready = MAX(ready, scheduler->ready[fetch->operands[i]->id]);
    unsigned best = scheduler->levels[fetch->id] - 1, earliest = get_operand_level(scheduler, fetch),
             crossed = 0;
    ir_value *destination = nullptr;
    for (ir_value *value = from; value && value->order > ready && best > earliest; value = value->previous) {
        if (value->op == IR_OPAQUE || value->order + MAX_DISTANCE < from->order)
            break;
        if (!ir_has_trait(value, IR_TRAIT_CONSTRUCT) ||
            (!scheduler->is_barrier[value->id] && !is_branch_kept(value)))
            continue;
        if ((scheduler->is_barrier[value->id] && value != fetch->block->owner) ||
            crossed++ == MAX_BRANCHES_CROSSED)
            break;
        if (scheduler->levels[value->id] < best) {
            best = MAX(scheduler->levels[value->id], earliest);
            destination = value;
        }
    }
    return destination;
}

/* OpenGL defines reads of unbound textures. In other APIs the branch may be what prevents such a read. */
static bool is_bound(const struct fetch_scheduler *scheduler, const ir_value *fetch)
{
    enum api api = scheduler->module->dialect.api;
    return api == API_GL || api == API_GLES || scheduler->always_read[ir_get_variable(fetch)->id] ||
           facts_get(scheduler->program->options->facts, scheduler->module, fetch)->always_bound;
}

static bool has_fixed_descriptor(const ir_value *handle)
{
    if (handle->op != IR_ADDRESS && handle->op != IR_READ && handle->op != IR_OPAQUE_PURE)
        return handle->op == IR_CONSTANT;
    for (unsigned i = 0; i < handle->operand_count; i++)
        if (!has_fixed_descriptor(handle->operands[i]))
            return false;
    return true;
}

/* A sample accepts any coordinate, but a texelFetch must be in bounds. */
static bool may_speculate(const ir_value *fetch, const ir_block *block)
{
    return fetch->texture.kind != IR_FETCH && ir_get_variable(fetch) &&
           has_fixed_descriptor(ir_get_texture_part(fetch, IR_IMAGE)) && can_hoist(fetch, block);
}

/* Returns the cost of `value` and of its share of the operands that `arm` computes. */
static double get_tree_cost(const struct fetch_scheduler *scheduler, const ir_value *value,
                            const ir_block *arm)
{
    double work = get_value_work(scheduler->target, value);
    for (unsigned i = 0; i < value->operand_count; i++)
        if (value->operands[i]->block == arm)
            work += get_tree_cost(scheduler, value->operands[i], arm) / value->operands[i]->user_count;
    return work;
}

/* Speculates all leading fetches of `arm`, or none, since one remaining fetch keeps the latency. */
static bool speculate_arm(struct fetch_scheduler *scheduler, ir_value *branch, ir_block *arm)
{
    unsigned first_level = MAX(scheduler->levels[branch->id], get_operand_level(scheduler, branch)) + 1,
             components = 0;
    ir_values fetches = {};
    ir_value *unbound = nullptr;
    double work = 0;
    ir_each_in (value, arm) {
        if (ir_has_trait(value, IR_TRAIT_CONSTRUCT) &&
            (scheduler->is_barrier[value->id] || is_branch_kept(value)))
            break;
        if (!is_fetch(value) || scheduler->levels[value->id] > first_level)
            continue;
        components += __builtin_popcount(value->live);
        if (components > scheduler->registers || !may_speculate(value, branch->block) ||
            !find_destination(scheduler, value, branch))
            return false;
        unbound = is_bound(scheduler, value) ? unbound : value;
        work += get_tree_cost(scheduler, value, arm);
        array_push(scheduler->module->arena, &fetches, value);
    }
    double skip_chance = get_skip_probability(branch->operands[0]), frequency = branch->block->frequency;
    double hidden = (1 - skip_chance) * scheduler->target->fetch_latency * frequency,
           wasted = skip_chance * work * frequency;
    double saving = MIN(hidden, scheduler->slack - wasted);
    /* In a sampler-bound shader each wasted fetch has its full cost, and whole regions may skip the arm. */
    double sampling = fetches.count * scheduler->target->fetch_cost * (frequency - arm->frequency);
    if (!fetches.count || saving <= wasted || sampling > scheduler->idle_sampler)
        return false;

    struct finding finding = {
        .rule = &flatten_rules[RULE_LIFT_FETCH], .before = fetches.items[0], .saving = saving};
    if (unbound) {
        finding.kind = FINDING_WITHHELD;
        finding.waits_for =
            arena_printf(scheduler->module->arena, "texture %s bound", ir_get_variable(unbound)->name);
    }
    program_report(scheduler->program, scheduler->module, finding);
    if (unbound)
        return false;
    array_each (fetch, &fetches)
        hoist_before(scheduler->target, *fetch, find_destination(scheduler, *fetch, branch));
    scheduler->registers -= components;
    scheduler->slack -= hidden + wasted;
    scheduler->idle_sampler -= sampling;
    return true;
}

/* Moves up a `fetch` that follows a branch. It executes anyway, so this costs only registers. */
static void hoist_fetch(struct fetch_scheduler *scheduler, ir_value *fetch)
{
    unsigned components = __builtin_popcount(fetch->live);
    ir_value *destination =
        components <= scheduler->registers ? find_destination(scheduler, fetch, fetch) : nullptr;
    if (!destination || value_is_immovable(fetch))
        return;
    ir_move(fetch, destination->block, destination);
    scheduler->registers -= components;
    scheduler->changed = true;
    double saving = MIN(scheduler->slack, scheduler->target->fetch_latency * fetch->block->frequency);
    program_report(
        scheduler->program, scheduler->module,
        (struct finding){.rule = &flatten_rules[RULE_LIFT_FETCH], .before = fetch, .saving = saving});
}

bool speculate_fetches(struct program *program, ir_module *module)
{
    const struct target *target = program->options->target;
    if (!is_rule_enabled(program, &flatten_rules[RULE_LIFT_FETCH]) || !has_branches(module) ||
        !contains_op(module, IR_TEXTURE))
        return false;
    struct cost cost = get_module_cost(target, module);
    double work = cost.arithmetic + cost.interpolation;
    struct fetch_scheduler scheduler = {program, module, target,
                                        .slack = cost.latency - HIDDEN_SHARE * MAX(work, cost.fetches)};
    if (scheduler.slack <= 0 || cost.registers >= target->register_count)
        return false;
    scheduler.registers = MIN(target->register_count - cost.registers, MAX_MOVED_COMPONENTS);
    scheduler.idle_sampler = MAX(work, FREE_FETCHES * target->fetch_cost) - cost.fetches;
    scheduler.ready = find_ready_positions(module);
    scheduler.levels = arena_new(module->arena, unsigned, module->value_count);
    scheduler.is_barrier = arena_new(module->arena, bool, module->value_count);
    scheduler.always_read = arena_new(module->arena, bool, module->variables.count);
    assign_levels(&scheduler, module->body, 0, &(bool){false});

    ir_values emptied = {};
    uint32_t last_order = 0;
    ir_each (value, module) {
        if (scheduler.slack <= 0 || value->order <= last_order)
            continue;
        if (is_fetch(value))
            hoist_fetch(&scheduler, value);
        if (value->op != IR_IF || value->flow->control & SpvSelectionControlDontFlattenMask)
            continue;
        bool moved = speculate_arm(&scheduler, value, value->flow->blocks[0]);
        if (speculate_arm(&scheduler, value, value->flow->blocks[1]) || moved) {
            array_push(module->arena, &emptied, value);
            last_order = value->flow->blocks[1]->last->order;
        }
    }
    array_each (branch, &emptied)
        if (!scheduler.is_barrier[(*branch)->id])
            flatten_if_cheaper(program, module, *branch);
    return scheduler.changed || emptied.count;
}
