#include "passes/fetches/fetches.h"

#include "passes/analysis/motion.h"
#include "passes/analysis/refresh.h"
#include "passes/analysis/uniformity.h"
#include "passes/fetches/rules.h"
#include "passes/program/checkpoint.h"

const struct rule fetch_rules[FETCH_RULE_COUNT] = {
    [RULE_REPEATED_FETCH] = {"repeated-fetch", "the same texel was fetched already", .flags = RULE_EXACT},
    [RULE_MERGE_TAPS] = {"merge-taps", "one linear fetch between two texels gives their weighted sum"},
    [RULE_HARDWARE_BILINEAR] = {"hardware-bilinear",
                                "a linear sampler interpolates between texels at no cost"},
    [RULE_GATHER] = {"gather", "one gather reads a channel of four adjacent texels"},
    [RULE_TEXEL_OFFSET] = {"texel-offset", "the sampler adds constant texel offsets at no cost"},
    [RULE_UNROLL] = {"unroll-loop", "values that depend only on the loop counter become constants",
                     .flags = RULE_EXACT | RULE_RESTRUCTURES | RULE_UNROLLS},
};

enum { MAX_TRIP_COUNT = 129, MAX_SHORT_TRIP_COUNT = 8, MAX_SHORT_VALUES = 3000, MAX_ATTEMPTS = 8 };

/* The fraction of a loop's cost that unrolling must save to justify the longer code. */
constexpr double MIN_UNROLL_GAIN = 0.005;

static bool refresh_if_changed(struct program *program, ir_module *module, bool changed)
{
    if (changed)
        refresh_stage(program, module);
    return changed;
}

static bool combine_taps(struct program *program, ir_module *module)
{
    struct grid_set grids = find_grids(program, module);
    if (!grids.list.count)
        return false;
    bool merged = merge_taps(&grids);
    return refresh_if_changed(program, module, gather_taps(&grids) || merged);
}

/* Returns whether each loop iteration moves the coordinate of `fetch`, equally in all invocations. */
static bool has_uniform_stride(struct map *polynomials, const ir_value *fetch)
{
    ir_value *coordinate = ir_get_texture_part(fetch, IR_COORDINATE);
    if (coordinate->op == IR_CLAMP && fetch->texture.kind == IR_FETCH)
        coordinate = coordinate->operands[0];
    bool moves = false;
    for (unsigned axis = 0; axis < 2; axis++) {
        const struct polynomial *sum = get_polynomial(polynomials, coordinate, axis);
        for (const struct monomial *term = sum->terms; term < sum->terms + sum->count; term++) {
            uint32_t depends = 0;
            for (unsigned i = 0; i < term->count; i++)
                depends |= term->factors[i].value->depends;
            bool is_phi = term->count == 1 && term->factors[0].value->op == IR_LOOP_PHI;
            if (depends >= IR_ON_LOOP && get_dependence_uniformity(depends) == UNIFORMITY_INVOCATION &&
                !is_phi)
                return false;
            moves |= depends >= IR_ON_LOOP;
        }
    }
    return moves;
}

static bool has_strided_taps(struct map *polynomials, const ir_value *loop)
{
    ir_each_in (value, loop->flow->blocks[0])
        if (value->op == IR_LOOP ? has_strided_taps(polynomials, value)
                                 : is_grid_fetch(value) && has_uniform_stride(polynomials, value))
            return true;
    return false;
}

static ir_value *find_tap_loop(ir_module *module, unsigned skip_count)
{
    struct map polynomials = {.arena = module->arena};
    uint32_t end = 0;
    ir_each (value, module) {
        if (value->op != IR_LOOP || value->order < end || !get_unrolled_size(value, MAX_TRIP_COUNT, 0) ||
            !has_strided_taps(&polynomials, value) || !may_unroll(module, value))
            continue;
        if (!skip_count--)
            return value;
        end = value->flow->blocks[0]->last->order;
    }
    return nullptr;
}

