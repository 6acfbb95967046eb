/* Puts work under a new branch that a wave can often skip: work for only one operand of a select, or work
 * that is multiplied by a factor that the source clamps to zero, such as a light's N.L or attenuation.
 *
 * The members of a guard are the values that are known without that work when the condition is false. The
 * branch goes at the last member, and a backward scan from there places each value relative to it. */
#include "passes/flatten/rules.h"

#include "passes/analysis/uniformity.h"

enum { MAX_SPAN = 600, VISITS_PER_VALUE = 48, MAX_FACTOR_DEPTH = 6, MAX_USERS = 32 };

/* The minimum ratio of the saving to the cost of the branch, which is paid even if no wave skips. */
constexpr double MIN_GAIN_RATIO = 1.5;

enum guard_side { IN_TRUE = 1, IN_FALSE = 2, BEFORE = 4, AFTER = 8 };

struct guard_value {
    uint32_t generation; /* the other fields are stale unless this is the guard's */
    bool member, root;   /* a root is a member that gets a phi */
    uint8_t side;
    uint8_t phi_uses;    /* the sides on which phis use the value */
    ir_value *otherwise; /* a member's value when the factor is zero; null means zero */
};

struct guard {
    struct program *program;
    ir_module *module;
    struct guard_value *states; /* by id, and one entry for all new values */
    bool *replaced;             /* by id: an earlier guard gave it a phi */
    const struct motion_info *motion_infos;
    const bool *hidden_nans;
    uint32_t generation, initial_count;
    size_t budget;
    bool moves_fetches;

    ir_value *key; /* the condition of the selects, or the factor */
    bool selects;
    bool uniform;       /* of the condition */
    double skip_chance; /* that a wave skips an arm */
    ir_block *block;
    ir_value *last;     /* of the members */
    ir_value *earliest; /* of the values that move */
    unsigned inputs;    /* the components that are live into the branch */
};

static struct guard_value *get_state(struct guard *guard, const ir_value *value)
{
    struct guard_value *state = &guard->states[MIN(value->id, guard->initial_count)];
    if (state->generation != guard->generation || value->id >= guard->initial_count)
        *state = (struct guard_value){.generation = guard->generation};
    return state;
}

static bool can_move(const struct guard *guard, const ir_value *value)
{
    if (value->id >= guard->initial_count || value->block != guard->block || guard->replaced[value->id] ||
        value->op == IR_LOOP_PHI)
        return false;
    const struct motion_info *info = &guard->motion_infos[value->id];
    bool may_delay = guard->moves_fetches && (guard->uniform || !guard->block->loop_depth);
    return !info->pinned && (!info->fetches || may_delay) && (!info->needs_quad || guard->uniform);
}

static bool is_zero(struct guard *guard, const ir_value *value)
{
    const struct guard_value *state = get_state(guard, value);
    return value == guard->key || (state->member && !state->otherwise);
}

static bool becomes_zero(struct guard *guard, const ir_value *value)
{
    unsigned zeros = 0;
    for (unsigned i = 0; i < value->operand_count; i++)
        zeros += is_zero(guard, value->operands[i]);
    double exponent;
    switch (value->op) {
    case IR_MUL:
    case IR_DOT:
    case IR_MAT_VEC: return zeros;
    case IR_DIV: return zeros == 1 && is_zero(guard, value->operands[0]);
    case IR_POW:
        return is_zero(guard, value->operands[0]) && ir_get_splat(value->operands[1], &exponent) &&
               exponent > 0;
    case IR_COMPOSE:
    case IR_ADD:
    case IR_SUB:
    case IR_NEG:
    case IR_ABS:
    case IR_SQRT: return zeros == value->operand_count;
    default: return false;
    }
}

/* Returns the operand that the sum or mix `value` equals when the factor is zero, or null. */
static ir_value *get_remainder(struct guard *guard, const ir_value *value)
{
    ir_value *rest = nullptr;
    if (value->op == IR_ADD && is_zero(guard, value->operands[0]))
        rest = value->operands[1];
    else if ((value->op == IR_ADD || value->op == IR_SUB) && is_zero(guard, value->operands[1]))
        rest = value->operands[0];
    else if (value->op == IR_MIX && is_zero(guard, value->operands[2]) && !is_zero(guard, value->operands[0]))
        rest = value->operands[0];
    if (!rest || rest->type != value->type)
        return nullptr;
    return get_state(guard, rest)->member ? get_state(guard, rest)->otherwise : rest;
}

