#include "passes/analysis/cost_tracker.h"

#include "passes/analysis/uniformity.h"

#include <string.h>

/* The ways to use a component. Drivers share each result between the operations that imply it. */
enum use_kind {
    USE_VALUE,
    USE_FACTORS,   /* an add fuses the product, so only its factors are computed */
    USE_SATURATED, /* through a clamp that its instruction applies for free */
    USE_RECIPROCAL,
    /* The rest apply to the whole value, and are counted in component 0. */
    USE_SHARED, /* the work that its components share */
    USE_SQUARED_LENGTH,
    USE_LENGTH,
    USE_INVERSE_LENGTH,
    USE_KIND_COUNT
};

struct component_usage {
    int32_t counts[USE_KIND_COUNT];
    float costs[USE_KIND_COUNT];
    uint8_t fused;   /* of an add: 1 + the index of the fused operand, or 0 */
    bool is_visited; /* of a loop phi */
};

struct usage_backup {
    uint32_t index;
    struct component_usage usage;
};

/* Per-draw work that leaves the shader still takes uniform space and host time. */
static const double PER_DRAW_WEIGHT = 0.01;

static const struct component_usage *get_usage(struct cost_tracker *tracker, const ir_value *value,
                                               unsigned component)
{
    if (tracker->module->component_count > tracker->capacity)
        tracker->usages = arena_reserve(tracker->arena, tracker->usages, &tracker->capacity,
                                        tracker->module->component_count + (tracker->capacity ? 0 : 256),
                                        sizeof(struct component_usage));
    return &tracker->usages[value->first_component + component];
}

/* Returns the usage for modification, after logging it for rollback. */
static struct component_usage *edit_usage(struct cost_tracker *tracker, const ir_value *value,
                                          unsigned component)
{
    struct component_usage before = *get_usage(tracker, value, component);
    if (tracker->in_transaction)
        array_push(tracker->module->arena, &tracker->undo_log,
                   (struct usage_backup){value->first_component + component, before});
    return &tracker->usages[value->first_component + component];
}

static double compute_frequency(const struct cost_tracker *tracker, const ir_block *block, uint32_t depends,
                                bool movable, bool hoistable)
{
    if (!block || (movable && !depends))
        return 0;
    double frequency = block->frequency;
    bool invariant = movable;
    for (; block->loop_depth && movable; block = block->parent) {
        if (block->owner->op != IR_LOOP)
            continue;
        uint32_t bit = get_loop_dependence(block->loop_depth);
        invariant &= !(depends & bit);
        /* Whether a driver unrolls a loop depends on its whole body. */
        bool unrolled = block->unrolled && !tracker->isolated;
        if ((invariant && tracker->invariants_move) || (unrolled && !(depends & bit)))
            frequency *= block->parent->frequency / block->frequency;
        if (unrolled)
            depends &= ~bit;
    }
    if (!movable || get_dependence_uniformity(depends) > UNIFORMITY_DRAW_COUNTER)
        return frequency;
    if (!depends)
        return 0;
    bool by_host = tracker->hoisting && hoistable && !(depends & IR_ON_GPU_STATE);
    bool per_draw = by_host || (tracker->target->uniform_preamble && depends < IR_ON_LOOP);
    return per_draw ? frequency * PER_DRAW_WEIGHT : frequency;
}

double cost_tracker_get_frequency(const struct cost_tracker *tracker, const ir_value *value)
{
    bool movable = ir_has_trait(value, IR_TRAIT_PURE) ||
                   (ir_has_trait(value, IR_TRAIT_CONSTRUCT) && value->op != IR_LOOP);
    return compute_frequency(tracker, value->block, value->depends, movable,
                             !(value->exact & ~IR_FEEDS_POSITION));
}

double cost_tracker_get_block_frequency(const struct cost_tracker *tracker, const ir_block *block,
                                        uint32_t depends)
{
    return compute_frequency(tracker, block, depends, true, true);
}

static bool has_other_users(const struct cost_tracker *tracker, const ir_value *value)
{
    return !tracker->isolated && value->user_count > 1;
}

static void add_uses(struct cost_tracker *tracker, ir_value *value, unsigned component, enum use_kind kind,
                     int delta, ir_value *user);

