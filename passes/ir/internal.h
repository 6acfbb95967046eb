/* Declarations private to passes/ir. */
#ifndef SHADERHONE_IR_INTERNAL_H
#define SHADERHONE_IR_INTERNAL_H

#include "passes/ir/build.h"

static inline unsigned ir_count_blocks(const ir_value *value)
{
    return ir_has_trait(value, IR_TRAIT_CONSTRUCT) ? value->flow->block_count : 0;
}

/* The SpvImageOperandsMask of each enum ir_texture_part_kind, or 0. */
extern const uint32_t ir_image_operand_masks[IR_TEXTURE_PART_COUNT];

/* Returns a copy of `pattern` with its own id, operands and payload, in no list. */
ir_value *ir_allocate_value(ir_module *module, const ir_value *pattern);
/* Builds `pattern`: simplifies and deduplicates it if it is pure, else inserts it. */
ir_value *ir_emit(ir_builder *b, ir_value *pattern);
/* Return a simpler value with the same bits, or null. */
ir_value *ir_simplify(ir_builder *b, ir_value *value);
ir_value *ir_simplify_compose(ir_builder *b, ir_value *value);
/* Sets the block and the precision of the pure `value` where its operands determine them. */
void ir_infer_fields(ir_module *module, ir_value *value);
/* Names `value` unless it has a name or is shared by the whole shader. */
void ir_suggest_name(ir_value *value, const char *name);

void ir_add_to_cse(ir_module *module, ir_value *value);
void ir_clear_cse(ir_module *module);

ir_block *ir_new_block(ir_module *module, ir_value *owner);
void ir_link(ir_value *value, ir_block *block, ir_value *before);
void ir_unlink(ir_value *value);
bool ir_is_linked(const ir_value *value);
/* Moves all values of `block` but its jump to `destination`, in front of `before`. */
void ir_splice(ir_block *block, ir_block *destination, ir_value *before);

static inline ir_block *ir_resolve_block(ir_block *block)
{
    while (block && block->merged)
        block = block->merged;
    return block;
}

/* Whether `access` writes to its address operand. */
bool ir_writes_memory(const ir_value *access);

struct ir_accesses {
    ir_block *scope; /* the innermost block that contains all accesses */
    ir_values reads, writes;
    bool escapes; /* some access is neither IR_LOAD nor IR_STORE */
};
/* Returns the accesses to each variable of the clean `module`, indexed by its id. */
struct ir_accesses *ir_find_accesses(ir_module *module);

/* Removes dead values from module->sequence, and rebuilds the lists, `values` and `users` from the rest. */
void ir_schedule_values(ir_module *module);
/* Fills `users`, given `user_count`. */
void ir_find_users(ir_module *module);

/* Steps of ir_read, each described in its file. The first returns whether it needs an ir_cleanup. */
bool ir_promote_tables(ir_module *module);
void ir_propagate_precise(ir_module *module);
void ir_drop_unused_zeros(ir_module *module);
void ir_canonicalize_flow(ir_module *module);
void ir_initialize_variables(ir_module *module);

#endif
