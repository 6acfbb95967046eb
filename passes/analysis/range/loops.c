/* The ranges of loop phis: by simulating a short loop, else by widening to a fixed point. */
#include "passes/analysis/range/cache.h"

#include <string.h>

enum { MAX_SIMULATED_COUNT = 32, MAX_OPEN_LOOPS = 32 };
/* The first rounds join without widening, the next widen to 0 or 1, and the rest widen to infinity. */
enum { EXACT_ROUNDS = 1, THRESHOLD_ROUNDS = 3, MAX_ROUNDS = 8 };

struct phi_ranges {
    ir_value *phi;
    struct range_entry *next, *seen; /* in the next iteration, and in all so far */
};

struct loop_solver {
    struct ranges *ranges;
    ir_value *loop;
    ARRAY(struct phi_ranges) phis; /* the numeric ones */
    size_t tentative_start;
    ir_value *counter; /* if its range is known in advance */
};

/* Sets `range` to the values of the counter, including the final one. Returns false if unknown. */
static bool get_counter_range(struct ranges *ranges, const struct ir_loop_info *info, struct range *range)
{
    struct range start = get_range(ranges, info->start, nullptr),
                 limit = get_range(ranges, info->limit, nullptr);
    bool increases = info->step > 0 && (info->compare == IR_LT || info->compare == IR_LE);
    bool decreases = info->step < 0 && (info->compare == IR_GT || info->compare == IR_GE);
    if ((!increases && !decreases) || start.maybe_nan || start.maybe_infinite)
        return false;
    const ir_type *type = info->counter->type;
    if (type->kind != IR_FLOAT && (info->compare == IR_LT || info->compare == IR_GT))
        limit = make_range(limit.low + decreases, limit.high - increases);
    struct range last = type->kind != IR_FLOAT
                            ? make_range(limit.low + info->step, limit.high + info->step)
                            : range_apply(IR_ADD, limit, make_range(info->step, info->step),
                                          get_float_bits(ranges, info->counter));
    *range = increases ? make_range(start.outer_low, MAX(start.outer_high, last.outer_high))
                       : make_range(MIN(start.outer_low, last.outer_low), start.outer_high);
    return range_contains(get_type_range(get_scalar_type(type)), *range);
}

int64_t get_max_trip_count(struct ranges *ranges, const ir_value *loop)
{
    struct ir_loop_info info;
    struct range range;
    if (!ir_analyze_loop(loop, &info))
        return -1;
    /* `info.trip_count` was computed at fp32. */
    bool is_half = info.counter->type->kind == IR_FLOAT && get_float_bits(ranges, info.counter) == 16;
    if (info.trip_count >= 0 && !is_half)
        return info.trip_count;
    if (!get_counter_range(ranges, &info, &range))
        return -1;
    double step = fabs(info.step), trip_count = floor((range.high - range.low) / step);
    if (info.counter->type->kind == IR_FLOAT) {
        /* Rounding may shorten each step of a float counter by this fraction. */
        double loss = get_max_abs(range) * get_epsilon(is_half ? 16 : 32) / step;
        trip_count = loss < 0.5 ? ceil((trip_count + 1) / (1 - loss)) : INFINITY;
    }
    return trip_count < 1e6 ? (int64_t)trip_count : -1;
}

/* Invalidates the entries inside the loop that were computed from tentative ranges. */
static void discard_tentative(struct loop_solver *solver)
{
    struct ranges *ranges = solver->ranges;
    size_t kept = solver->tentative_start;
    ranges->budget -= (int64_t)(ranges->tentative.count - kept + solver->phis.count);
    for (size_t i = kept; i < ranges->tentative.count; i++) {
        ir_value *value = ranges->tentative.items[i];
        if (value->block && ir_block_contains(solver->loop->flow->blocks[0], value->block))
            ranges_get_entry(ranges, value)->valid = false;
        else
            ranges->tentative.items[kept++] = value;
    }
    ranges->tentative.count = solver->tentative_start = kept;
}