/* If `value` is a select whose components share one scalar condition, returns that; else null. */
static ir_value *get_select_condition(const ir_value *value)
{
    if (value->op != IR_SELECT)
        return nullptr;
    ir_value *condition = value->operands[0];
    if (condition->op == IR_COMPOSE && condition->operand_count == 1)
        condition = condition->operands[0];
    return condition->type->components == 1 ? condition : nullptr;
}

static void find_members(struct guard *guard, ir_value *start)
{
    unsigned span = 0;
    for (ir_value *value = start; value && span++ < MAX_SPAN; value = value->next) {
        if (!ir_has_trait(value, IR_TRAIT_PURE) || !can_move(guard, value) ||
            (!guard->selects && guard->hidden_nans[value->id]))
            continue;
        bool is_member =
            guard->selects ? get_select_condition(value) == guard->key : becomes_zero(guard, value);
        ir_value *otherwise = is_member || guard->selects ? nullptr : get_remainder(guard, value);
        if (!is_member && !otherwise)
            continue;
        get_state(guard, value)->member = true;
        get_state(guard, value)->otherwise = otherwise;
        guard->earliest = guard->earliest ? guard->earliest : value;
        guard->last = value;
    }
    guard->budget -= MIN(guard->budget, span);
}

static unsigned get_use_side(struct guard *guard, const ir_value *value, const ir_value *user)
{
    /* A user that precedes `value` is a loop phi. */
    if (user->order > guard->last->order || user->order < value->order)
        return AFTER;
    while (user->block != guard->block && user->block->owner)
        user = user->block->owner;
    const struct guard_value *state = get_state(guard, user->op == IR_MERGE_PHI ? user->target : user);
    if (!guard->selects || !state->root)
        return state->side ? state->side : BEFORE;
    return (user->operands[0] == value ? BEFORE : 0) | (user->operands[1] == value ? IN_TRUE : 0) |
           (user->operands[2] == value ? IN_FALSE : 0);
}

/* Returns whether `value` needs no register: it is a literal, can be reloaded, or only swizzles others. */
static bool is_alias(const ir_value *value)
{
    return !ir_has_trait(value, IR_TRAIT_COMPUTES) && !ir_is_phi(value) && value->op != IR_TEXTURE &&
           value->op != IR_OPAQUE && value->op != IR_OPAQUE_PURE &&
           !ir_has_trait(value, IR_TRAIT_CONSTRUCT | IR_TRAIT_JUMP);
}

/* Assigns the side of `value`, and returns the cost that this saves a wave on average. */
static double assign_side(struct guard *guard, ir_value *value)
{
    struct guard_value *state = get_state(guard, value);
    unsigned sides = state->phi_uses | (value == guard->key || !can_move(guard, value) ? BEFORE : 0);
    for (unsigned i = 0; i < MIN(value->user_count, MAX_USERS); i++)
        sides |= get_use_side(guard, value, value->users[i]);
    sides |= value->user_count > MAX_USERS ? BEFORE : 0;
    if (value->op == IR_MERGE_PHI) {
        get_state(guard, value->target)->phi_uses |= sides;
        return 0;
    }
    double saving = 0;
    if (state->member && (sides == AFTER || (!guard->selects && sides == (AFTER | IN_TRUE)))) {
        state->root = true;
        state->side = IN_TRUE;
        if (guard->selects)
            return 0;
        if (state->otherwise)
            get_state(guard, state->otherwise)->phi_uses |= BEFORE;
        /* Each zero costs a move, and the following add is no longer fused. */
        saving = state->otherwise ? 0 : -__builtin_popcount(value->live);
    } else if (sides == IN_TRUE || sides == IN_FALSE ||
               (sides == AFTER && ir_has_trait(value, IR_TRAIT_PURE))) {
        state->side = sides;
    } else {
        state->side = BEFORE;
    }
    if (state->side == BEFORE && sides & (IN_TRUE | IN_FALSE) && !is_alias(value) && !is_uniform(value))
        guard->inputs += __builtin_popcount(value->live & ir_get_full_mask(value->type));
    if (!(state->side & (IN_TRUE | IN_FALSE)))
        return 0;
    guard->earliest = value;
    return saving + guard->skip_chance * guard->motion_infos[value->id].work;
}

static double assign_sides(struct guard *guard)
{
    double saving = 0;
    unsigned span = 0;
    for (ir_value *value = guard->last; value && span++ < 2 * MAX_SPAN; value = value->previous)
        if (value->id < guard->initial_count)
            saving += assign_side(guard, value);
    guard->budget -= MIN(guard->budget, span);
    return saving;
}

