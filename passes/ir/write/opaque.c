/* Writes the instructions that the IR does not model, and rejects those that Cross misprints. */
#include "passes/ir/write/writer.h"

spirv_value write_verbatim(ir_writer *writer, const ir_value *value, SpvOp opcode)
{
    uint32_t *words = arena_new(writer->arena, uint32_t, value->operand_count + 2);
    size_t count = 0;
    if (opcode == SpvOpExtInst) {
        words[count++] = write_string_id(writer, SpvOpExtInstImport, value->opaque->set);
        words[count++] = value->opaque->instruction;
    }
    for (uint32_t i = 0; i < value->operand_count; i++)
        words[count++] = write_use(writer, value->operands[i]).id;
    if (value->type->kind != IR_VOID || opcode == SpvOpExtInst)
        return (spirv_value){write_op(writer, opcode, value->type, words, count), get_rank(value->precision)};
    write_words(writer, &writer->code, opcode, words, count);
    return (spirv_value){};
}

/* Cross prints most operations on an atomic counter as those on a buffer. */
static spirv_value write_counter_operation(ir_writer *writer, const ir_value *value)
{
    SpvOp opcode = value->opaque->opcode;
    if (opcode == SpvOpAtomicLoad && writer->code_only) {
        uint32_t counter = write_use(writer, value->operands[0]).id;
        return (spirv_value){
            write_builtin_call(writer, "atomicCounter", value->type, &value->type, &counter, 1), RANK_HIGH};
    }
    if (opcode != SpvOpAtomicIIncrement && opcode != SpvOpAtomicIDecrement)
        arena_fail(writer->arena, "SPIRV-Cross misprints this operation on an atomic counter");
    spirv_value result = write_verbatim(writer, value, opcode);
    /* The instruction returns the old value, but atomicCounterDecrement() the new one. */
    if (opcode == SpvOpAtomicIDecrement) {
        write_precision(writer, result.id, value->type, IR_HIGH);
        result.id = write_op(writer, SpvOpIAdd, value->type,
                             WORDS(result.id, write_components(writer, value->type, &(ir_scalar){.i = 1})));
    }
    return result;
}

/* Whether an atomic operation or a barrier has memory semantics that Cross does not print. */
static bool loses_memory_semantics(const ir_value *value)
{
    enum { ATOMIC_SEMANTICS = 2 };
    SpvOp opcode = value->opaque->opcode;
    bool is_barrier = opcode == SpvOpControlBarrier || opcode == SpvOpMemoryBarrier;
    if (!is_barrier && (opcode < SpvOpAtomicLoad || opcode > SpvOpAtomicXor) && opcode != SpvOpAtomicFAddEXT)
        return false;
    const ir_value *semantics =
        ir_get_operand(value, is_barrier ? value->operand_count - 1 : ATOMIC_SEMANTICS);
    /* The variable's declaration already says whether it is volatile. */
    int64_t lost = is_barrier ? SpvMemorySemanticsMakeAvailableMask | SpvMemorySemanticsMakeVisibleMask
                              : ~(int64_t)SpvMemorySemanticsVolatileMask;
    return semantics->op != IR_CONSTANT || semantics->constant->i & lost;
}

spirv_value write_opaque(ir_writer *writer, const ir_value *value)
{
    SpvOp opcode = value->opaque->opcode;
    if (writer->for_source && value->operand_count && value->operands[0]->op == IR_ADDRESS &&
        value->operands[0]->variable->storage == SpvStorageClassAtomicCounter)
        return write_counter_operation(writer, value);
    if (writer->code_only && loses_memory_semantics(value))
        arena_fail(writer->arena,
                   "SPIRV-Cross drops the memory semantics of an atomic operation or a barrier");
    if (writer->hlsl && opcode == SpvOpBitcast)
        arena_fail(writer->arena, "SPIRV-Cross drops a cast of bits between widths in HLSL");
    if (writer->hlsl && opcode == SpvOpGroupNonUniformAllEqual &&
        ir_get_operand(value, value->operand_count - 1)->type->components > 1)
        arena_fail(writer->arena,
                   "WaveActiveAllEqual() of a vector gives one bool in SPIR-V, and a vector in HLSL");
    return write_verbatim(writer, value, opcode);
}
