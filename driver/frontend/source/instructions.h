/* Iterates over SPIR-V instructions whose word counts are known to be valid. */
#ifndef SHADERHONE_INSTRUCTIONS_H
#define SHADERHONE_INSTRUCTIONS_H

#include <spirv/unified1/spirv.h>
#include <stddef.h>
#include <stdint.h>

enum { HEADER_WORDS = 5 };

static inline SpvOp spirv_get_opcode(const uint32_t *instruction)
{
    return (SpvOp)(*instruction & SpvOpCodeMask);
}

static inline size_t spirv_get_size(const uint32_t *instruction)
{
    return *instruction >> SpvWordCountShift;
}

/* `at` points to const if `words` does. */
#define each_instruction(at, words, count) \
    for (typeof(&*(words)) at = (words) + HEADER_WORDS; at < (words) + (count); at += spirv_get_size(at))

#endif
