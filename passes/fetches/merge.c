/* Merges adjacent taps of a weighted sum into linearly filtered fetches.
 *
 * On texel centers, a * T(i) + b * T(i + 1) is (a + b) * T(i + b / (a + b)). Applying that along x and then
 * along y also turns a hand-written bilinear filter into one fetch.
 *
 * Off the centers each tap already blends two texels, so a run of n taps is a weighted sum of n + 1 texels,
 * which merge in pairs too: a 3x3 shadow filter takes four fetches. */
#include "passes/fetches/rules.h"

#include "passes/analysis/error/propagation.h"
#include "passes/fetches/sum.h"
#include "passes/support/text.h"

#include <stdlib.h>
#include <string.h>

/* Samplers keep eight bits of the position between two texels. */
constexpr double SUBTEXELS = 256.0;
/* Constant fractions are rounded to this many steps, so that the rows of a separable kernel share them. */
constexpr double FRACTION_STEPS = 4096.0;

/* The minimum divisor of a blend fraction; highp in ES 100 can represent it. */
constexpr double MIN_TOTAL_WEIGHT = 1e-18;

struct merge_plan {
    struct tap_sum sum;
    struct finding finding;
    const struct grid *grid; /* any grid with merged taps */
    unsigned saved;          /* fetches */
    double cost, error;
};

struct tap_merger {
    struct program *program;
    ir_module *module;
    struct grid_set *grids;
    struct ranges *ranges;
    struct merge_plan *plan;
    struct map fractions; /* those that plan->cost includes */
    ir_builder builder;
};

static int compare_numbers(int64_t a, int64_t b)
{
    return (a > b) - (a < b);
}

/* Returns 0 if `a` and `b` are on one line along `axis`. */
static int compare_lines(const struct summand *a, const struct summand *b, unsigned axis)
{
    int order = compare_numbers(a->grid ? a->grid->id + 1 : 0, b->grid ? b->grid->id + 1 : 0);
    order = order ? order : memcmp(a->channels, b->channels, sizeof a->channels);
    for (unsigned other = 0; other < AXIS_COUNT && !order; other++) {
        order = compare_numbers(a->fraction[other] ? a->fraction[other]->id + 1 : 0,
                                b->fraction[other] ? b->fraction[other]->id + 1 : 0);
        if (!order && other != axis)
            order = compare_numbers(a->cell[other], b->cell[other]);
    }
    return order;
}

static int compare_on_axis(const void *left, const void *right, void *data)
{
    const struct summand *a = left, *b = right;
    unsigned axis = *(unsigned *)data;
    int order = compare_lines(a, b, axis);
    order = order ? order : compare_numbers(a->cell[axis], b->cell[axis]);
    return order ? order : compare_numbers(a->order, b->order);
}

static bool are_adjacent(const struct summand *a, const struct summand *b, unsigned axis)
{
    return a->grid && !a->fraction[axis] && !compare_lines(a, b, axis) &&
           a->cell[axis] + 1 == b->cell[axis] && a->weight.coefficient * b->weight.coefficient > 0;
}

static ir_value *build_weight(struct tap_merger *merger, const struct monomial *weight)
{
    return monomial_build(&merger->builder, ir_get_vector_type(merger->module, IR_FLOAT, 1), weight);
}

static double get_magnitude(struct tap_merger *merger, ir_value *value)
{
    return get_max_abs(get_range(merger->ranges, value, nullptr));
}

static void add_fraction_cost(struct tap_merger *merger, const ir_value *fraction, double cost)
{
    void **slot = map_get_slot(&merger->fractions, &fraction->id, sizeof fraction->id);
    merger->plan->cost += *slot ? 0 : cost;
    *slot = merger;
}

static void require_facts(struct merge_plan *plan, const char *facts)
{
    plan->finding.waits_for = plan->finding.waits_for ? plan->finding.waits_for : facts;
}

