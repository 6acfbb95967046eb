/* Iterates over the module, collects the rewrites that the rules propose, and commits the profitable ones. */
#include "passes/algebra/algebra.h"

#include "passes/algebra/rewriter.h"
#include "passes/analysis/refresh.h"

enum { MAX_ROUNDS = 3, MAX_USERS = 6 };

struct value_info *get_info(struct rewriter *rewriter, const ir_value *value)
{
    if (value->id >= rewriter->info_capacity)
        rewriter->infos = arena_reserve(rewriter->costs.arena, rewriter->infos, &rewriter->info_capacity,
                                        rewriter->module->value_count + 256, sizeof *rewriter->infos);
    return &rewriter->infos[value->id];
}

bool may_rewrite(struct rewriter *rewriter, const ir_value *value)
{
    return !value->precise && !get_info(rewriter, value)->is_scroll_offset &&
           !(value->exact & ~(rewriter->position_only ? IR_FEEDS_POSITION : 0));
}

uint16_t get_used_mask(struct rewriter *rewriter, const ir_value *value)
{
    /* The position's cost tracker ignores other users, which may need any component. */
    return rewriter->position_only ? ir_get_full_mask(value->type)
                                   : cost_tracker_get_used_mask(&rewriter->costs, value) | value->live;
}

bool is_profitable(struct rewriter *rewriter, const ir_value *root, double saving)
{
    /* A small saving in the position is often lost in the varyings that shared its values. */
    constexpr double MIN_SAVING = 0.2;
    constexpr double MIN_POSITION_FRACTION = 0.1;
    if (rewriter->position_only && saving < MIN_POSITION_FRACTION * rewriter->costs.total)
        return false;
    return saving > 1e-4 && saving >= MIN_SAVING * cost_tracker_get_frequency(&rewriter->costs, root);
}

void propose_rewrite(struct rewriter *rewriter, ir_value *root, ir_value *value, enum algebra_rule rule,
                     struct rewrite *best)
{
    if (value == root || !rewriter->enabled[rule])
        return;
    cost_tracker_begin(&rewriter->costs);
    bool valid = cost_tracker_replace(&rewriter->costs, root, value);
    double saving = cost_tracker_get_saving(&rewriter->costs);
    cost_tracker_roll_back(&rewriter->costs);
    /* The host can compute a reciprocal only if it is a separate value. */
    bool exposes_reciprocal = root->op == IR_DIV && algebra_rules[rule].flags & RULE_EXPOSES_UNIFORMS;
    bool canonicalizes =
        !rewriter->position_only && (algebra_rules[rule].flags & RULE_CANONICALIZES || exposes_reciprocal);
    if (valid && (!best->value || saving > best->saving + 1e-4) &&
        (best->saving < 0 || (canonicalizes && saving > -1e-4) || is_profitable(rewriter, root, saving)))
        *best = (struct rewrite){value, rule, saving};
}

/* Copies what is known about `old` to its replacement `value`, and to the new operands of that. */
static void inherit_info(struct rewriter *rewriter, ir_value *value, const ir_value *old, int depth)
{
    struct value_info old_info = *get_info(rewriter, old), *info = get_info(rewriter, value);
    bool is_new = !info->use_count && value->block;
    info->is_absorbed |= old_info.is_absorbed;
    info->use_count += depth ? 1 : old_info.use_count;
    value->exact |= old->exact;
    value->no_reassociate |= !depth && old->no_reassociate;
    for (unsigned i = 0; is_new && ir_has_trait(value, IR_TRAIT_PURE) && i < value->operand_count; i++)
        inherit_info(rewriter, ir_get_operand(value, i), old, depth + 1);
}

void report_rewrite(struct rewriter *rewriter, ir_value *root, struct rewrite rewrite)
{
    inherit_info(rewriter, rewrite.value, root, 0);
    program_report(rewriter->program, rewriter->module,
                   (struct finding){.rule = &algebra_rules[rewrite.rule],
                                    .before = root,
                                    .after = rewrite.value,
                                    .saving = fmax(rewrite.saving, 0)});
}

static bool commit_rewrite(struct rewriter *rewriter, ir_value *root, struct rewrite rewrite)
{
    if (!rewrite.value)
        return false;
    cost_tracker_begin(&rewriter->costs);
    cost_tracker_replace(&rewriter->costs, root, rewrite.value);
    cost_tracker_commit(&rewriter->costs);
    report_rewrite(rewriter, root, rewrite);
    return true;
}

