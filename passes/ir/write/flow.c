/* Writes blocks and constructs in the forms that glslang generates. Phis become variables, because Cross
 * loses some assignments of real phis and prints no plain `for` around them. */
#include "passes/ir/write/writer.h"

#include <math.h>

enum { CONSTRUCTS_PER_PART = 64 };

static void write_block(ir_writer *writer, const ir_block *block);

static void declare_phis(ir_writer *writer, ir_values *phis)
{
    array_each (entry, phis) {
        const ir_value *phi = *entry;
        value_plan *plan = get_plan(writer, phi);
        if (plan->leader != phi)
            continue;
        plan->result.id = write_local(writer, phi->type, phi->name, phi->precision);
        plan->result.rank = phi->type->kind == IR_BOOL ? RANK_NONE : get_rank(phi->precision);
    }
}

static value_plan *get_leader_plan(const ir_writer *writer, const ir_value *phi)
{
    return get_plan(writer, get_plan(writer, phi)->leader);
}

static void assign_phi(ir_writer *writer, const ir_value *phi, uint32_t id)
{
    WRITE_VOID_OP(writer, SpvOpStore, get_leader_plan(writer, phi)->result.id, id);
}

static bool reads_overwritten(const ir_writer *writer, const ir_value *value)
{
    if (!value->block)
        return false;
    if (ir_is_phi(value))
        return get_leader_plan(writer, value)->copy_round == writer->copy_round;
    bool is_inline = get_plan(writer, value)->placement == PLACEMENT_INLINE;
    for (uint32_t i = 0; is_inline && i < value->operand_count; i++)
        if (reads_overwritten(writer, value->operands[i]))
            return true;
    return false;
}

/* Writes a parallel copy. A value that reads the target of an earlier copy goes to a temporary first. */
static void write_copies(ir_writer *writer, const phi_copies *copies)
{
    if (!copies->count)
        return;
    uint32_t *temporaries = arena_new(writer->arena, uint32_t, copies->count);
    writer->copy_round++;
    for (size_t i = 0; i < copies->count; i++) {
        const struct phi_copy *copy = &copies->items[i];
        enum rank rank = get_rank(copy->phi->precision);
        if (reads_overwritten(writer, copy->value))
            temporaries[i] = write_temporary(writer, copy->phi, write_use(writer, copy->value).id, rank).id;
        get_leader_plan(writer, copy->phi)->copy_round = writer->copy_round;
    }
    for (size_t i = 0; i < copies->count; i++)
        assign_phi(writer, copies->items[i].phi,
                   temporaries[i] ? temporaries[i] : write_use(writer, copies->items[i].value).id);
}

static uint32_t get_control(const ir_writer *writer, const ir_value *construct)
{
    return !writer->code_only || writer->module->dialect.flow_hints ? construct->flow->control : 0;
}

static void write_if(ir_writer *writer, const ir_value *value, uint32_t merge)
{
    uint32_t condition = write_use(writer, value->operands[0]).id, arms[2];
    for (unsigned arm = 0; arm < 2; arm++)
        arms[arm] = get_plan(writer, value->flow->blocks[arm]->jump)->elided ? merge : allocate_id(writer);
    WRITE_VOID_OP(writer, SpvOpSelectionMerge, merge, get_control(writer, value));
    WRITE_VOID_OP(writer, SpvOpBranchConditional, condition, arms[0], arms[1]);
    for (unsigned arm = 0; arm < 2; arm++) {
        if (arms[arm] == merge)
            continue;
        WRITE_VOID_OP(writer, SpvOpLabel, arms[arm]);
        write_block(writer, value->flow->blocks[arm]);
    }
}

static void write_switch(ir_writer *writer, const ir_value *value, uint32_t merge)
{
    const struct ir_flow *flow = value->flow;
    uint32_t last = flow->block_count - 1, *labels = arena_new(writer->arena, uint32_t, flow->block_count);
    for (uint32_t i = 0; i <= last; i++)
        labels[i] = allocate_id(writer);
    word_array words = {};
    uint32_t selector = write_use(writer, value->operands[0]).id;
    append_words(writer, &words, WORDS(selector, labels[last]));
    for (uint32_t i = 0; i < last; i++)
        array_each (number, &flow->blocks[i]->cases)
            append_words(writer, &words, WORDS((uint32_t)*number, labels[i]));
    WRITE_VOID_OP(writer, SpvOpSelectionMerge, merge, get_control(writer, value));
    write_words(writer, &writer->code, SpvOpSwitch, words.items, words.count);
    for (uint32_t i = 0; i <= last; i++) {
        WRITE_VOID_OP(writer, SpvOpLabel, labels[i]);
        write_block(writer, flow->blocks[i]);
    }
}