/* Returns whether `weight`, built as `value`, is never negative, or a required fact could prove that. */
static bool may_blend(struct tap_merger *merger, const struct monomial *weight, ir_value *value)
{
    double low = get_range(merger->ranges, value, nullptr).low;
    if (low > -INFINITY)
        return low >= 0;
    ir_value *source = weight->count == 1 ? weight->factors[0].value : nullptr;
    const char *subject =
        source && source->op == IR_READ ? facts_print_subject(merger->module, source) : nullptr;
    if (!subject)
        return false;
    require_facts(merger->plan, arena_printf(merger->module->arena, "%s range 0 HIGH", subject));
    return true;
}

static struct monomial get_common_factors(const struct monomial *a, const struct monomial *b)
{
    struct monomial common = {.coefficient = a->coefficient};
    for (unsigned i = 0; i < a->count; i++) {
        for (unsigned j = 0; j < b->count; j++) {
            struct monomial x = {1, 1, {a->factors[i]}}, y = {1, 1, {b->factors[j]}};
            if (!monomial_compare(&x, &y))
                common.factors[common.count++] = a->factors[i];
        }
    }
    return common;
}

/* Merges `second` into `first`, both on texel centers. Returns false if their weights do not allow it. */
static bool merge_pair(struct tap_merger *merger, struct summand *first, const struct summand *second,
                       unsigned axis)
{
    ir_builder *b = &merger->builder;
    struct monomial weight = get_common_factors(&first->weight, &second->weight);
    struct monomial near = first->weight, far = second->weight;
    if (!monomial_multiply(&near, &weight, -1) || !monomial_multiply(&far, &weight, -1))
        return false;

    ir_value *fraction;
    double error = 0.5 / SUBTEXELS;
    if (!near.count && !far.count) {
        double exact = far.coefficient / (near.coefficient + far.coefficient);
        double rounded = round(exact * FRACTION_STEPS) / FRACTION_STEPS;
        fraction = ir_float(b->module, rounded);
        error = fmax(fabs(exact - round(rounded * SUBTEXELS) / SUBTEXELS), fabs(exact - rounded));
        weight.coefficient *= near.coefficient + far.coefficient;
    } else {
        ir_value *x = build_weight(merger, &near), *y = build_weight(merger, &far);
        ir_value *total = ir_op2(b, IR_ADD, x, y);
        const struct polynomial *sum = get_polynomial(&merger->grids->polynomials, total, 0);
        double constant = sum->count == 1 && !sum->terms[0].count ? sum->terms[0].coefficient : 0;
        struct monomial scale =
            constant > 0 ? (struct monomial){.coefficient = constant} : get_monomial(total, 0);
        if ((constant <= 0 && b->module->dialect.lacks_highp) || !monomial_multiply(&weight, &scale, 1) ||
            !may_blend(merger, &near, x) || !may_blend(merger, &far, y))
            return false;
        if (constant > 0) {
            fraction = constant == 1 ? y : ir_op2(b, IR_MUL, y, ir_float(b->module, 1 / constant));
            merger->plan->finding.rule = &fetch_rules[RULE_HARDWARE_BILINEAR];
        } else {
            /* Both weights may be zero. The error bound must exceed the error of clamping the divisor. */
            if (get_range(merger->ranges, total, nullptr).high * error < MIN_TOTAL_WEIGHT * SUBTEXELS)
                return false;
            fraction = ir_op2(b, IR_DIV, y, ir_op2(b, IR_MAX, total, ir_float(b->module, MIN_TOTAL_WEIGHT)));
            add_fraction_cost(merger, fraction, 3 + merger->program->options->target->special_cost);
        }
    }
    first->weight = weight;
    first->value = nullptr;
    first->fraction[axis] = fraction;
    first->error = fmax(first->error, second->error) + error;
    return true;
}

/* Counts the adjacent taps with constant weight ratios. The count is odd, since one more saves no fetch. */
static size_t count_run(const struct summand *run, size_t limit, unsigned axis)
{
    size_t length = 1;
    while (length < limit && are_adjacent(&run[length - 1], &run[length], axis) &&
           !monomial_compare(&run[0].weight, &run[length].weight))
        length++;
    return run[0].weight.count == MAX_MONOMIAL_FACTORS ? 1 : length - !(length & 1);
}