static bool is_candidate(struct rewriter *rewriter, const ir_value *value)
{
    return value->block && value->type->components && ir_has_trait(value, IR_TRAIT_PURE) &&
           value->op != IR_COMPOSE && value->op != IR_READ && !value->replacement &&
           may_rewrite(rewriter, value) && cost_tracker_get_used_mask(&rewriter->costs, value);
}

static void start_round(struct rewriter *rewriter)
{
    cost_tracker_clear(&rewriter->costs);
    ir_each (value, rewriter->module)
        *get_info(rewriter, value) = (struct value_info){};
    ir_each (value, rewriter->module) {
        bool in_scope = is_in_scope(rewriter, value);
        for (unsigned i = 0; in_scope && i < value->operand_count; i++)
            get_info(rewriter, value->operands[i])->use_count +=
                !i || value->operands[i] != value->operands[0] || value->op != IR_DOT;
        if (in_scope && (ir_has_effect(value) || ir_has_trait(value, IR_TRAIT_CONSTRUCT)))
            cost_tracker_add_use(&rewriter->costs, value, UINT16_MAX);
    }
    find_absorbed_infinities(rewriter);
    find_scroll_offsets(rewriter);
}

static bool is_rule_root(const struct rule *rule, const ir_value *value)
{
    for (const enum ir_op *op = rule->root_ops; *op; op++)
        if (*op == value->op)
            return true;
    return ir_has_trait(value, rule->root_traits);
}

static bool run_peephole_rules(struct rewriter *rewriter)
{
    bool changed = false;
    ir_each (value, rewriter->module) {
        if (!is_candidate(rewriter, value))
            continue;
        struct rewrite best = {};
        for (unsigned i = 0; i < algebra_pass.rule_count; i++) {
            const struct rule *rule = &algebra_rules[i];
            if (!rewriter->enabled[i] || !is_rule_root(rule, value))
                continue;
            ir_builder b = ir_builder_at(rewriter->module, value);
            ir_value *candidate = rule->rewrite(rewriter, &b, value);
            if (candidate)
                propose_rewrite(rewriter, value, ir_broadcast(&b, candidate, value->type), i, &best);
        }
        changed |= commit_rewrite(rewriter, value, best);
    }
    return changed;
}

static bool reassociate_module(struct rewriter *rewriter)
{
    bool changed = false;
    rewriter->pair_counts = (struct map){.arena = rewriter->module->arena};
    ir_each (value, rewriter->module)
        if (value->op == IR_MUL && !rewriter->position_only && rewriter->enabled[SHARE_PRODUCT] &&
            is_candidate(rewriter, value))
            count_pairs(rewriter, value);
    ir_each_reverse (value, rewriter->module) {
        struct rewrite best = {};
        if (!is_candidate(rewriter, value) || !cost_tracker_get_frequency(&rewriter->costs, value))
            continue;
        reassociate_value(rewriter, value, nullptr, &best);
        changed |= commit_rewrite(rewriter, value, best);
    }
    return changed;
}

struct user_set {
    ir_value *values[MAX_USERS];
    unsigned count;
};

/* Adds each expression that uses `value` to `users`, as its outermost product. Fails if there are too many,
 * or if one may not be rewritten. */
static bool collect_users(struct rewriter *rewriter, const ir_value *value, struct user_set *users)
{
    for (unsigned i = 0; i < value->user_count; i++) {
        ir_value *user = value->users[i];
        if (!is_in_scope(rewriter, user))
            continue;
        if (is_op(user, IR_COMPOSE, IR_NEG, IR_TRANSPOSE)) {
            if (user->replacement || !collect_users(rewriter, user, users))
                return false;
            continue;
        }
        while (user->user_count == 1 && !rewriter->position_only && is_op(user->users[0], IR_MUL, IR_DIV) &&
               is_candidate(rewriter, user->users[0]))
            user = user->users[0];
        unsigned index = 0;
        while (index < users->count && users->values[index] != user)
            index++;
        if (index == MAX_USERS || !is_candidate(rewriter, user))
            return false;
        users->values[index] = user;
        users->count += index == users->count;
    }
    return true;
}

