/* Loop-invariant code motion. */
#include "passes/flatten/rules.h"

#include "passes/analysis/cost.h"
#include "passes/analysis/uniformity.h"

/* Each hoisted component occupies a register for the whole loop. */
enum { MAX_LIVE_COMPONENTS = 24 };

/* Returns the outermost loop that `value` is invariant in, or null. `blocks` has the hoisted blocks by id. */
static ir_value *find_invariant_loop(const ir_value *value, ir_block *const *blocks)
{
    ir_value *outermost = nullptr;
    for (ir_value *loop = ir_find_loop(value->block); loop; loop = ir_find_loop(loop->block)) {
        for (unsigned i = 0; i < value->operand_count; i++)
            if (!ir_block_contains(blocks[value->operands[i]->id], loop->block))
                return outermost;
        outermost = loop;
    }
    return outermost;
}

/* GPUs divide by multiplying by a reciprocal, but recompute it in every iteration. */
bool split_divisions(struct program *program, ir_module *module)
{
    const struct rule *rule = &flatten_rules[RULE_LOOP_RECIPROCAL];
    const struct target *target = program->options->target;
    if (!is_rule_enabled(program, rule) || program->options->suggest)
        return false;
    bool changed = false;
    ir_each (value, module) {
        if (value->op != IR_DIV || value->type->kind != IR_FLOAT || value->type->columns > 1 ||
            value_is_exact(value))
            continue;
        ir_value *loop = ir_find_loop(value->block), *divisor = ir_get_operand(value, 1);
        if (!loop || loop->flow->blocks[0]->unrolled || !divisor->depends)
            continue;
        uint32_t loop_bit = get_loop_dependence(loop->flow->blocks[0]->loop_depth);
        double executions = value->block->frequency - loop->block->frequency;
        if (divisor->depends & loop_bit || !(value->depends & loop_bit) || executions <= 0 ||
            (target->uniform_preamble && is_uniform(divisor)))
            continue;
        ir_builder b = ir_builder_at(module, value);
        ir_value *reciprocal = ir_op2(&b, IR_DIV, ir_splat(module, divisor->type, 1), divisor);
        if (!can_hoist(reciprocal, loop->block))
            continue;
        hoist_before(target, reciprocal, loop);
        ir_value *product = ir_op2(&b, IR_MUL, value->operands[0], reciprocal);
        double saving = executions * target->special_cost * divisor->type->components;
        program_report(program, module,
                       (struct finding){.rule = rule, .before = value, .after = product, .saving = saving});
        ir_replace(value, product);
        changed = true;
    }
    return changed;
}

bool hoist_invariants(struct program *program, ir_module *module)
{
    const struct target *target = program->options->target;
    if (!is_rule_enabled(program, &flatten_rules[RULE_LOOP_INVARIANT]) || !contains_op(module, IR_LOOP))
        return false;
    ir_block **blocks = arena_new(module->arena, ir_block *, module->value_count);
    ir_value **loops = arena_new(module->arena, ir_value *, module->value_count);
    ir_each (value, module) {
        blocks[value->id] = value->block;
        bool movable = value->block && value->block->loop_depth && ir_has_trait(value, IR_TRAIT_PURE) &&
                       ir_can_speculate(value);
        if (movable && (loops[value->id] = find_invariant_loop(value, blocks)))
            blocks[value->id] = loops[value->id]->block;
    }

    unsigned *live_counts = arena_new(module->arena, unsigned, module->value_count);
    double *savings = arena_new(module->arena, double, module->value_count);
    ir_each (value, module) {
        ir_value *loop = loops[value->id];
        if (!loop || !ir_has_trait(value, IR_TRAIT_COMPUTES) ||
            get_frequency(target, value) < 1.5 * loop->block->frequency ||
            get_value_work(target, value) <= 0 || !can_hoist(value, loop->block))
            continue;
        bool used_inside = false;
        for (unsigned i = 0; i < value->user_count; i++)
            used_inside |=
                loops[value->users[i]->id] != loop || !ir_has_trait(value->users[i], IR_TRAIT_COMPUTES);
        unsigned components = used_inside ? __builtin_popcount(value->live) : 0;
        if (live_counts[loop->id] + components > MAX_LIVE_COMPONENTS)
            continue;
        live_counts[loop->id] += components;
        double executions = get_frequency(target, value) - loop->block->frequency;
        savings[loop->id] += executions * hoist_before(target, value, loop);
    }

    bool changed = false;
    ir_each (loop, module) {
        if (savings[loop->id] > 0)
            report_construct(program, module, RULE_LOOP_INVARIANT, loop, savings[loop->id]);
        changed |= savings[loop->id] > 0;
    }
    return changed;
}
