#include "driver/render/branches.h"

#include "passes/ir/ir.h"

#include <math.h>

enum { MAX_STEP_COUNT = 200, MAX_GOAL_COUNT = 4096, MAX_INTEGER = 1 << 16 };
/* An inequality is tested this far from its bound, relative to the bound. */
constexpr double BOUND_MARGIN = 1.0 / 128;

struct goal_solver {
    struct branch_analysis *analysis;
    const struct lowered *lowered;
    ir_module *module;
    struct scene_overrides goal;
    unsigned steps_left;
};

/* Returns the key of the input or texture that `value` reads, or null. */
static const char *find_input_key(const struct goal_solver *solver, const ir_value *value)
{
    if (value->op != IR_READ && value->op != IR_LOAD && value->op != IR_TEXTURE)
        return nullptr;
    while (value->op != IR_ADDRESS && value->operand_count)
        value = value->operands[0];
    if (value->op != IR_ADDRESS || ir_is_local(value->variable))
        return nullptr;
    const char *name = ir_get_address_name(solver->module, value);
    return has_prefix(name, "gl_") ? nullptr : scene_get_input_key(solver->analysis->arena, name);
}

static void add_override(struct goal_solver *solver, const ir_value *value, struct scene_override override)
{
    double magnitude = fabs(override.value);
    if (value->type->kind == IR_FLOAT
            ? magnitude > 0x1p30 || (magnitude > 0 && magnitude < 0x1p-30)
            : magnitude > MAX_INTEGER || (value->type->kind == IR_UINT && override.value < 0))
        return;
    array_each (existing, &solver->goal)
        if (existing->component == override.component && are_strings_equal(existing->key, override.key))
            return;
    array_push(solver->analysis->arena, &solver->goal, override);
}

static void solve_number(struct goal_solver *solver, ir_value *value, struct scene_override target);

/* Solves a sum, a difference, a product or a quotient for one operand. The other becomes the identity of the
 * operation, unless it is constant. */
static void solve_arithmetic(struct goal_solver *solver, ir_value *value, struct scene_override target)
{
    bool is_sum = value->op == IR_ADD || value->op == IR_SUB;
    double other = !is_sum;
    unsigned index = ir_get_constant(value->operands[0], target.component, &other);
    if (!index && !ir_get_constant(value->operands[1], target.component, &other))
        solve_number(solver, value->operands[1],
                     (struct scene_override){.component = target.component, .value = other});
    double result = target.value;
    switch (value->op) {
    case IR_ADD: target.value = result - other; break;
    case IR_SUB: target.value = index ? other - result : result + other; break;
    case IR_MUL: target.value = result / other; break;
    default: target.value = index ? other / result : result * other; break;
    }
    /* An equality survives only an operation that does not round. */
    int exponent;
    target.is_exact &=
        (float)target.value == target.value && (is_sum || frexp(fabs(other), &exponent) == 0.5);
    solve_number(solver, value->operands[index], target);
}

/* Adds the overrides that should give the component of `value` that `target` names its value. */
static void solve_number(struct goal_solver *solver, ir_value *value, struct scene_override target)
{
    if (!solver->steps_left || !isfinite(target.value) || !value->type->components)
        return;
    solver->steps_left--;
    value = ir_trace_component(value, &target.component);
    if ((target.key = find_input_key(solver, value))) {
        add_override(solver, value, target);
        return;
    }
    double mask;
    switch (value->op) {
    case IR_ADD:
    case IR_SUB:
    case IR_MUL:
    case IR_DIV: solve_arithmetic(solver, value, target); return;
    case IR_LENGTH:
        for (unsigned i = 1; i < value->operands[0]->type->components; i++)
            solve_number(solver, value->operands[0], (struct scene_override){.component = i});
        break;
    case IR_NEG: target.value = -target.value; break;
    case IR_AND:
        if (target.value == 1 && ir_get_constant(value->operands[1], target.component, &mask))
            target.value = mask;
        break;
    case IR_CONVERT:
    case IR_BITCAST:
    case IR_ABS:
    case IR_FLOOR:
    case IR_FRACT:
    case IR_MOD:
    case IR_MIN:
    case IR_MAX:
    case IR_CLAMP: break;
    default: return;
    }
    solve_number(solver, value->operands[0], target);
}