static ir_value *build_affine(ir_builder *b, ir_value *x, double slope, double constant)
{
    if (slope == 0)
        return ir_float(b->module, constant);
    return ir_op2(b, IR_ADD, slope == 1 ? x : ir_op2(b, IR_MUL, x, ir_float(b->module, slope)),
                  ir_float(b->module, constant));
}

/* Returns the fetch of both texels under tap `index` of `run`. It adds no filtering error. */
static struct summand merge_texel_pair(struct tap_merger *merger, const struct summand *run, size_t length,
                                       size_t index, ir_value *position, unsigned axis)
{
    ir_builder *b = &merger->builder;
    double unit = run[0].weight.coefficient, current = run[index].weight.coefficient / unit;
    double before = index ? run[index - 1].weight.coefficient / unit : 0;
    double after = index + 1 < length ? run[index + 1].weight.coefficient / unit : 0;
    ir_value *total = build_affine(b, position, before - after, current + after);
    ir_value *far = build_affine(b, position, current - after, after);

    struct summand merged = run[index];
    struct monomial scale = get_monomial(total, 0);
    merged.weight = run[0].weight;
    monomial_multiply(&merged.weight, &scale, 1);
    merged.value = nullptr;
    merged.fraction[axis] = ir_op2(b, IR_SUB, ir_op2(b, IR_DIV, far, total), position);
    add_fraction_cost(merger, merged.fraction[axis], 5 + merger->program->options->target->special_cost);
    return merged;
}

static ir_value *build_subtexel(struct tap_merger *merger, const struct grid *grid, unsigned axis)
{
    /* Cached, since a second size query would be a new value, and rows could not share their fractions. */
    void **slot = map_get_slot(&merger->fractions, (unsigned[]){grid->id, axis}, 2 * sizeof axis);
    if (!*slot) {
        ir_builder *b = &merger->builder;
        *slot = ir_op1(b, IR_FRACT,
                       ir_op2(b, IR_SUB, grid_build_texel_origin(b, grid, axis), ir_float(b->module, 0.5)));
        /* A sampler gives a finite texel for an infinite coordinate, so the weights must be finite too. */
        *slot = ir_op3(b, IR_CLAMP, *slot, ir_float(b->module, 0), ir_float(b->module, 1));
        merger->plan->cost += 3;
    }
    return *slot;
}

/* GL, ES and Direct3D 9 may decode sRGB after filtering, which differs from a sum of decoded texels. */
static bool filters_decoded_texels(const struct dialect *dialect, const struct grid *grid)
{
    return !(grid->fact->format && grid->fact->format->srgb) || dialect->api == API_VULKAN ||
           dialect_has_version(dialect, 0, 0, 40);
}

static void merge_along_axis(struct tap_merger *merger, unsigned axis, bool assume_centers)
{
    ir_module *module = merger->module;
    struct merge_plan *plan = merger->plan;
    struct summand *items = plan->sum.summands.items;
    size_t count = plan->sum.summands.count, kept = 0;
    qsort_r(items, count, sizeof *items, compare_on_axis, &axis);

    for (size_t i = 0; i < count;) {
        const struct grid *grid = items[i].grid;
        if (i + 1 == count || !are_adjacent(&items[i], &items[i + 1], axis) ||
            !grid_has_texel(module, grid, axis) || !filters_decoded_texels(&module->dialect, grid)) {
            items[kept++] = items[i++];
            continue;
        }
        bool centered = grid->centered[axis];
        size_t length = centered || axis == AXIS_STEP || grid->guess || module->dialect.lacks_highp
                            ? 1
                            : count_run(items + i, count - i, axis);
        if (length > 1) {
            const struct summand *run = arena_copy(module->arena, items + i, length * sizeof *items);
            ir_value *position = build_subtexel(merger, grid, axis);
            for (size_t index = 0; index < length; index += 2)
                items[kept++] = merge_texel_pair(merger, run, length, index, position, axis);
        } else if ((centered || assume_centers) && merge_pair(merger, &items[i], &items[i + 1], axis)) {
            length = 2;
            items[kept++] = items[i];
        } else {
            items[kept++] = items[i++];
            continue;
        }
        i += length;
        plan->grid = grid;
        plan->saved += length / 2;
        unsigned needs = NEED_LINEAR | (length == 2 && !centered ? NEED_CENTERS : 0);
        const char *missing = grid_get_missing_facts(module, grid, needs);
        if (missing)
            plan->finding.waits_for = missing;
    }
    plan->sum.summands.count = kept;
}