/* Rewrites all users of the product `shared` together, since it dies only when none of them needs it. */
static bool eliminate_product(struct rewriter *rewriter, const ir_value *shared)
{
    struct user_set users = {};
    struct rewrite rewrites[MAX_USERS];
    if (!collect_users(rewriter, shared, &users) || users.count < 2)
        return false;
    for (unsigned i = 0; i < users.count; i++) {
        rewrites[i] = (struct rewrite){.saving = -INFINITY};
        reassociate_value(rewriter, users.values[i], shared, &rewrites[i]);
        if (!rewrites[i].value)
            return false;
    }
    bool valid = true;
    cost_tracker_begin(&rewriter->costs);
    for (unsigned i = 0; valid && i < users.count; i++)
        valid = cost_tracker_replace(&rewriter->costs, users.values[i], rewrites[i].value);
    double saving = cost_tracker_get_saving(&rewriter->costs);
    if (!valid || !is_profitable(rewriter, shared, saving)) {
        cost_tracker_roll_back(&rewriter->costs);
        return false;
    }
    cost_tracker_commit(&rewriter->costs);
    for (unsigned i = 0; i < users.count; i++)
        report_rewrite(rewriter, users.values[i],
                       (struct rewrite){rewrites[i].value, rewrites[i].rule, saving / users.count});
    return true;
}

static bool eliminate_shared_products(struct rewriter *rewriter)
{
    bool changed = false;
    ir_each_reverse (value, rewriter->module) {
        if (is_op(value, IR_NORMALIZE, IR_MAT_MAT, IR_MUL, IR_DIV) && value->type->kind == IR_FLOAT &&
            is_candidate(rewriter, value) && cost_tracker_get_frequency(&rewriter->costs, value) > 0)
            changed |= eliminate_product(rewriter, value);
    }
    return changed;
}

static bool factor_loops(struct rewriter *rewriter)
{
    bool changed = false;
    const ir_value *outermost = nullptr;
    ir_each (value, rewriter->module) {
        bool is_stale = outermost && ir_block_contains(outermost->flow->blocks[0], value->block);
        if (value->op == IR_LOOP && !is_stale && rewriter->enabled[FACTOR_LOOP] && !rewriter->position_only &&
            factor_accumulators(rewriter, value)) {
            outermost = value;
            changed = true;
        }
    }
    /* The phis of a factored sum have other ranges now. */
    if (changed) {
        rewriter->ranges = analyze_ranges(rewriter->program, rewriter->module);
        rewriter->permitted_ranges = nullptr;
    }
    return changed;
}

static bool run_rules(struct program *program, ir_module *module, bool position_only, bool hoisting)
{
    static bool (*const steps[])(struct rewriter *) = {run_peephole_rules, factor_loops, reassociate_module,
                                                       eliminate_shared_products};
    struct arena *scratch = arena_create_scratch(module->arena);
    struct rewriter rewriter = {program, module, .position_only = position_only,
                                .visited = {.arena = module->arena}};
    rewriter.costs = (struct cost_tracker){.target = program->options->target,
                                           .module = module,
                                           .arena = scratch,
                                           .hoisting = hoisting,
                                           .invariants_move = true,
                                           .isolated = position_only};
    bool is_any_enabled = false;
    rewriter.enabled = arena_new(module->arena, bool, algebra_pass.rule_count);
    for (size_t i = 0; i < algebra_pass.rule_count; i++)
        is_any_enabled |= rewriter.enabled[i] = is_rule_enabled(program, &algebra_rules[i]);
    if (!is_any_enabled)
        return false;
    rewriter.ranges = analyze_ranges(program, module);
    start_round(&rewriter);
    unsigned idle_steps = 0, step = 0;
    for (; step < MAX_ROUNDS * COUNT_OF(steps) && idle_steps < COUNT_OF(steps); step++) {
        idle_steps++;
        if (!steps[step % COUNT_OF(steps)](&rewriter))
            continue;
        /* Sensitivity is inherited instead of analyzed again, since part of it comes from the next stage. */
        ir_cleanup(module);
        analyze_uniformity(module);
        start_round(&rewriter);
        idle_steps = 0;
    }
    arena_clear(scratch);
    return step > idle_steps;
}

bool rewrite_stage(struct program *program, ir_module *module)
{
    return run_rules(program, module, false, program->options->host);
}

static bool rewrite_position(struct program *program, ir_module *module)
{
    bool changed = program->options->reorder_position && module->stage < STAGE_FRAGMENT &&
                   run_rules(program, module, true, program->options->host);
    program->stages[module->stage].must_emit |= changed;
    return changed;
}

static bool group_uniforms(struct program *program, ir_module *module)
{
    return module->stage == STAGE_FRAGMENT && run_rules(program, module, false, true);
}

const struct pass position_algebra_pass = {.name = "algebra", .run_stage = rewrite_position};
const struct pass uniform_grouping_pass = {.name = "algebra", .run_stage = group_uniforms};