static void use_components(struct cost_tracker *tracker, ir_value *value, uint16_t components, int delta)
{
    ir_each_component (i,
                       value->type->components ? components & ir_get_full_mask(value->type) : components != 0)
        add_uses(tracker, value, i, USE_VALUE, delta, nullptr);
}

static void use_operands(struct cost_tracker *tracker, const ir_value *value, uint16_t components, int delta)
{
    for (unsigned i = 0; i < value->operand_count; i++)
        use_components(tracker, value->operands[i], ir_get_read_mask(value, i, components), delta);
}

static bool is_float_vector(const ir_value *value)
{
    return value->type->kind == IR_FLOAT && value->type->components > 1;
}

/* A division multiplies by a reciprocal, and a normalization by an inverse length. */
static bool is_product(const ir_value *value)
{
    return is_op(value, IR_MUL, IR_DIV) || (value->op == IR_NORMALIZE && is_float_vector(value));
}

static bool is_fusable(const ir_value *value, unsigned component)
{
    return value->type->kind == IR_FLOAT && !value->precise && is_product(value) &&
           (value->op == IR_NORMALIZE || (!is_free_factor(value->operands[0], component) &&
                                          !is_free_factor(value->operands[1], component)));
}

/* Follows `*component` of `value` through swizzles and negations, which are free. */
static ir_value *trace_source(ir_value *value, unsigned *component)
{
    for (;; value = value->operands[0]) {
        value = ir_trace_component(value, component);
        if (value->op != IR_NEG || value->type->kind != IR_FLOAT)
            return value;
    }
}

static void use_factors(struct cost_tracker *tracker, ir_value *product, unsigned component, int delta)
{
    double number;
    if (product->op == IR_NORMALIZE) {
        add_uses(tracker, product->operands[0], component, USE_VALUE, delta, nullptr);
        add_uses(tracker, product->operands[0], 0, USE_INVERSE_LENGTH, delta, product);
        return;
    }
    for (unsigned i = 0; i < 2; i++) {
        ir_value *other = product->operands[!i];
        /* Tests the unresolved operand, so that removing a use mirrors adding it. */
        if (other->op == IR_CONSTANT && (i || product->op == IR_MUL) &&
            ir_get_constant(other, component, &number) && number == 0)
            continue;
        add_uses(tracker, product->operands[i], component,
                 i && product->op == IR_DIV ? USE_RECIPROCAL : USE_VALUE, delta, product);
    }
}

/* Returns 1 + the index of the operand that `sum` fuses, or 0. */
static unsigned select_fused_operand(struct cost_tracker *tracker, const ir_value *sum, unsigned component)
{
    unsigned best = 0;
    int best_score = 0;
    for (unsigned i = 0; i < 2 && !sum->precise && get_component_cost(tracker->target, sum, component) > 0;
         i++) {
        unsigned index = component;
        const ir_value *source = trace_source(sum->operands[i], &index);
        if (!is_fusable(source, index))
            continue;
        bool runs_as_often =
            cost_tracker_get_frequency(tracker, source) >= cost_tracker_get_frequency(tracker, sum);
        int score = 1 + 4 * runs_as_often + 2 * !get_usage(tracker, source, index)->counts[USE_VALUE] +
                    !has_other_users(tracker, source);
        if (score > best_score) {
            best = i + 1;
            best_score = score;
        }
    }
    return best;
}

static void use_addends(struct cost_tracker *tracker, ir_value *sum, unsigned component, int delta)
{
    unsigned fused =
        delta > 0 ? select_fused_operand(tracker, sum, component) : get_usage(tracker, sum, component)->fused;
    edit_usage(tracker, sum, component)->fused = (uint8_t)fused;
    for (unsigned i = 0; i < 2; i++)
        add_uses(tracker, sum->operands[i], component, fused == i + 1 ? USE_FACTORS : USE_VALUE, delta, sum);
}

static bool is_saturate(const ir_value *value)
{
    return value->op == IR_CLAMP && value->type->kind == IR_FLOAT && value->operands[1]->op == IR_CONSTANT &&
           value->operands[2]->op == IR_CONSTANT && ir_is_constant(value->operands[1], 0) &&
           ir_is_constant(value->operands[2], 1);
}