/* Solves `value` for a number that equals `bound` if `side` is 0, or else is just below or above it. */
static void solve_bound(struct goal_solver *solver, ir_value *value, unsigned component, double bound,
                        int side)
{
    double margin = value->type->kind != IR_FLOAT ? 1 : BOUND_MARGIN * (bound != 0 ? fabs(bound) : 1);
    solve_number(
        solver, value,
        (struct scene_override){.component = component, .value = bound + side * margin, .is_exact = !side});
}

static void solve_comparison(struct goal_solver *solver, ir_value *value, unsigned component, bool outcome)
{
    double bound;
    unsigned index = ir_get_constant(value->operands[0], component, &bound);
    if (!index && !ir_get_constant(value->operands[1], component, &bound))
        return;
    /* step(edge, x) is edge <= x. */
    bool is_less = value->op == IR_LT || value->op == IR_LE || value->op == IR_STEP;
    int side = value->op == IR_EQ              ? !outcome
               : value->op == IR_NE            ? outcome
               : (is_less == outcome) == index ? 1
                                               : -1;
    solve_bound(solver, value->operands[index], component, bound, side);
}

static void solve_condition(struct goal_solver *solver, ir_value *value, unsigned component, bool outcome)
{
    if (!solver->steps_left)
        return;
    solver->steps_left--;
    value = ir_trace_component(value, &component);
    if (ir_has_trait(value, IR_TRAIT_RELATIONAL) || value->op == IR_STEP) {
        solve_comparison(solver, value, component, outcome);
    } else if (value->op == IR_NOT) {
        solve_condition(solver, value->operands[0], component, !outcome);
    } else if (value->op == IR_ANY || value->op == IR_ALL) {
        for (unsigned i = 0; i < value->operands[0]->type->components; i++)
            solve_condition(solver, value->operands[0], i, outcome);
    } else if (value->op == IR_AND || value->op == IR_OR || value->op == IR_MERGE_PHI ||
               value->op == IR_SELECT) {
        /* A phi or a select of bools is a short-circuit operator, whose operands all favor its outcome. */
        for (unsigned i = 0; i < value->operand_count; i++)
            solve_condition(solver, value->operands[i], component, outcome);
    } else {
        solve_number(solver, value, (struct scene_override){.component = component, .value = outcome});
    }
}

/* Solves the conditions of the branches around `block`. */
static void solve_block(struct goal_solver *solver, const ir_block *block)
{
    for (; block && block->owner; block = block->parent) {
        ir_value *owner = block->owner;
        if (owner->op == IR_IF)
            solve_condition(solver, owner->operands[0], 0, block == owner->flow->blocks[0]);
        else if (owner->op == IR_SWITCH && block->cases.count)
            solve_bound(solver, owner->operands[0], 0, (double)block->cases.items[0], 0);
    }
}

/* Completes the current goal with the conditions around `block`, adds it if it is new, and starts the next.
 */
static void finish_goal(struct goal_solver *solver, const ir_block *block)
{
    struct branch_analysis *analysis = solver->analysis;
    solve_block(solver, block);
    const char *description = scene_describe_overrides(analysis->arena, &solver->goal);
    void **slot = map_get_slot(&analysis->goal_indices, description, strlen(description));
    if (!*slot && solver->goal.count && analysis->goals.count < MAX_GOAL_COUNT) {
        *slot = arena_copy(analysis->arena, &analysis->goals.count, sizeof(size_t));
        array_push(analysis->arena, &analysis->goals, (struct branch_goal){.overrides = solver->goal});
    }
    if (*slot) {
        struct branch_goal *goal = &analysis->goals.items[*(size_t *)*slot];
        goal->program_mask |= analysis->program_bit;
        goal->stage_mask |= 1u << solver->module->stage;
    }
    solver->goal = (struct scene_overrides){};
    solver->steps_left = MAX_STEP_COUNT;
}