/* Fills `next` with the ranges after one more iteration. */
static void run_iteration(struct loop_solver *solver)
{
    array_each (item, &solver->phis)
        bound_phi(solver->ranges, item->phi, item->phi->operand_count > 1, item->phi->operand_count,
                  item->next);
    discard_tentative(solver);
}

static void assume_entry(struct ranges *ranges, ir_value *phi, const struct range_entry *assumed)
{
    struct range_entry *entry = memcpy(ranges_get_entry(ranges, phi), assumed, get_entry_size(phi));
    entry->valid = true;
}

static bool simulate_loop(struct loop_solver *solver, int64_t trip_count)
{
    for (; trip_count > 0 && solver->ranges->budget > 0; trip_count--) {
        run_iteration(solver);
        array_each (item, &solver->phis) {
            range_entry_join(item->seen, item->next, item->phi->type);
            assume_entry(solver->ranges, item->phi, item->next);
        }
    }
    array_each (item, &solver->phis)
        assume_entry(solver->ranges, item->phi, item->seen);
    return trip_count == 0;
}

/* The thresholds are 0 and 1, because rules mostly test signs and the unit interval. */
static double get_next_threshold(double bound, unsigned round)
{
    return round >= THRESHOLD_ROUNDS || bound > 1 ? INFINITY : bound > 0 ? 1 : 0;
}

static struct range widen_range(struct range old, struct range grown, unsigned round, struct range type_range)
{
    if (grown.outer_low < old.outer_low || grown.low < old.low)
        grown.low = grown.outer_low = MAX(type_range.low, -get_next_threshold(-grown.outer_low, round));
    if (grown.outer_high > old.outer_high || grown.high > old.high)
        grown.high = grown.outer_high = MIN(type_range.high, get_next_threshold(grown.outer_high, round));
    grown.maybe_infinite |= type_range.maybe_infinite && (grown.low < old.low || grown.high > old.high) &&
                            isinf(get_max_abs(grown));
    return grown;
}

static bool widen_until_stable(struct loop_solver *solver)
{
    for (unsigned round = 0; round < MAX_ROUNDS && solver->ranges->budget > 0; round++) {
        bool changed = false;
        run_iteration(solver);
        array_each (item, &solver->phis) {
            ir_value *phi = item->phi;
            struct range_entry *entry = ranges_get_entry(solver->ranges, phi);
            const struct range_entry *old = memcpy(item->seen, entry, get_entry_size(phi));
            if (phi == solver->counter || !range_entry_join(entry, item->next, phi->type))
                continue;
            changed = true;
            if (round < EXACT_ROUNDS)
                continue;
            for (unsigned i = 0; i < phi->type->components; i++)
                entry->components[i] = widen_range(old->components[i], entry->components[i], round,
                                                   get_type_range(get_scalar_type(phi->type)));
            entry->length = widen_range(old->length, entry->length, THRESHOLD_ROUNDS, ANY_LENGTH);
        }
        if (!changed)
            return true;
    }
    return false;
}

/* Narrows `phi` if the loop adds a term to it up to `trip_count` times. */
static void bound_sum(struct ranges *ranges, ir_value *phi, int64_t trip_count)
{
    ir_value *next = phi->operand_count == 2 ? ir_get_operand(phi, 1) : phi;
    if (next->op != IR_ADD || phi->type->kind != IR_FLOAT ||
        (ir_get_operand(next, 0) != phi && ir_get_operand(next, 1) != phi))
        return;
    struct range_entry *entry = ranges_get_entry(ranges, phi);
    unsigned bits = MIN(get_float_bits(ranges, next), get_float_bits(ranges, phi));
    if (bits == 16 && trip_count > 256)
        return;
    for (unsigned i = 0; i < phi->type->components; i++) {
        struct range term = get_operand_range(ranges, next, ir_get_operand(next, 0) == phi, i);
        struct range added = range_apply(IR_MUL, term, make_range(0, (double)trip_count), 32);
        struct range sum = range_apply(IR_ADD, get_operand_range(ranges, phi, 0, i), added, 32);
        sum = range_add_error(sum, 2 * get_max_abs(sum) * (double)trip_count * get_epsilon(bits));
        entry->components[i] = range_meet(entry->components[i], range_apply(IR_CONVERT, sum, sum, bits));
    }
    entry->length = range_meet(entry->length, range_entry_get_length(entry, phi->type));
}