/* Adds `delta` uses to the sources of `component`, and returns the component's own cost. */
static double use_sources(struct cost_tracker *tracker, ir_value *value, unsigned component, int delta)
{
    const struct target *target = tracker->target;
    bool is_float = value->type->kind == IR_FLOAT;
    /* The unresolved operands select the case, so that removing a use mirrors adding it. */
    const ir_value *first = value->operand_count ? value->operands[0] : nullptr;
    if (value->op == IR_LOOP_PHI) {
        /* Use counts on a cycle never reach zero, so the operands of a loop phi stay used. */
        if (delta > 0 && !get_usage(tracker, value, component)->is_visited) {
            edit_usage(tracker, value, component)->is_visited = true;
            use_operands(tracker, value, (uint16_t)(1u << component), delta);
        }
        return 0;
    }
    if (is_float && is_op(value, IR_ADD, IR_SUB)) {
        use_addends(tracker, value, component, delta);
    } else if (is_float && is_product(value)) {
        use_factors(tracker, value, component, delta);
        return value->op == IR_NORMALIZE ? 1 : get_component_cost(target, value, component);
    } else if (first && value->op == IR_DOT && first == value->operands[1]) {
        add_uses(tracker, value->operands[0], 0, USE_SQUARED_LENGTH, delta, value);
        return 0;
    } else if (first && value->op == IR_LENGTH && is_float_vector(first)) {
        add_uses(tracker, value->operands[0], 0, USE_LENGTH, delta, value);
        return 0;
    } else if (first && is_op(value, IR_RSQRT, IR_SQRT) && first->op == IR_DOT &&
               first->operands[0] == first->operands[1] && !first->replacement) {
        add_uses(tracker, first->operands[0], 0, value->op == IR_SQRT ? USE_LENGTH : USE_INVERSE_LENGTH,
                 delta, value);
        return 0;
    } else if (is_saturate(value)) {
        add_uses(tracker, value->operands[0], component, USE_SATURATED, delta, value);
        return 0;
    } else if (value->type->components &&
               (ir_has_trait(value, IR_TRAIT_COMPONENTWISE | IR_TRAIT_MATRIX_PRODUCT) || ir_is_phi(value) ||
                is_op(value, IR_DOT, IR_CROSS, IR_OPAQUE_PURE, IR_OUTER, IR_TRANSPOSE))) {
        use_operands(tracker, value, (uint16_t)(1u << component), delta);
        if (is_float && is_op(value, IR_MOD, IR_REM))
            add_uses(tracker, value->operands[1], component, USE_RECIPROCAL, delta, value);
    } else {
        add_uses(tracker, value, 0, USE_SHARED, delta, value);
        return 0;
    }
    return get_component_cost(target, value, component);
}

/* Does the same for any `kind` of use. */
static double propagate_use(struct cost_tracker *tracker, ir_value *value, unsigned component,
                            enum use_kind kind, int delta, ir_value *user)
{
    const struct target *target = tracker->target;
    switch (kind) {
    case USE_VALUE: return use_sources(tracker, value, component, delta);
    case USE_FACTORS:
        if (is_product(value))
            use_factors(tracker, value, component, delta);
        else
            add_uses(tracker, value, component, USE_VALUE, delta, user);
        return 0;
    case USE_SATURATED:
        add_uses(tracker, value, component, USE_VALUE, delta, user);
        return is_op(value, IR_READ, IR_TEXTURE, IR_SELECT) || ir_is_phi(value) ||
               has_other_users(tracker, value);
    case USE_RECIPROCAL:
        if (value->op == IR_LENGTH && is_float_vector(value->operands[0])) {
            add_uses(tracker, value->operands[0], 0, USE_INVERSE_LENGTH, delta, user);
            return 0;
        }
        add_uses(tracker, is_op(value, IR_SQRT, IR_RSQRT) ? value->operands[0] : value, component, USE_VALUE,
                 delta, user);
        return target->special_cost;
    case USE_SHARED: use_operands(tracker, value, UINT16_MAX, delta); return get_shared_cost(target, value);
    case USE_SQUARED_LENGTH:
        use_components(tracker, value, UINT16_MAX, delta);
        return target->vector_alu ? 1 : value->type->components;
    default: add_uses(tracker, value, 0, USE_SQUARED_LENGTH, delta, user); return target->special_cost;
    }
}