static void add_phi(struct guard *guard, ir_value *branch, ir_value *root)
{
    ir_builder b = ir_builder_at(guard->module, root);
    b.block = guard->block;
    ir_value *phi = ir_phi(&b, IR_MERGE_PHI, branch, root->type),
             *otherwise = get_state(guard, root)->otherwise;
    phi->name = root->name;
    for (unsigned arm = 0; arm < 2; arm++) {
        ir_block *block = branch->flow->blocks[arm];
        ir_builder inside = ir_builder_at_end(guard->module, block);
        ir_value *value = guard->selects ? ir_broadcast(&inside, ir_get_operand(root, 1 + arm), root->type)
                          : !arm         ? root
                          : otherwise    ? otherwise
                                         : ir_splat(guard->module, root->type, 0);
        phi->operands[ir_get_phi_index(block->jump)] = value;
    }
    guard->replaced[root->id] = true;
    /* A product remains live inside the branch, so only the uses after it change. */
    for (unsigned i = 0; i < root->user_count; i++) {
        ir_value *user = root->users[i];
        for (unsigned j = 0; j < user->operand_count && get_use_side(guard, root, user) == AFTER; j++)
            if (user->operands[j] == root)
                user->operands[j] = phi;
    }
}

/* If `value` is a select or the phi of an `if`, returns the arm that yields zero; else -1. */
static int find_zero_arm(const ir_value *value)
{
    if (value->op == IR_SELECT && get_select_condition(value))
        return ir_is_constant(value->operands[1], 0) ? 0 : ir_is_constant(value->operands[2], 0) ? 1 : -1;
    if (value->op != IR_MERGE_PHI || value->target->op != IR_IF || value->operand_count != 2)
        return -1;
    for (int arm = 0; arm < 2; arm++) {
        const ir_value *jump = value->target->flow->blocks[arm]->jump;
        if (jump->target == value->target && ir_is_constant(value->operands[jump->index], 0))
            return arm;
    }
    return -1;
}

/* Returns the condition that selects between `value` and zero, or null. */
static ir_value *get_zero_condition(const ir_value *value)
{
    if (find_zero_arm(value) < 0)
        return nullptr;
    return value->op == IR_SELECT ? get_select_condition(value) : value->target->operands[0];
}

static ir_value *build_nonzero_test(ir_builder *b, ir_value *factor)
{
    ir_value *condition = get_zero_condition(factor);
    b->precision = factor->precision;
    if (!condition)
        return ir_op2(b, IR_NE, factor, ir_splat(b->module, factor->type, 0));
    return find_zero_arm(factor) ? condition : ir_op1(b, IR_NOT, condition);
}

static void build_branch(struct guard *guard)
{
    ir_module *module = guard->module;
    ir_builder b = ir_builder_at(module, guard->last);
    ir_value *condition = guard->selects ? guard->key : build_nonzero_test(&b, guard->key);
    ir_values moved = {};
    for (ir_value *value = guard->earliest; value != guard->last->next; value = value->next)
        if (get_state(guard, value)->side & (IN_TRUE | IN_FALSE))
            array_push(module->arena, &moved, value);

    ir_value *branch = ir_if(&b, condition);
    if (module->dialect.flow_hints && !module->dialect.may_be_model_2)
        branch->flow->control = SpvSelectionControlDontFlattenMask;
    array_each (item, &moved) {
        ir_value *value = *item;
        const struct guard_value *state = get_state(guard, value);
        ir_block *arm = branch->flow->blocks[state->side == IN_FALSE];
        if (state->root)
            add_phi(guard, branch, value);
        if (!ir_has_trait(value, IR_TRAIT_PURE))
            move_with_phis(value, arm, nullptr);
        else if (!state->root || !guard->selects)
            value->block = arm;
    }
}

/* Returns whether a clamp, step or select in the source makes `value` zero over part of its range. */
static bool is_often_zero(const ir_value *value, unsigned depth)
{
    if (!ir_is_float32(value->type) || value->type->columns != 1 || !depth)
        return false;
    if (find_zero_arm(value) >= 0)
        return true;
    if (value->type->components != 1)
        return false;
    switch (value->op) {
    case IR_STEP:
    case IR_SMOOTHSTEP: return true;
    case IR_CLAMP: return ir_is_constant(value->operands[1], 0);
    case IR_MAX: return ir_is_constant(value->operands[0], 0) || ir_is_constant(value->operands[1], 0);
    case IR_POW: return depth < MAX_FACTOR_DEPTH && is_often_zero(value->operands[0], depth - 1);
    case IR_MUL:
    case IR_SELECT:
    case IR_MERGE_PHI:
        /* A product is already a member of its factor's guard, unless a select or phi is in between. */
        for (unsigned i = 0; i < value->operand_count && (value->op != IR_MUL || depth < MAX_FACTOR_DEPTH);
             i++)
            if (is_often_zero(value->operands[i], depth - 1))
                return true;
        return false;
    default: return false;
    }
}

