/* Advice on thread groups, wave operations, and fragment shaders that would suit compute. */
#include "passes/advice/adviser.h"

#include "passes/analysis/cost.h"

enum {
    WARP = 32,
    MIN_WARPS = 2,
    MAX_WARPS = 8,
    MIN_WIDE_FETCHES = 16,    /* per invocation, before cache reuse between groups matters */
    MIN_DIVERGENT_WORK = 400, /* in multiply-adds */
    MIN_UNROLLED_STEPS = 3,
};

/* Matches shared[i] = shared[i] OP shared[j]. */
static bool is_reduction_step(const ir_value *store)
{
    if (!is_access(store, IR_STORE, SpvStorageClassWorkgroup))
        return false;
    const ir_value *result = store->operands[1];
    enum ir_op op = result->op;
    if (op != IR_ADD && op != IR_MUL && op != IR_MIN && op != IR_MAX && op != IR_AND && op != IR_OR &&
        op != IR_XOR)
        return false;
    const ir_value *x = result->operands[0], *y = result->operands[1];
    return x->op == IR_LOAD && y->op == IR_LOAD && x->operands[0] != y->operands[0] &&
           ir_get_variable(x) == ir_get_variable(store) && ir_get_variable(y) == ir_get_variable(store);
}

static bool is_same_address_atomic(const struct adviser *adviser, const ir_value *value)
{
    if (!is_atomic(value) || value->opaque->opcode < SpvOpAtomicIIncrement ||
        value->operands[0]->op != IR_ADDRESS || !is_uniform(value->operands[0]))
        return false;
    /* Under `if (id == 0)`, only one invocation executes it. */
    for (const ir_block *block = value->block; block->owner; block = block->parent) {
        const ir_value *test = block->owner->op == IR_IF ? block->owner->operands[0] : nullptr;
        unsigned sources = test && (test->op == IR_EQ || test->op == IR_NE) ? get_sources(adviser, test) : 0;
        if (sources & FROM_LANE && !(sources & (FROM_FETCH | FROM_BUFFER)))
            return false;
    }
    return true;
}

static void check_wave_operations(struct adviser *adviser)
{
    ir_each (value, adviser->module)
        if (is_wave_operation(value))
            return;
    unsigned steps = 0;
    ir_each (value, adviser->module) {
        if (is_reduction_step(value) && (value->block->loop_depth || ++steps == MIN_UNROLLED_STEPS) &&
            mark_variable(adviser, "wave-reduction", ir_get_variable(value)))
            report_advice(adviser, "wave-reduction", value, "%s is reduced step by step",
                          ir_get_variable_name(adviser->module, ir_get_variable(value)));
        if (is_same_address_atomic(adviser, value))
            report_advice(adviser, "wave-atomic", value, "every invocation updates %s",
                          ir_get_address_name(adviser->module, value->operands[0]));
    }
}

/* Returns the cost of `construct` and its blocks, or of the whole module if `construct` is null. */
static double sum_costs(const struct adviser *adviser, const ir_value *construct)
{
    const ir_values *values = &adviser->module->values;
    size_t end = construct ? construct->next->order : values->count;
    double cost = 0;
    for (size_t i = construct ? construct->order : 0; i < end; i++)
        cost += get_value_cost(adviser->target, values->items[i]) *
                get_frequency(adviser->target, values->items[i]);
    return cost;
}

static bool has_effects(const ir_module *module, const ir_block *block)
{
    for (uint32_t i = block->first->order; i < block->last->order; i++)
        if (module->values.items[i]->op != IR_KILL && ir_has_effect(module->values.items[i]))
            return true;
    return false;
}

/* Returns a branch on loaded data, unlike a bounds check, that skips most of the `total` cost; or null. */
static ir_value *find_early_exit(const struct adviser *adviser, const ir_block *block, double total)
{
    ir_each_in (value, block) {
        if (value->op != IR_IF || sum_costs(adviser, value) < 0.6 * total)
            continue;
        for (unsigned arm = 0; arm < 2; arm++) {
            if (has_effects(adviser->module, value->flow->blocks[arm]))
                continue;
            if (get_sources(adviser, value->operands[0]) & (FROM_FETCH | FROM_BUFFER) &&
                !is_uniform(value->operands[0]))
                return value;
            return find_early_exit(adviser, value->flow->blocks[!arm], total);
        }
    }
    return nullptr;
}

