/* Propagates constant and duplicate components, moves work to the vertex stage, then removes what is no
 * longer read and packs the rest. Between other stages, it only removes whole dead varyings. */
#include "passes/varyings/varyings.h"

#include "passes/analysis/cost.h"
#include "passes/analysis/refresh.h"
#include "passes/program/checkpoint.h"
#include "passes/varyings/internal.h"

#include <math.h>

const struct rule varying_rules[VARYING_RULE_COUNT] = {
    [RULE_MISMATCH] = {"stage-mismatch", "linked stages must agree on their varyings", .flags = RULE_EXACT},
    [RULE_DEAD] = {"dead-varying", "an unread varying need not be computed", .flags = RULE_EXACT},
    [RULE_CONSTANT] = {"constant-varying", "a constant needs no interpolation"},
    [RULE_DUPLICATE] = {"duplicate-varying", "another varying holds the same value", .flags = RULE_EXACT},
    [RULE_PACK] = {"pack-varyings", "small varyings can share a slot", .flags = RULE_EXACT},
    [RULE_AFFINE] = {"affine-to-vertex", "affine math can run per vertex and be interpolated"},
    [RULE_FLAT] = {"flat-to-vertex", "math that is constant across a primitive can run per vertex"},
};

/* Returns whether a move rule is enabled, and the vertex stage's dialect includes the fragment stage's. */
static bool can_move(const struct stage_boundary *boundary)
{
    const struct dialect *from = &boundary->producer->dialect, *to = &boundary->consumer->dialect;
    return boundary->producer->stage == STAGE_VERTEX && boundary->consumer->stage == STAGE_FRAGMENT &&
           from->version >= to->version && from->es == to->es &&
           (is_varying_rule_enabled(boundary, RULE_AFFINE) || is_varying_rule_enabled(boundary, RULE_FLAT));
}

static struct stage_boundary *refresh_boundary(struct program *program, enum stage stage)
{
    refresh_module(program->stages[stage].module);
    refresh_module(program->stages[find_next_stage(program, stage)].module);
    return find_boundary(program, stage);
}

static bool compact_varyings(struct program *program, enum stage stage, struct varying_usage *usage)
{
    struct stage_boundary *boundary = find_boundary(program, stage);
    bool changed = propagate_varyings(boundary);
    if (changed)
        boundary = refresh_boundary(program, stage);
    if (!pack_varyings(boundary, usage))
        return changed;
    refresh_boundary(program, stage);
    return true;
}

static bool is_move(const struct finding *finding)
{
    return finding->rule == &varying_rules[RULE_AFFINE] || finding->rule == &varying_rules[RULE_FLAT];
}

static void distribute_saving(struct program *program, size_t first_finding, double saving)
{
    size_t move_count = 0;
    for (size_t i = first_finding; i < program->findings.count; i++)
        move_count += is_move(&program->findings.items[i]);
    for (size_t i = first_finding; i < program->findings.count; i++)
        if (is_move(&program->findings.items[i]))
            program->findings.items[i].saving = saving / (double)move_count;
}

/* Restores `start`, and moves work to the vertex stage within `limits`. */
static enum move_result try_moves(struct program *program, const struct checkpoint *start,
                                  struct varying_usage before, struct move_limits limits)
{
    /* The slots that every implementation of the dialect has. */
    unsigned max_slots =
        dialect_has_version(&program->stages[STAGE_FRAGMENT].module->dialect, 130, 300, 40) ? 15 : 8;
    program_restore(program, start);
    enum move_result result = move_to_vertex(program, limits, 4 * MAX(max_slots, before.slots));
    if (result != MOVE_DONE)
        return result;
    struct varying_usage after;
    refresh_boundary(program, STAGE_VERTEX);
    compact_varyings(program, STAGE_VERTEX, &after);
    bool fits =
        after.slots <= max_slots || (after.slots <= before.slots && after.components <= before.components);
    return fits ? MOVE_DONE : MOVE_OVERFLOW;
}

/* Finds limits that fit, by bisection. A higher penalty drops the least useful moves first, and a smaller
 * extent keeps the earliest of equally useful ones. */
static struct move_limits search_limits(struct program *program, const struct checkpoint *start,
                                        struct varying_usage before)
{
    enum { BISECTION_STEPS = 6 };
    struct move_limits low = {0.0625, 0}, high = {64, 1};
    for (int i = 0; i < BISECTION_STEPS; i++) {
        struct move_limits limits = {sqrt(low.penalty * high.penalty), 1};
        (try_moves(program, start, before, limits) == MOVE_OVERFLOW ? &low : &high)->penalty = limits.penalty;
    }
    low.penalty /= 2;
    for (int i = 0; i < BISECTION_STEPS; i++) {
        struct move_limits limits = {low.penalty, (low.extent + high.extent) / 2};
        (try_moves(program, start, before, limits) == MOVE_OVERFLOW ? &high : &low)->extent = limits.extent;
    }
    return low;
}

static bool move_if_profitable(struct program *program)
{
    struct checkpoint start = program_save(program);
    size_t first_finding = program->findings.count;
    double initial_cost = get_pixel_cost(program);
    struct varying_usage before;
    pack_varyings(find_boundary(program, STAGE_VERTEX), &before);

    enum move_result result = try_moves(program, &start, before, (struct move_limits){0, 1});
    if (result == MOVE_OVERFLOW)
        result = try_moves(program, &start, before, search_limits(program, &start, before));
    double saving = result == MOVE_DONE ? initial_cost - get_pixel_cost(program) : 0;
    if (saving > 0)
        distribute_saving(program, first_finding, saving);
    else
        program_restore(program, &start);
    return saving > 0;
}

static bool optimize_boundary(struct program *program, enum stage stage)
{
    struct stage_boundary *boundary = find_boundary(program, stage);
    if (boundary->producer->dialect.fixed_output || boundary->consumer->dialect.fixed_output ||
        boundary->aliased)
        return false;
    bool changed = propagate_varyings(boundary);
    if (changed)
        boundary = refresh_boundary(program, stage);
    struct varying_usage usage;
    return (can_move(boundary) && move_if_profitable(program)) || compact_varyings(program, stage, &usage) ||
           changed;
}

/* A consumer that never declared the removed varyings is unchanged, and can keep its source text. */
static bool is_stage_changed(const struct program *program, enum stage stage, size_t first_finding)
{
    /* Direct3D matches two signatures by order, so both stages must be written. */
    bool changed = program->stages[stage].module->dialect.api == API_DIRECT3D;
    array_each (variable, &program->stages[stage].module->variables)
        changed |= (*variable)->added || (*variable)->removed;
    for (size_t i = first_finding; i < program->findings.count; i++)
        changed |= program->findings.items[i].stage == stage;
    return changed;
}

static bool run_varyings(struct program *program)
{
    bool changed = false;
    /* Later stages go first, since an input that they stop reading is dead in the earlier ones. */
    for (int stage = STAGE_GEOMETRY; stage >= STAGE_VERTEX && program->options->link; stage--) {
        enum stage next = find_next_stage(program, stage);
        size_t first_finding = program->findings.count;
        if (!program->stages[stage].module || next == STAGE_COUNT || !optimize_boundary(program, stage))
            continue;
        changed = program->stages[stage].must_emit = true;
        program->stages[next].must_emit |= is_stage_changed(program, next, first_finding);
    }
    return changed;
}

const struct pass varyings_pass = {.name = "varyings",
                                   .run_program = run_varyings,
                                   .rules = varying_rules,
                                   .rule_count = VARYING_RULE_COUNT};