/* Adds `delta` to a use count, and updates the sources and the total if the count leaves or reaches zero.
 * Implied work, such as a reciprocal, is charged to `user`. */
static void add_uses(struct cost_tracker *tracker, ir_value *value, unsigned component, enum use_kind kind,
                     int delta, ir_value *user)
{
    value =
        kind >= USE_SHARED || !value->type->components ? ir_resolve(value) : trace_source(value, &component);
    tracker->undefined_use_count += value->op == IR_UNDEFINED ? delta : 0;
    if (!value->block)
        return;
    component = value->type->components > 1 ? component : 0;
    struct component_usage *usage = edit_usage(tracker, value, component);
    int32_t old_count = usage->counts[kind];
    usage->counts[kind] = MAX(old_count + delta, 0);
    if (!old_count == !usage->counts[kind])
        return;
    double cost = propagate_use(tracker, value, component, kind, old_count ? -1 : 1, user);
    if (old_count) {
        tracker->total -= get_usage(tracker, value, component)->costs[kind];
        return;
    }
    bool is_implied = kind != USE_VALUE && kind != USE_SHARED && user;
    if (tracker->records_costs)
        (is_implied ? user : value)->cost += (float)cost;
    if (cost > 0)
        cost *= !is_implied ? cost_tracker_get_frequency(tracker, value) *
                                  get_precision_cost_factor(tracker->target, tracker->module, value)
                            : compute_frequency(tracker, user->block, value->depends, true,
                                                !(user->exact & ~IR_FEEDS_POSITION));
    tracker->total += edit_usage(tracker, value, component)->costs[kind] = (float)cost;
}

void cost_tracker_clear(struct cost_tracker *tracker)
{
    if (tracker->usages)
        memset(tracker->usages, 0,
               MIN(tracker->capacity, tracker->module->component_count) * sizeof(struct component_usage));
    tracker->total = 0;
}

void cost_tracker_add_use(struct cost_tracker *tracker, ir_value *value, uint16_t components)
{
    use_components(tracker, value, components, 1);
}

uint16_t cost_tracker_get_used_mask(struct cost_tracker *tracker, const ir_value *value)
{
    uint16_t mask = 0;
    for (unsigned i = 0; i < MAX(value->type->components, 1); i++) {
        const int32_t *counts = get_usage(tracker, value, i)->counts;
        mask |= (uint16_t)((counts[USE_VALUE] || counts[USE_FACTORS] || counts[USE_RECIPROCAL]) << i);
    }
    return mask;
}

unsigned cost_tracker_count_uses(struct cost_tracker *tracker, const ir_value *value, unsigned component)
{
    return (unsigned)get_usage(tracker, value, component)->counts[USE_VALUE];
}

void cost_tracker_begin(struct cost_tracker *tracker)
{
    tracker->in_transaction = true;
    tracker->undefined_use_count = 0;
    tracker->initial_total = tracker->total;
    tracker->undo_log.count = tracker->replaced.count = 0;
}

/* Fills `counts` with the uses of `component` by other values, without those that its own uses imply. */
static void count_external_uses(struct cost_tracker *tracker, const ir_value *value, unsigned component,
                                int32_t *counts)
{
    memcpy(counts, get_usage(tracker, value, component)->counts, USE_KIND_COUNT * sizeof *counts);
    bool is_sqrt =
        is_op(value, IR_SQRT, IR_RSQRT) || (value->op == IR_LENGTH && is_float_vector(value->operands[0]));
    counts[USE_VALUE] -= (counts[USE_FACTORS] && !is_product(value)) + (counts[USE_SATURATED] > 0) +
                         (counts[USE_RECIPROCAL] && !is_sqrt) +
                         (get_usage(tracker, value, 0)->counts[USE_SQUARED_LENGTH] > 0);
    counts[USE_SQUARED_LENGTH] -= (counts[USE_LENGTH] > 0) + (counts[USE_INVERSE_LENGTH] > 0);
    counts[USE_SHARED] = 0;
}

