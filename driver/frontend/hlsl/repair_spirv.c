/* Corrects the SPIR-V where glslang's semantics differ from Direct3D's. */
#include "driver/frontend/hlsl/shader.h"
#include "driver/frontend/source/instructions.h"

#include <spirv/unified1/GLSL.std.450.h>

/* Returns the index after the last value operand, for the instructions that glslang gives a precision. */
static size_t get_operands_end(const uint32_t *instruction)
{
    SpvOp opcode = spirv_get_opcode(instruction);
    if (opcode == SpvOpCompositeExtract || opcode == SpvOpLoad || opcode == SpvOpAccessChain)
        return 4;
    return opcode == SpvOpVectorShuffle || opcode == SpvOpCompositeInsert ? 5 : spirv_get_size(instruction);
}

bool hlsl_computes_value(SpvOp opcode)
{
    return opcode == SpvOpExtInst || opcode == SpvOpLoad || opcode == SpvOpAccessChain ||
           (opcode >= SpvOpVectorExtractDynamic && opcode <= SpvOpFwidthCoarse && opcode != SpvOpImageWrite);
}

/* glslang lets one min16float operand narrow a whole expression, while HLSL widens it. Removes those
 * RelaxedPrecision decorations and every OpNop from `words`, and returns the new word count. */
static size_t widen_mixed_operations(struct arena *arena, uint32_t *words, size_t count)
{
    enum { WIDE, NARROW, LITERAL } *width = arena_alloc(arena, words[3], sizeof *width);
    each_instruction (at, words, count) {
        SpvOp opcode = spirv_get_opcode(at);
        if (opcode == SpvOpDecorate && at[2] == SpvDecorationRelaxedPrecision)
            width[at[1]] = NARROW;
        else if (opcode >= SpvOpConstantTrue && opcode <= SpvOpConstantComposite)
            width[at[2]] = LITERAL;
        if (!hlsl_computes_value(opcode))
            continue;
        if (opcode == SpvOpAccessChain)
            width[at[2]] = NARROW;
        for (size_t operand = opcode == SpvOpExtInst ? 5 : 3; operand < get_operands_end(at); operand++)
            if (at[operand] >= words[3] || width[at[operand]] == WIDE)
                width[at[2]] = WIDE;
    }
    size_t kept = HEADER_WORDS;
    for (size_t at = HEADER_WORDS, size; at < count; at += size) {
        size = spirv_get_size(words + at);
        if (spirv_get_opcode(words + at) == SpvOpNop ||
            (spirv_get_opcode(words + at) == SpvOpDecorate &&
             words[at + 2] == SpvDecorationRelaxedPrecision && width[words[at + 1]] != NARROW))
            continue;
        memmove(words + kept, words + at, size * sizeof *words);
        kept += size;
    }
    return kept;
}

static void add_execution_mode(struct lowered *lowered, SpvExecutionMode name)
{
    size_t at = HEADER_WORDS;
    while (spirv_get_opcode(lowered->words + at) != SpvOpEntryPoint)
        at += spirv_get_size(lowered->words + at);
    const uint32_t mode[] = {3 << SpvWordCountShift | SpvOpExecutionMode, lowered->words[at + 2], name};
    at += spirv_get_size(lowered->words + at);
    uint32_t *words = arena_new(lowered->sources.arena, uint32_t, lowered->word_count + COUNT_OF(mode));
    memcpy(words, lowered->words, at * sizeof *words);
    memcpy(words + at, mode, sizeof mode);
    memcpy(words + at + COUNT_OF(mode), lowered->words + at, (lowered->word_count - at) * sizeof *words);
    lowered->words = words;
    lowered->word_count += COUNT_OF(mode);
}

/* glslang takes a member of a pixel shader's output with the semantic DEPTH for a color. Makes it the depth,
 * and returns whether there was one. */
static bool declare_depth_output(struct arena *arena, uint32_t *words, size_t count)
{
    bool *is_output = arena_new(arena, bool, words[3]), *is_depth = arena_new(arena, bool, words[3]),
         found = false;
    each_instruction (at, words, count) {
        if (spirv_get_opcode(at) == SpvOpVariable)
            is_output[at[2]] = at[3] == SpvStorageClassOutput;
        if (spirv_get_opcode(at) == SpvOpDecorateString && at[2] == SpvDecorationUserSemantic)
            is_depth[at[1]] =
                !strcasecmp((const char *)&at[3], "DEPTH") || !strcasecmp((const char *)&at[3], "DEPTH0");
    }
    each_instruction (at, words, count)
        if (spirv_get_opcode(at) == SpvOpDecorate && at[2] == SpvDecorationLocation && is_output[at[1]] &&
            is_depth[at[1]]) {
            at[2] = SpvDecorationBuiltIn;
            at[3] = SpvBuiltInFragDepth;
            found = true;
        }
    return found;
}

void hlsl_repair_spirv(struct lowered *lowered)
{
    if (lowered->stage == STAGE_FRAGMENT && hlsl_find_ordered_view(lowered))
        add_execution_mode(lowered, SpvExecutionModePixelInterlockOrderedEXT);
    uint32_t *words = arena_copy(lowered->sources.arena, lowered->words, lowered->word_count * sizeof *words);
    bool *is_unsigned = arena_new(lowered->sources.arena, bool, words[3]);
    each_instruction (at, words, lowered->word_count) {
        SpvOp opcode = spirv_get_opcode(at);
        if (opcode == SpvOpTypeInt || opcode == SpvOpTypeVector)
            is_unsigned[at[1]] = opcode == SpvOpTypeInt ? !at[3] : is_unsigned[at[2]];
        /* abs() of an unsigned number is the identity, written as `x | x`. */
        if (opcode == SpvOpExtInst && at[4] == GLSLstd450SAbs && is_unsigned[at[1]]) {
            at[0] = 5 << SpvWordCountShift | SpvOpBitwiseOr;
            at[3] = at[4] = at[5];
            at[5] = 1 << SpvWordCountShift | SpvOpNop;
        }
        /* A remainder has the sign of the dividend. */
        if (opcode == SpvOpFMod || opcode == SpvOpSMod)
            *at = (*at & ~SpvOpCodeMask) | (opcode == SpvOpFMod ? SpvOpFRem : SpvOpSRem);
        /* WavePrefixSum and WavePrefixProduct exclude the current lane. */
        if (opcode >= SpvOpGroupNonUniformIAdd && opcode <= SpvOpGroupNonUniformFMul &&
            at[4] == SpvGroupOperationInclusiveScan)
            at[4] = SpvGroupOperationExclusiveScan;
    }
    lowered->words = words;
    lowered->word_count = widen_mixed_operations(lowered->sources.arena, words, lowered->word_count);
    if (lowered->stage == STAGE_FRAGMENT &&
        declare_depth_output(lowered->sources.arena, words, lowered->word_count))
        add_execution_mode(lowered, SpvExecutionModeDepthReplacing);
}
