/* The hash table for common subexpression elimination (CSE) of pure values. */
#include "passes/ir/internal.h"

#include <string.h>

static uint64_t hash_value(const ir_value *value)
{
    uint64_t hash = hash_mix(value->op, (uint64_t)value->type->id << 32 | value->index);
    unsigned first = 0;
    if (ir_has_trait(value, IR_TRAIT_COMMUTATIVE)) {
        hash = hash_mix(hash, hash_mix(0, value->operands[0]->id) + hash_mix(0, value->operands[1]->id));
        first = 2;
    }
    for (unsigned i = first; i < value->operand_count; i++)
        hash = hash_mix(hash, value->operands[i]->id);
    switch (value->op) {
    case IR_CONSTANT: return hash ^ hash_bytes(value->constant, value->type->components * sizeof(ir_scalar));
    case IR_COMPOSE:
        return hash ^ hash_bytes(value->swizzle, value->type->components * sizeof(struct ir_swizzle_source));
    case IR_ADDRESS: return hash_mix(hash, value->variable->id);
    default: return hash;
    }
}

static bool has_equal_payload(const ir_value *a, const ir_value *b)
{
    switch (a->op) {
    case IR_CONSTANT: return !memcmp(a->constant, b->constant, a->type->components * sizeof(ir_scalar));
    case IR_COMPOSE:
        return !memcmp(a->swizzle, b->swizzle, a->type->components * sizeof(struct ir_swizzle_source));
    case IR_ADDRESS: return a->variable == b->variable;
    case IR_SPEC: return false;
    case IR_OPAQUE_PURE:
        return a->opaque->opcode == b->opaque->opcode && a->opaque->set == b->opaque->set &&
               a->opaque->instruction == b->opaque->instruction;
    default: return true;
    }
}

static bool is_equal_value(const ir_value *a, const ir_value *b)
{
    if (a->op != b->op || a->type != b->type || a->index != b->index ||
        a->operand_count != b->operand_count || a->precision != b->precision || a->precise != b->precise ||
        a->nonuniform != b->nonuniform)
        return false;
    bool swapped = ir_has_trait(a, IR_TRAIT_COMMUTATIVE) && a->operands[0] != b->operands[0];
    for (unsigned i = 0; i < a->operand_count; i++)
        if (a->operands[i] != b->operands[swapped && i < 2 ? 1 - i : i])
            return false;
    return has_equal_payload(a, b);
}

ir_value *ir_find_shared(const ir_module *module, const ir_value *pattern)
{
    /* Thousands of sibling blocks may hold the same value; the visible one is among the newest. */
    enum { MAX_PROBES = 32 };
    if (!module->cse_count)
        return nullptr;
    ir_value *other = module->cse_buckets[hash_value(pattern) & (module->cse_capacity - 1)];
    for (unsigned misses = 0; other && misses < MAX_PROBES; other = other->hash_next) {
        if (other->replacement || !is_equal_value(other, pattern))
            continue;
        if (ir_block_contains(other->block, pattern->block))
            return other;
        misses++;
    }
    return nullptr;
}

static void insert_value(ir_module *module, ir_value *value)
{
    ir_value **bucket = &module->cse_buckets[hash_value(value) & (module->cse_capacity - 1)];
    value->hash_next = *bucket;
    *bucket = value;
}

static ir_value *reverse_chain(ir_value *chain)
{
    ir_value *result = nullptr;
    for (ir_value *next; chain; chain = next) {
        next = chain->hash_next;
        chain->hash_next = result;
        result = chain;
    }
    return result;
}

void ir_add_to_cse(ir_module *module, ir_value *value)
{
    if (module->cse_count++ == module->cse_capacity) {
        ir_value **old = module->cse_buckets;
        uint32_t old_capacity = module->cse_capacity;
        module->cse_capacity = MAX(4 * old_capacity, 512);
        module->cse_buckets = arena_new(module->arena, ir_value *, module->cse_capacity);
        for (uint32_t i = 0; i < old_capacity; i++)
            for (ir_value *entry = reverse_chain(old[i]), *next; entry; entry = next) {
                next = entry->hash_next;
                insert_value(module, entry);
            }
    }
    insert_value(module, value);
}

void ir_clear_cse(ir_module *module)
{
    if (module->cse_count)
        memset(module->cse_buckets, 0, module->cse_capacity * sizeof(ir_value *));
    module->cse_count = 0;
}