static void check_group_order(struct adviser *adviser)
{
    double fetches = 0;
    ir_value *write = nullptr;
    ir_each (value, adviser->module) {
        /* Any use of the group ID may be a remapping. */
        if (get_builtin(value) == SpvBuiltInWorkgroupId)
            return;
        if (value->op != IR_TEXTURE || value->texture.kind == IR_TEXTURE_SIZE)
            continue;
        ir_value *coordinate = ir_get_texture_part(value, IR_COORDINATE);
        if (!(get_sources(adviser, coordinate) & FROM_GLOBAL_ID) || coordinate->type->components < 2)
            continue;
        if (value->texture.kind == IR_IMAGE_WRITE)
            write = value;
        else
            fetches += value->block->frequency;
    }
    if (write && fetches >= MIN_WIDE_FETCHES)
        report_advice(adviser, "swizzle-groups", write, "each pixel reads about %.0f nearby texels", fetches);
}

static bool has_specialized_size(const ir_module *module)
{
    array_each (spec, &module->specs)
        if (ir_get_decoration(&(*spec)->opaque->decorations, IR_NO_MEMBER, SpvDecorationBuiltIn) ==
            SpvBuiltInWorkgroupSize)
            return (*spec)->opaque->opcode == SpvOpSpecConstantComposite;
    return module->local_size[0] != nullptr;
}

static void check_group_size(struct adviser *adviser)
{
    const uint32_t *sizes = ir_find_execution_mode(adviser->module, SpvExecutionModeLocalSize);
    if (!sizes || has_specialized_size(adviser->module))
        return;
    unsigned size = sizes[0] * sizes[1] * sizes[2], wave = adviser->target->wave_size;
    if (size < MIN_WARPS * WARP || size > MAX_WARPS * WARP)
        report_advice(adviser, "group-size", nullptr, "the group size is %u", size);
    if (wave && size > wave && size % wave)
        report_advice(adviser, "partial-wave", nullptr, "the group size is %u, and a wave on %s has %u lanes",
                      size, adviser->target->name, wave);
    if (adviser->module->dialect.api == API_VULKAN)
        report_advice(adviser, "specialize-group-size", nullptr, "the group size is fixed at %u", size);
    if (size > MIN_WARPS * WARP)
        return;
    ir_value *exit = find_early_exit(adviser, adviser->module->body, sum_costs(adviser, nullptr));
    if (exit)
        report_advice(adviser, "early-exit-groups", exit, "groups of %u skip most of the shader on this test",
                      size);
}

/* Returns whether the trip count of `loop` depends on fetched texels. */
static bool is_data_dependent(const struct adviser *adviser, const ir_value *loop)
{
    array_each (exit, &loop->flow->breaks) {
        const ir_value *guard = (*exit)->block->owner;
        if (guard->op == IR_IF && get_sources(adviser, guard->operands[0]) & FROM_FETCH)
            return true;
    }
    return false;
}

static void check_divergent_pixels(struct adviser *adviser)
{
    if (!dialect_has_version(&adviser->module->dialect, 330, 300, 40) || !is_full_screen_pass(adviser))
        return;
    double divergent = 0;
    uint32_t end = 0;
    ir_value *first = nullptr;
    ir_each (value, adviser->module) {
        if (value->op == IR_LOOP && value->order >= end && is_data_dependent(adviser, value)) {
            divergent += sum_costs(adviser, value);
            end = value->next->order;
            first = first ? first : value;
        }
    }
    if (divergent >= MIN_DIVERGENT_WORK && divergent > sum_costs(adviser, nullptr) / 2)
        report_advice(adviser, "pixel-to-compute", first,
                      "most of the work is in loops with divergent trip counts");
}

void check_compute(struct adviser *adviser)
{
    check_wave_operations(adviser);
    check_divergent_pixels(adviser);
    if (adviser->module->stage == STAGE_COMPUTE) {
        check_group_size(adviser);
        check_group_order(adviser);
    }
}