/* Returns a bound on the error that the sampler's fixed-point weights add to the sum. */
static double get_filter_error(struct tap_merger *merger)
{
    double error = 0;
    array_each (summand, &merger->plan->sum.summands) {
        if (summand->error == 0)
            continue;
        struct range texel = get_range(merger->ranges, summand->grid->origin->fetch, nullptr);
        double weight = get_magnitude(merger, build_weight(merger, &summand->weight));
        if (texel.high - texel.low > HALF_MAX / 2)
            require_facts(merger->plan, grid_get_missing_facts(merger->module, summand->grid, NEED_RANGE));
        error += weight > 0 ? weight * summand->error * (texel.high - texel.low) : 0;
    }
    return error;
}

static struct range get_factor_range(struct tap_merger *merger, const struct monomial_factor *factor)
{
    return get_component_range(merger->ranges, factor->value, factor->component, nullptr);
}

/* Returns whether multiplying the factors of `weight` first, unlike the source, may overflow. */
static bool may_overflow(struct tap_merger *merger, const struct monomial *weight, bool is_half)
{
    double limit = is_half ? 0x1p12 : 0x1p60, coefficient = fabs(weight->coefficient);
    if (!weight->count)
        return coefficient > limit || (coefficient != 0 && coefficient < 1 / limit);
    if (weight->count == 1 && abs(weight->factors[0].power) == 1 && !is_half)
        return coefficient > 0x1p20 || coefficient < 0x1p-20;
    double bound = fmax(1, coefficient);
    for (const struct monomial_factor *factor = weight->factors; factor < weight->factors + weight->count;
         factor++) {
        struct range range = get_factor_range(merger, factor);
        double extreme = factor->power > 0 ? get_max_abs(range) : get_min_abs(range);
        bound *= fmax(1, pow(extreme, factor->power));
    }
    return bound > limit;
}

/* Returns whether reassociating `sum` may separate terms that cancel, as in (a - b) + (c - d). */
static bool may_cancel(struct tap_merger *merger, const struct tap_sum *sum)
{
    const struct monomial *first = &sum->summands.items[0].weight;
    array_each (summand, &sum->summands) {
        const struct monomial *weight = &summand->weight;
        if (weight->coefficient * first->coefficient < 0)
            return true;
        bool is_scaled = weight->count || fabs(weight->coefficient) > 1;
        if (!summand->grid && is_scaled && get_range(merger->ranges, summand->value, nullptr).low < 0)
            return true;
        for (unsigned i = 0; i < weight->count && monomial_compare(weight, first); i++)
            if (get_factor_range(merger, &weight->factors[i]).low < 0)
                return true;
    }
    return false;
}

/* Returns a bound on the rounding error of reassociating the unmerged `sum`, or infinity unless ranges rule
 * out overflow and cancellation. */
static double get_reassociation_error(struct tap_merger *merger, const struct tap_sum *sum)
{
    bool is_half = has_half_precision(merger->module, sum->root), cancels = may_cancel(merger, sum);
    double magnitude = 0;
    array_each (summand, &sum->summands) {
        if (may_overflow(merger, &summand->weight, is_half))
            return INFINITY;
        double term = cancels ? get_magnitude(merger, summand->value) : 0;
        if (term > 0)
            magnitude += term * get_magnitude(merger, build_weight(merger, &summand->weight));
    }
    return isnan(magnitude) ? INFINITY : magnitude * (is_half ? 0x1p-11 : 0x1p-22);
}