/* Returns whether a branch around `block` already tests `factor` or the value that it clamps. */
static bool is_tested(const ir_value *factor, const ir_block *block)
{
    const ir_value *condition = get_zero_condition(factor);
    for (; block->owner; block = block->parent) {
        const ir_value *test = block->owner->op == IR_IF ? block->owner->operands[0] : nullptr;
        if (test && test->op == IR_NOT)
            test = test->operands[0];
        if (test && test == condition)
            return true;
        for (unsigned side = 0; test && ir_has_trait(test, IR_TRAIT_PREDICATE) && side < test->operand_count;
             side++) {
            const ir_value *tested = test->operands[side];
            if (tested->block && (tested == factor || tested == factor->operands[0] ||
                                  tested == factor->operands[factor->operand_count - 1]))
                return true;
        }
    }
    return false;
}

static bool try_guard(struct guard *guard, ir_value *start, ir_value *key, bool selects)
{
    const struct rule *rule = &flatten_rules[selects ? RULE_BRANCH_SELECT : RULE_SKIP_ZERO];
    if (!is_rule_enabled(guard->program, rule))
        return false;
    if (!guard->motion_infos) {
        guard->motion_infos = find_motion_info(guard->program, guard->module);
        guard->hidden_nans = find_hidden_nans(guard->module);
        guard->moves_fetches = is_latency_hidden(guard->program, guard->module);
    }
    guard->generation++;
    guard->key = key;
    guard->selects = selects;
    const ir_value *condition = get_zero_condition(key) && !selects ? get_zero_condition(key) : key;
    guard->skip_chance = get_skip_probability(condition);
    guard->uniform = is_uniform(condition);
    guard->block = start->block;
    guard->earliest = guard->last = nullptr;
    guard->inputs = 0;
    find_members(guard, start);
    if (!guard->last)
        return false;

    const struct target *target = guard->program->options->target;
    double overhead = target->branch_cost + !selects, saving = assign_sides(guard);
    /* Some drivers unroll every counted loop and overlap its fetches, which a branch prevents. */
    const ir_value *loop = guard->block->owner;
    struct ir_loop_info counted;
    if (loop && loop->op == IR_LOOP && guard->motion_infos[loop->id].fetches &&
        ir_analyze_loop(loop, &counted) && counted.trip_count >= 0)
        overhead += target->fetch_latency;
    if (saving < MIN_GAIN_RATIO * overhead || guard->inputs > target->register_count)
        return false;
    program_report(guard->program, guard->module,
                   (struct finding){.rule = rule,
                                    .before = selects ? guard->last : key,
                                    .saving = (saving - overhead) * guard->block->frequency});
    build_branch(guard);
    return true;
}

/* Tries each factor at its definition, and again in each branch that multiplies by it. */
static bool try_factors(struct guard *guard, ir_value *value)
{
    bool multiplies = value->op == IR_MUL && value->block->owner && value->block->owner->op == IR_IF;
    for (unsigned i = 0; i < (multiplies ? 3 : 1); i++) {
        ir_value *factor = i ? value->operands[i - 1] : value;
        if (factor->id < guard->initial_count && (!i || factor->block != value->block) &&
            is_often_zero(factor, MAX_FACTOR_DEPTH) && !is_tested(factor, value->block) &&
            try_guard(guard, value, factor, false))
            return true;
    }
    return false;
}

bool add_branches(struct program *program, ir_module *module)
{
    const struct target *target = program->options->target;
    /* For Shader Model 2 the compiler would flatten the branch again, into more instructions. */
    if (!target->wave_size || (module->dialect.may_be_model_2 && module->dialect.version < 40))
        return false;
    struct guard guard = {program,
                          module,
                          arena_new(module->arena, struct guard_value, module->value_count + 1),
                          arena_new(module->arena, bool, module->value_count),
                          .initial_count = module->value_count,
                          .budget = VISITS_PER_VALUE * module->values.count + 16 * MAX_SPAN};
    /* The branches of one round do not overlap, so the `order` of the values stays valid. */
    uint32_t last_order = 0;
    ir_each (value, module) {
        if (!guard.budget || !value->block || value->order <= last_order || value_is_immovable(value))
            continue;
        ir_value *key = get_select_condition(value);
        if ((key && key->id < guard.initial_count && try_guard(&guard, value, key, true)) ||
            try_factors(&guard, value))
            last_order = guard.last->order;
    }
    return last_order > 0;
}
