/* Builds constructs, jumps and phis. */
#include "passes/ir/internal.h"

static ir_value *build_construct(ir_builder *b, enum ir_op op, ir_value *operand, unsigned block_count)
{
    ir_module *module = b->module;
    ir_value pattern = {.op = op,
                        .type = module->types->void_type,
                        .operands = &operand,
                        .operand_count = operand != nullptr};
    pattern.flow = arena_new(module->arena, struct ir_flow, 1);
    ir_value *value = ir_emit(b, &pattern);
    value->flow->blocks = arena_new(module->arena, ir_block *, block_count);
    value->flow->block_count = block_count;
    for (unsigned i = 0; i < block_count; i++) {
        value->flow->blocks[i] = ir_new_block(module, value);
        ir_set_jump(module, value->flow->blocks[i], op == IR_LOOP ? IR_CONTINUE : IR_BREAK, value);
    }
    return value;
}

ir_value *ir_if(ir_builder *b, ir_value *condition)
{
    return build_construct(b, IR_IF, condition, 2);
}

ir_value *ir_switch(ir_builder *b, ir_value *selector, unsigned block_count)
{
    return build_construct(b, IR_SWITCH, selector, block_count);
}

ir_value *ir_loop(ir_builder *b)
{
    return build_construct(b, IR_LOOP, nullptr, 1);
}

unsigned ir_get_phi_index(const ir_value *jump)
{
    return jump->index + (jump->op == IR_CONTINUE);
}

ir_values *ir_get_phis(const ir_value *jump)
{
    return jump->op == IR_CONTINUE ? &jump->target->flow->loop_phis : &jump->target->flow->merge_phis;
}

static void add_undefined_operands(ir_module *module, ir_value *phi, unsigned count)
{
    ir_value **operands = arena_new(module->arena, ir_value *, count);
    ir_value *undefined = ir_undefined(module, phi->type);
    for (unsigned i = 0; i < count; i++)
        operands[i] = i < phi->operand_count ? phi->operands[i] : undefined;
    phi->operands = operands;
    phi->operand_count = count;
}

/* The old jump stays in its target's list until ir_cleanup finds it unreachable. */
ir_value *ir_set_jump(ir_module *module, ir_block *block, enum ir_op op, ir_value *target)
{
    ir_value pattern = {.op = op, .type = module->types->void_type, .target = target};
    if (block->owner)
        pattern.source_location = block->owner->source_location;
    if (block->jump) {
        block->jump->removed = true;
        ir_unlink(block->jump);
    }
    ir_value *jump = block->jump = ir_allocate_value(module, &pattern);
    ir_link(jump, block, nullptr);
    if (op == IR_KILL)
        jump->index = SpvOpKill;
    if (!target)
        return jump;
    ir_values *jumps = op == IR_CONTINUE ? &target->flow->continues : &target->flow->breaks;
    jump->index = (uint32_t)jumps->count;
    array_push(module->arena, jumps, jump);
    array_each (phi, ir_get_phis(jump))
        add_undefined_operands(module, *phi, ir_get_phi_index(jump) + 1);
    return jump;
}

ir_value *ir_phi(ir_builder *b, enum ir_op op, ir_value *construct, const ir_type *type)
{
    struct ir_flow *flow = construct->flow;
    ir_value pattern = {.op = op, .type = type, .target = construct, .depends = IR_ON_INVOCATION};
    pattern.block = op == IR_LOOP_PHI ? flow->blocks[0] : construct->block;
    pattern.source_location = b->source_location;
    pattern.precision = b->precision;
    ir_value *phi = ir_allocate_value(b->module, &pattern);
    add_undefined_operands(b->module, phi,
                           (unsigned)(op == IR_LOOP_PHI ? flow->continues.count + 1 : flow->breaks.count));
    array_push(b->module->arena, op == IR_LOOP_PHI ? &flow->loop_phis : &flow->merge_phis, phi);
    return phi;
}

void ir_flatten_if(ir_module *module, ir_value *branch)
{
    ir_block **arms = branch->flow->blocks;
    ir_splice(arms[0], branch->block, branch);
    ir_splice(arms[1], branch->block, branch);
    array_each (entry, &branch->flow->merge_phis) {
        ir_value *phi = *entry;
        if (phi->replacement)
            continue;
        ir_builder b = ir_builder_at(module, phi);
        b.block = branch->block;
        ir_value *operands[] = {branch->operands[0], phi->operands[arms[0]->jump->index],
                                phi->operands[arms[1]->jump->index]};
        ir_replace(phi, ir_build(&b, IR_SELECT, phi->type, operands, 3));
    }
    ir_remove(branch);
}