/* Deduplicates the withheld findings from index `first` on, since each attempt reports them again. */
static void remove_duplicate_findings(struct program *program, size_t first)
{
    struct map seen = {.arena = program->arena};
    size_t kept = first;
    for (size_t i = first; i < program->findings.count; i++) {
        struct finding finding = program->findings.items[i];
        uintptr_t key[] = {(uintptr_t)finding.rule, (uintptr_t)finding.source_location.file,
                           finding.source_location.line};
        void **slot = map_get_slot(&seen, key, sizeof key);
        if (finding.kind == FINDING_REWRITE || !*slot)
            program->findings.items[kept++] = finding;
        *slot = program;
    }
    program->findings.count = kept;
}

/* Unrolls each candidate loop so that its taps share a block, and rolls back unless they combine. */
static bool combine_taps_in_loops(struct program *program, ir_module *module)
{
    bool changed = false;
    for (unsigned attempt = 0, skip_count = 0; attempt < MAX_ATTEMPTS; attempt++) {
        ir_value *loop = find_tap_loop(module, skip_count);
        if (!loop)
            break;
        struct checkpoint checkpoint = program_save(program);
        unroll_nest(program, module, loop, MAX_TRIP_COUNT);
        if (combine_taps(program, module)) {
            changed = true;
            continue;
        }
        /* Keep the new findings, which name the facts that would allow a rewrite. */
        auto findings = program->findings;
        program_restore(program, &checkpoint);
        program->findings = findings;
        skip_count++;
    }
    return changed;
}

/* Returns the cost in `loop` that folds once its counter is constant, or -1 if that is too small a share. */
static double get_unroll_saving(const struct target *target, const ir_module *module, const ir_value *loop)
{
    const ir_block *body = loop->flow->blocks[0];
    double saving = 0, total = 0;
    for (uint32_t order = body->first->order; order < body->last->order; order++) {
        const ir_value *value = module->values.items[order];
        double cost = value->block ? get_value_work(target, value) * value->block->frequency : 0;
        total += cost;
        saving += get_uniformity(value) == UNIFORMITY_COUNTER ? cost : 0;
    }
    return saving >= MIN_UNROLL_GAIN * total ? saving : -1;
}

/* Unrolls one loop with a low trip count whose body is too long for drivers to unroll. */
static bool unroll_short_loop(struct program *program, ir_module *module)
{
    struct finding finding = {.rule = &fetch_rules[RULE_UNROLL]};
    if (!is_rule_enabled(program, finding.rule))
        return false;
    ir_each (loop, module) {
        if (loop->op != IR_LOOP || loop->block->loop_depth || loop->flow->blocks[0]->unrolled)
            continue;
        size_t size = get_unrolled_size(loop, MAX_SHORT_TRIP_COUNT, 0);
        finding.source_location = loop->source_location;
        finding.saving = get_unroll_saving(program->options->target, module, loop);
        if (size && size <= MAX_SHORT_VALUES && finding.saving >= 0 && may_unroll(module, loop)) {
            program_report(program, module, finding);
            unroll_nest(program, module, loop, MAX_SHORT_TRIP_COUNT);
            return true;
        }
    }
    return false;
}

static bool run_fetches(struct program *program, ir_module *module)
{
    /* The other rules could exceed Shader Model 2's 64 arithmetic instructions or 4 dependent fetches. */
    bool is_model_2 = module->dialect.may_be_model_2 && module->dialect.version < 40, changed = false;
    for (unsigned i = 0; !is_model_2 && i < MAX_ATTEMPTS && unroll_short_loop(program, module); i++)
        changed = true;
    if (!contains_op(module, IR_TEXTURE))
        return changed;
    size_t first = program->findings.count;
    bool shared = share_values(program, module, &fetch_rules[RULE_REPEATED_FETCH], true);
    changed |= refresh_if_changed(program, module, shared);
    if (is_model_2)
        return changed;
    changed |= combine_taps(program, module);
    changed |= combine_taps_in_loops(program, module);
    struct grid_set grids = find_grids(program, module);
    changed |= refresh_if_changed(program, module, use_offsets(&grids));
    /* Merge the duplicate size queries that the rules have built. */
    if (changed)
        share_values(program, module, nullptr, true);
    remove_duplicate_findings(program, first);
    return changed;
}

const struct pass fetches_pass = {"fetches", .run_stage = run_fetches, .rules = fetch_rules,
                                  .rule_count = FETCH_RULE_COUNT};