/* Cross prints a switch without cases as a loop of one iteration, in a form that WebGL 1 accepts. */
static void write_single_iteration(ir_writer *writer, const ir_value *loop, uint32_t merge)
{
    uint32_t body = allocate_id(writer), zero = write_int_constant(writer, 0);
    WRITE_VOID_OP(writer, SpvOpSelectionMerge, merge, SpvSelectionControlMaskNone);
    WRITE_VOID_OP(writer, SpvOpSwitch, zero, body);
    WRITE_VOID_OP(writer, SpvOpLabel, body);
    write_block(writer, loop->flow->blocks[0]);
}

static void write_step(ir_writer *writer, const struct ir_loop_info *counted)
{
    const ir_type *type = counted->counter->type;
    ir_scalar size = type->kind == IR_FLOAT ? (ir_scalar){.f = fabs(counted->step)}
                                            : (ir_scalar){.i = (int64_t)fabs(counted->step)};
    uint32_t operands[] = {write_use(writer, counted->counter).id, write_components(writer, type, &size)};
    uint32_t next =
        write_op(writer, ir_ops[counted->step < 0 ? IR_SUB : IR_ADD].spirv[type->kind], type, operands, 2);
    write_precision(writer, next, type, counted->counter->precision);
    assign_phi(writer, counted->counter, next);
}

static void write_loop_merge(ir_writer *writer, const ir_value *loop, uint32_t merge)
{
    uint32_t control = get_control(writer, loop);
    if (writer->code_only && control & ~(SpvLoopControlUnrollMask | SpvLoopControlDontUnrollMask))
        arena_fail(writer->arena, "SPIRV-Cross prints no loop attribute but unroll and dont_unroll");
    word_array words = {};
    append_words(writer, &words, WORDS(merge, get_plan(writer, loop)->continue_label, control));
    if (control)
        append_words(writer, &words, loop->flow->control_operands.items, loop->flow->control_operands.count);
    write_words(writer, &writer->code, SpvOpLoopMerge, words.items, words.count);
}

static void write_loop(ir_writer *writer, const ir_value *loop, uint32_t merge)
{
    value_plan *plan = get_plan(writer, loop);
    const struct ir_loop_info *counted = plan->counted;
    uint32_t header = allocate_id(writer), body = allocate_id(writer);
    plan->continue_label = allocate_id(writer);
    if (counted)
        assign_phi(writer, counted->counter, write_use(writer, counted->start).id);
    WRITE_VOID_OP(writer, SpvOpBranch, header);
    WRITE_VOID_OP(writer, SpvOpLabel, header);
    write_loop_merge(writer, loop, merge);
    if (counted) {
        uint32_t test = allocate_id(writer);
        WRITE_VOID_OP(writer, SpvOpBranch, test);
        WRITE_VOID_OP(writer, SpvOpLabel, test);
        uint32_t counter = write_use(writer, counted->counter).id;
        uint32_t limit = write_use(writer, counted->limit).id;
        uint32_t condition = write_op(writer, ir_ops[counted->compare].spirv[counted->counter->type->kind],
                                      ir_get_vector_type(writer->module, IR_BOOL, 1), WORDS(counter, limit));
        WRITE_VOID_OP(writer, SpvOpBranchConditional, condition, body, merge);
    } else {
        WRITE_VOID_OP(writer, SpvOpBranch, body);
    }
    WRITE_VOID_OP(writer, SpvOpLabel, body);
    write_block(writer, loop->flow->blocks[0]);
    WRITE_VOID_OP(writer, SpvOpLabel, plan->continue_label);
    writer->location = loop->source_location;
    if (counted)
        write_step(writer, counted);
    WRITE_VOID_OP(writer, SpvOpBranch, header);
}