/* Whether `value` may be computed from `source`. Returns true once `*budget` is exhausted. */
static bool may_depend_on(const ir_value *value, const ir_value *source, uint32_t *budget)
{
    if (value == source)
        return true;
    /* A listed value that precedes `source` cannot use it. */
    if (!value->block || !ir_has_trait(value, IR_TRAIT_PURE) ||
        (value->user_count && source->user_count && value->order < source->order))
        return false;
    if (!(*budget)--)
        return true;
    for (unsigned i = 0; i < value->operand_count; i++)
        if (may_depend_on(ir_get_operand(value, i), source, budget))
            return true;
    return false;
}

/* Temporary uses of the sources of a replacement. Without them, removing the old value's uses would propagate
 * through the whole chain that feeds it, and the replacement would add them all again. */
struct retained_uses {
    unsigned count, visits;
    struct ir_component items[256];
};

static void retain_sources(struct cost_tracker *tracker, ir_value *value, struct retained_uses *retained)
{
    if (!value->block || retained->visits++ > COUNT_OF(retained->items))
        return;
    /* Products are not retained, because an add chooses what to fuse by whether they have other uses. */
    if (!value->user_count || is_op(value, IR_MUL, IR_DIV, IR_NORMALIZE, IR_COMPOSE, IR_NEG)) {
        for (unsigned i = 0; i < value->operand_count && ir_has_trait(value, IR_TRAIT_PURE); i++)
            retain_sources(tracker, ir_get_operand(value, i), retained);
        return;
    }
    for (unsigned j = 0; j < MAX(value->type->components, 1) && retained->count < COUNT_OF(retained->items);
         j++)
        if (get_usage(tracker, value, j)->counts[USE_VALUE]) {
            edit_usage(tracker, value, j)->counts[USE_VALUE]++;
            retained->items[retained->count++] = (struct ir_component){value, j};
        }
}

bool cost_tracker_replace(struct cost_tracker *tracker, ir_value *old, ir_value *replacement)
{
    int32_t counts[IR_MAX_COMPONENTS][USE_KIND_COUNT];
    uint32_t budget = 4096;
    unsigned components = MAX(old->type->components, 1);
    replacement = ir_resolve(replacement);
    if (old->replacement || may_depend_on(replacement, old, &budget))
        return false;
    for (unsigned j = 0; j < components; j++)
        count_external_uses(tracker, old, j, counts[j]);
    struct retained_uses retained; /* `items` is too large to clear */
    retained.count = retained.visits = 0;
    retain_sources(tracker, replacement, &retained);
    /* Removing the old uses first lets the new adds see which products have no other use. */
    for (int is_new = 0; is_new < 2; is_new++)
        for (unsigned j = 0; j < components; j++)
            for (int kind = 0; kind < USE_KIND_COUNT; kind++)
                if (counts[j][kind] > 0)
                    add_uses(tracker, is_new ? replacement : old, j, kind,
                             is_new ? counts[j][kind] : -counts[j][kind], old);
    for (unsigned i = 0; i < retained.count; i++)
        add_uses(tracker, retained.items[i].value, retained.items[i].component, USE_VALUE, -1, nullptr);
    old->replacement = replacement;
    array_push(tracker->module->arena, &tracker->replaced, old);
    return tracker->undefined_use_count <= 0;
}

double cost_tracker_get_saving(const struct cost_tracker *tracker)
{
    return tracker->initial_total - tracker->total;
}

void cost_tracker_roll_back(struct cost_tracker *tracker)
{
    while (tracker->undo_log.count) {
        const struct usage_backup *backup = &tracker->undo_log.items[--tracker->undo_log.count];
        tracker->usages[backup->index] = backup->usage;
    }
    array_each (old, &tracker->replaced)
        (*old)->replacement = nullptr;
    tracker->total = tracker->initial_total;
    tracker->in_transaction = false;
}

void cost_tracker_commit(struct cost_tracker *tracker)
{
    array_each (old, &tracker->replaced)
        ir_replace(*old, (*old)->replacement);
    tracker->in_transaction = false;
}