static void add_goals(struct goal_solver *solver, ir_value *value)
{
    if (value->op == IR_IF || value->op == IR_SWITCH)
        for (uint32_t i = 0; i < value->flow->block_count; i++)
            finish_goal(solver, value->flow->blocks[i]);
    for (int outcome = 0; outcome <= 1 && (value->op == IR_SELECT || value->op == IR_STEP); outcome++) {
        ir_value *condition = value->op == IR_SELECT ? value->operands[0] : value;
        for (unsigned i = 0; i < condition->type->components; i++)
            solve_condition(solver, condition, i, outcome);
        finish_goal(solver, value->block);
    }
}

/* Adds to `keys` the inputs that the values in `worklist` depend on. Empties `worklist`. */
static void add_source_inputs(const struct goal_solver *solver, ir_values *worklist, struct map *keys)
{
    struct arena *arena = solver->analysis->arena;
    bool *is_visited = arena_new(arena, bool, solver->module->value_count);
    while (worklist->count) {
        ir_value *value = worklist->items[--worklist->count];
        if (is_visited[value->id])
            continue;
        is_visited[value->id] = true;
        const char *key = find_input_key(solver, value);
        if (key)
            string_set_add(keys, key);
        for (uint32_t i = 0; i < value->operand_count && value->op != IR_TEXTURE; i++)
            array_push(arena, worklist, value->operands[i]);
    }
}

static void add_index_inputs(const struct goal_solver *solver)
{
    ir_values addresses = {};
    ir_each (value, solver->module)
        if (value->op == IR_ADDRESS && value->variable->storage == SpvStorageClassWorkgroup)
            array_push(solver->analysis->arena, &addresses, value);
    add_source_inputs(solver, &addresses, &solver->analysis->index_inputs);
}

static bool is_loop_without_constant_bound(const ir_value *value)
{
    struct ir_loop_info info;
    return value->op == IR_LOOP && value->flow->continues.count &&
           !(ir_analyze_loop(value, &info) && info.trip_count >= 0);
}

/* Adds the inputs that the exit conditions of loops depend on, also through a loop of a later stage. */
static void add_loop_inputs(struct goal_solver *solver)
{
    struct branch_analysis *analysis = solver->analysis;

    ir_values worklist = {};
    ir_each (value, solver->module) {
        if (value->op == IR_STORE && value->operands[0]->op == IR_ADDRESS &&
            value->operands[0]->variable->storage == SpvStorageClassOutput) {
            const char *key =
                scene_get_input_key(analysis->arena, ir_get_address_name(solver->module, value->operands[0]));
            if (map_get(&analysis->loop_inputs, key, strlen(key)))
                array_push(analysis->arena, &worklist, value->operands[1]);
        }
        if (!is_loop_without_constant_bound(value))
            continue;
        array_each (jump, &value->flow->breaks)
            for (const ir_block *block = (*jump)->block; block->owner != value; block = block->parent)
                array_push(analysis->arena, &worklist, block->owner);
        array_each (jump, &value->flow->continues)
            for (const ir_block *block = (*jump)->block; block->owner != value; block = block->parent)
                array_push(analysis->arena, &worklist, block->owner);
    }
    add_source_inputs(solver, &worklist, &analysis->loop_inputs);
}

static void analyze_stage(void *data)
{
    struct goal_solver *solver = data;
    const struct lowered *lowered = solver->lowered;
    solver->module = ir_read(solver->analysis->arena, lowered->words, lowered->word_count,
                             &(struct ir_read_options){.dialect = lowered->dialect});
    ir_each (value, solver->module)
        add_goals(solver, value);
    add_loop_inputs(solver);
    add_index_inputs(solver);
}

struct branch_analysis branches_create_analysis(struct arena *arena)
{
    return (struct branch_analysis){arena, .goal_indices.arena = arena, .loop_inputs.arena = arena,
                                    .index_inputs.arena = arena};
}

void branches_analyze_program(struct branch_analysis *analysis, const struct prepared_program *program)
{
    analysis->program_bit = analysis->program_bit ? 2 * analysis->program_bit : 1;
    for (int stage = STAGE_COUNT - 1; stage >= 0; stage--) {
        struct goal_solver solver = {analysis, program->stages[stage].lowered, .steps_left = MAX_STEP_COUNT};
        if (solver.lowered && solver.lowered->words)
            arena_try(analysis->arena, analyze_stage, &solver);
    }
}