static void write_construct(ir_writer *writer, const ir_value *value)
{
    value_plan *plan = get_plan(writer, value);
    declare_phis(writer, &value->flow->loop_phis);
    declare_phis(writer, &value->flow->merge_phis);
    write_copies(writer, &plan->copies);
    plan->merge_label = allocate_id(writer);
    if (value->op == IR_IF)
        write_if(writer, value, plan->merge_label);
    else if (value->op == IR_SWITCH)
        write_switch(writer, value, plan->merge_label);
    else if (!value->flow->continues.count && !writer->has_switch && !plan->counted)
        write_single_iteration(writer, value, plan->merge_label);
    else
        write_loop(writer, value, plan->merge_label);
    WRITE_VOID_OP(writer, SpvOpLabel, plan->merge_label);
    writer->part_construct_count++;
}

static void end_part(ir_writer *writer)
{
    uint32_t part = write_function(writer, (struct spirv_symbol){.kind = SYMBOL_PART});
    array_push(writer->arena, &writer->parts, part);
    writer->part_construct_count = 0;
}

static void maybe_end_part(ir_writer *writer, const ir_value *construct)
{
    /* A load, which is never printed, makes Cross declare the variable where a later part can see it. */
    array_each (phi, &construct->flow->merge_phis)
        write_use(writer, *phi);
    if (writer->part_construct_count >= CONSTRUCTS_PER_PART) {
        write_words(writer, &writer->code, SpvOpReturn, nullptr, 0);
        end_part(writer);
    }
}

static void write_jump(ir_writer *writer, const ir_value *jump)
{
    write_copies(writer, &get_plan(writer, jump)->copies);
    SpvOp end = jump->block->owner ? SpvOpUnreachable : SpvOpReturn;
    if (jump->op == IR_BREAK)
        WRITE_VOID_OP(writer, SpvOpBranch, get_plan(writer, jump->target)->merge_label);
    else if (jump->op == IR_CONTINUE)
        WRITE_VOID_OP(writer, SpvOpBranch, get_plan(writer, jump->target)->continue_label);
    else
        write_words(writer, &writer->code, jump->op == IR_KILL ? jump->index : end, nullptr, 0);
}

static void write_block(ir_writer *writer, const ir_block *block)
{
    ir_each_in (value, block) {
        const value_plan *plan = get_plan(writer, value);
        writer->block = block;
        writer->location = value->source_location;
        if (plan->elided || ir_is_phi(value))
            continue;
        if (ir_has_trait(value, IR_TRAIT_CONSTRUCT))
            write_construct(writer, value);
        else if (ir_has_trait(value, IR_TRAIT_JUMP))
            write_jump(writer, value);
        else if (plan->placement == PLACEMENT_TEMPORARY || ir_has_effect(value))
            write_statement(writer, value);
        if (writer->in_parts && block == writer->module->body && ir_has_trait(value, IR_TRAIT_CONSTRUCT))
            maybe_end_part(writer, value);
    }
}

/* Stores `contents` through the id `pointer`, element by element. */
static void fill_table(ir_writer *writer, uint32_t pointer, ir_value *contents)
{
    if (!contains_type_kind(contents->type, IR_ARRAY)) {
        WRITE_VOID_OP(writer, SpvOpStore, pointer, write_constant(writer, contents));
        return;
    }
    for (uint32_t i = 0; i < contents->operand_count; i++) {
        const ir_type *part = ir_get_part_type(writer->module, contents->type, i);
        uint32_t type = write_pointer_type(writer, part, SpvStorageClassPrivate);
        uint32_t element = allocate_id(writer), index = write_int_constant(writer, i);
        WRITE_VOID_OP(writer, SpvOpAccessChain, type, element, pointer, index);
        fill_table(writer, element, ir_get_operand(contents, i));
    }
}

/* Cross traverses much of the function for each block and loop. So long code is split into several functions,
 * which share values although SPIR-V forbids it, and whose printed bodies the caller joins. */
void write_body(ir_writer *writer)
{
    writer->in_parts = writer->code_only && writer->construct_count > 2 * CONSTRUCTS_PER_PART;
    bool *used = arena_new(writer->arena, bool, writer->module->variables.count);
    ir_each (value, writer->module)
        if (value->op == IR_ADDRESS)
            used[value->variable->id] = true;
    array_each (variable, &writer->module->variables)
        if (used[(*variable)->id] && is_filled_by_code(writer, *variable))
            fill_table(writer, write_variable(writer, *variable), (*variable)->initializer);
    write_block(writer, writer->module->body);
    if (!writer->in_parts)
        return;
    end_part(writer);
    array_each (part, &writer->parts)
        write_op(writer, SpvOpFunctionCall, nullptr, part, 1);
    write_words(writer, &writer->code, SpvOpReturn, nullptr, 0);
}