static bool solve_loop(struct loop_solver *solver)
{
    struct ranges *ranges = solver->ranges;
    int64_t trip_count = get_max_trip_count(ranges, solver->loop);
    struct ir_loop_info info;
    struct range range;
    array_each (item, &solver->phis)
        bound_phi(ranges, item->phi, 0, 1, item->seen);
    array_each (item, &solver->phis)
        assume_entry(ranges, item->phi, item->seen);
    bool bounded = ir_analyze_loop(solver->loop, &info) && get_counter_range(ranges, &info, &range);
    bool simulated =
        trip_count >= 0 && trip_count <= MAX_SIMULATED_COUNT && simulate_loop(solver, trip_count);
    if (bounded) {
        struct range_entry *counter = ranges_get_entry(ranges, info.counter);
        counter->components[0] = simulated ? range_meet(counter->components[0], range) : range;
        counter->length = range_entry_get_length(counter, info.counter->type);
        solver->counter = info.counter;
    }
    if (simulated)
        return true;
    if (!widen_until_stable(solver))
        return false;
    for (size_t i = 0; trip_count >= 0 && i < solver->phis.count; i++)
        bound_sum(ranges, solver->phis.items[i].phi, trip_count);
    discard_tentative(solver);
    return true;
}

static struct loop_solver create_solver(struct ranges *ranges, ir_value *loop)
{
    struct arena *arena = ranges->module->arena;
    struct loop_solver solver = {.ranges = ranges, .loop = loop, .tentative_start = ranges->tentative.count};
    array_each (phi, &loop->flow->loop_phis)
        if ((*phi)->type->components && !(*phi)->replacement)
            array_push(arena, &solver.phis,
                       (struct phi_ranges){*phi, arena_alloc(arena, 1, get_entry_size(*phi)),
                                           arena_alloc(arena, 1, get_entry_size(*phi))});
    return solver;
}

void bound_loop(struct ranges *ranges, ir_value *loop)
{
    struct arena *arena = ranges->module->arena;
    struct loop_solver solver = create_solver(ranges, loop);

    ranges_get_entry(ranges, loop)->valid = true;
    ranges->open_loops++;
    bool found = ranges->open_loops <= MAX_OPEN_LOOPS && ranges->budget > 0 && solve_loop(&solver);
    ranges->open_loops--;
    array_each (item, &solver.phis) {
        struct range_entry *entry = ranges_get_entry(ranges, item->phi);
        if (!found && item->phi != solver.counter)
            range_entry_reset(entry, item->phi->type);
        entry->valid = true;
        array_push(arena, &ranges->tentative, item->phi);
    }
    array_push(arena, &ranges->tentative, loop);
    if (!ranges->open_loops)
        ranges->tentative.count = 0;
}

void ranges_leave_loop(struct ranges *ranges, ir_value *loop)
{
    uint32_t end = loop->flow->blocks[0]->last->order;
    for (uint32_t i = loop->order; i <= end; i++)
        ranges_get_entry(ranges, ranges->module->values.items[i])->valid = false;
    ranges->budget += (MAX_SIMULATED_COUNT + MAX_ROUNDS) * (int64_t)(end - loop->order);
}

void ranges_enter_iteration(struct ranges *ranges, ir_value *loop, bool is_first)
{
    struct loop_solver solver = create_solver(ranges, loop);
    /* Solve the outer loops first, since that would invalidate the ranges assumed here. */
    for (ir_value *outer = ir_find_loop(loop->block); outer; outer = ir_find_loop(outer->block))
        if (outer->flow->loop_phis.count)
            ranges_compute_entry(ranges, outer->flow->loop_phis.items[0]);
    if (is_first)
        array_each (item, &solver.phis)
            bound_phi(ranges, item->phi, 0, 1, item->next);
    else
        run_iteration(&solver);
    ranges_leave_loop(ranges, loop);
    ranges_get_entry(ranges, loop)->valid = true;
    array_each (item, &solver.phis)
        assume_entry(ranges, item->phi, item->next);
}
