/* The IR builder. It folds and simplifies a pure value where the result is bit-exact, and returns an equal
 * value that is visible in its block instead of a new one. ir_cleanup removes unused values. */
#ifndef SHADERHONE_IR_BUILD_H
#define SHADERHONE_IR_BUILD_H

#include "passes/ir/ir.h"

typedef struct {
    ir_module *module;
    ir_block *block;
    ir_value *before; /* the insertion point of impure values; null is the end of the block */
    struct ir_source_location source_location;
    enum ir_precision precision;
    bool precise, nonuniform;
} ir_builder;

/* Returns a builder that inserts before `value`, with its source location and precision. */
ir_builder ir_builder_at(ir_module *module, ir_value *value);
ir_builder ir_builder_at_end(ir_module *module, ir_block *block);

ir_value *ir_constant(ir_module *module, const ir_type *type, const ir_scalar *components);
/* Returns the constant of `type` with `number` in every component. */
ir_value *ir_splat(ir_module *module, const ir_type *type, double number);
ir_value *ir_float(ir_module *module, double number);
ir_value *ir_int(ir_module *module, int64_t number);
ir_value *ir_undefined(ir_module *module, const ir_type *type);
ir_value *ir_literal(ir_module *module, uint32_t word);

/* Build arithmetic, and infer its type from the operands. */
ir_value *ir_op1(ir_builder *b, enum ir_op op, ir_value *x);
ir_value *ir_op2(ir_builder *b, enum ir_op op, ir_value *x, ir_value *y);
ir_value *ir_op3(ir_builder *b, enum ir_op op, ir_value *x, ir_value *y, ir_value *z);
ir_value *ir_op(ir_builder *b, enum ir_op op, ir_value *const *operands, unsigned count);
/* Builds an operation with an explicit `type` and no payload: IR_CONVERT, IR_BITCAST, IR_AGGREGATE. */
ir_value *ir_build(ir_builder *b, enum ir_op op, const ir_type *type, ir_value *const *operands,
                   unsigned count);
/* Builds the operation and payload of `original` on `operands`. Not for constructs, jumps and phis. */
ir_value *ir_rebuild(ir_builder *b, const ir_value *original, const ir_type *type, ir_value *const *operands);

/* Returns a value that equals the pure `pattern` and is visible in its block, or null. */
ir_value *ir_find_shared(const ir_module *module, const ir_value *pattern);

struct ir_component {
    ir_value *value;
    unsigned component;
};
ir_value *ir_compose(ir_builder *b, const ir_type *type, const struct ir_component *sources);
ir_value *ir_component(ir_builder *b, ir_value *value, unsigned component);
ir_value *ir_swizzle(ir_builder *b, ir_value *value, const uint8_t *components, unsigned count);
/* Selects `count` consecutive components, at most 4, from `first` on. */
ir_value *ir_slice(ir_builder *b, ir_value *value, unsigned first, unsigned count);
/* Concatenates the components of `parts`, like a GLSL constructor. */
ir_value *ir_concat(ir_builder *b, const ir_type *type, ir_value *const *parts, unsigned count);
/* Repeats a scalar `value` in the shape of `type`. Returns any other value unchanged. */
ir_value *ir_broadcast(ir_builder *b, ir_value *value, const ir_type *type);
/* Extracts member, element, column or vector component `index`. */
ir_value *ir_part(ir_builder *b, ir_value *value, unsigned index);

ir_value *ir_address(ir_builder *b, ir_variable *variable, ir_value *const *indices, unsigned count);
/* Appends `index` to the indices of `address`. */
ir_value *ir_address_index(ir_builder *b, ir_value *address, ir_value *index);
/* Builds IR_READ if the variable is read-only, else IR_LOAD. IR_READ reads a whole vector or matrix. */
ir_value *ir_load(ir_builder *b, ir_value *address);
ir_value *ir_store(ir_builder *b, ir_value *address, ir_value *value);

struct ir_texture {
    enum ir_texture_kind kind;
    bool projective;
    ir_value *parts[IR_TEXTURE_PART_COUNT];
};
struct ir_texture ir_unpack_texture(const ir_value *value);
ir_value *ir_texture(ir_builder *b, const ir_type *type, const struct ir_texture *texture);
/* `op` is IR_OPAQUE, IR_OPAQUE_PURE or IR_SPEC. */
ir_value *ir_opaque(ir_builder *b, enum ir_op op, const ir_type *type, const struct ir_opaque *instruction,
                    ir_value *const *operands, unsigned count);

/* Each block of a new if or switch ends in IR_BREAK, and that of a new loop in IR_CONTINUE. */
ir_value *ir_if(ir_builder *b, ir_value *condition);
ir_value *ir_switch(ir_builder *b, ir_value *selector, unsigned block_count);
ir_value *ir_loop(ir_builder *b);
/* Replaces the jump of `block`. The phis of `target` gain an undefined operand at ir_get_phi_index. */
ir_value *ir_set_jump(ir_module *module, ir_block *block, enum ir_op op, ir_value *target);
/* Adds an IR_MERGE_PHI or IR_LOOP_PHI to `construct`, with undefined operands for the caller to set. */
ir_value *ir_phi(ir_builder *b, enum ir_op op, ir_value *construct, const ir_type *type);
/* Returns the index of the phi operand that `jump` supplies. */
unsigned ir_get_phi_index(const ir_value *jump);
/* Returns the phis of the target of `jump` that it supplies. */
ir_values *ir_get_phis(const ir_value *jump);
/* Inlines both arms of `branch` and turns its phis into selects. Each arm must break from `branch`. */
void ir_flatten_if(ir_module *module, ir_value *branch);

/* Copies values into the builder's block, in the same module or in one that shares its types. */
struct ir_copier {
    ir_builder *builder;
    ir_value **copies;       /* by the original's id; set an entry beforehand to substitute that value */
    ir_variable **variables; /* by the original's id; null keeps the variables */

    /* Private: the outermost construct being copied, and the builder outside it. */
    const ir_value *construct;
    ir_builder *outside;
};
/* Copies `value` and its pure operands that have no entry in `copies`. A construct is copied with its blocks
 * and phis; a jump out of it keeps its target unless that has a copy. */
ir_value *ir_copy(struct ir_copier *copier, ir_value *value);

#endif