static double get_saving(const struct program *program, const struct merge_plan *plan)
{
    unsigned samples = 0;
    array_each (summand, &plan->sum.summands)
        samples += !summand->value;
    double saving = grid_get_saving(program->options->target, plan->grid, samples + plan->saved, samples) +
                    plan->saved * __builtin_popcount(plan->sum.root->live);
    return (saving - plan->cost) * plan->sum.root->block->frequency;
}

/* Fills `plan` from its sum. Returns whether merging gains and is enabled. */
static bool plan_merge(struct tap_merger *merger, struct merge_plan *plan)
{
    struct program *program = merger->program;
    struct finding *finding = &plan->finding;
    *finding = (struct finding){.rule = &fetch_rules[RULE_MERGE_TAPS], .before = plan->sum.root};
    merger->plan = plan;
    merger->fractions = (struct map){.arena = program->arena};
    merger->builder = ir_builder_at(merger->module, plan->sum.root);
    merger->builder.precision = merger->module->dialect.lacks_highp ? IR_MEDIUM : IR_HIGH;
    unsigned tap_count = 0;
    array_each (summand, &plan->sum.summands)
        tap_count += summand->grid != nullptr;
    double get_rounding_error = get_reassociation_error(merger, &plan->sum);
    /* The second attempt finds what the fact `centred` would allow. */
    for (unsigned attempt = 0; attempt < 2 && !plan->saved; attempt++)
        for (unsigned axis = 0; axis < AXIS_COUNT; axis++)
            merge_along_axis(merger, axis, attempt);
    finding->saving = plan->saved ? get_saving(program, plan) : 0;
    if (finding->saving <= 0 || !is_rule_enabled(program, finding->rule))
        return false;
    finding->message = arena_printf(program->arena, "%u fetches become %u that the sampler blends", tap_count,
                                    tap_count - plan->saved);
    plan->error = finding->waits_for ? 0 : get_filter_error(merger) + get_rounding_error;
    if (isinf(get_rounding_error))
        require_facts(plan, "a range for each texture and weight of the sum");
    return true;
}

bool merge_taps(struct grid_set *grids)
{
    struct program *program = grids->program;
    ir_module *module = grids->module;
    sum_list sums = find_sums(grids);
    if (!sums.count)
        return false;

    struct tap_merger merger = {program, module, grids, .ranges = analyze_ranges(program, module)};
    ARRAY(struct merge_plan) plans = {};
    double *errors = arena_new(module->arena, double, module->value_count), max_error = 0;
    for (size_t i = sums.count; i--;) {
        struct merge_plan plan = {.sum = sums.items[i]};
        if (!plan_merge(&merger, &plan))
            continue;
        errors[plan.sum.root->id] = plan.finding.waits_for ? 0 : plan.error;
        max_error = fmax(max_error, errors[plan.sum.root->id]);
        array_push(module->arena, &plans, plan);
    }

    struct error_sources sources = {.added = errors};
    double error = max_error > 0 ? predict_error(program, module, merger.ranges, sources).error : 0;
    bool changed = false, fits_budget = program->used_error_budget + error <= get_error_budget(program);
    program->used_error_budget += fits_budget ? error : 0;
    array_each (plan, &plans) {
        if (plan->error > 0 && !fits_budget)
            require_facts(plan, isfinite(error)
                                    ? arena_printf(module->arena, "--max-error %.2g", error * 1.05)
                                    : "a range for each factor between the sum and the output");
        if (!plan->finding.waits_for) {
            plan->finding.after = build_sum(module, &plan->sum);
            ir_replace(plan->sum.root, plan->finding.after);
        }
        changed |= grid_report(grids, plan->finding);
    }
    return changed;
}
