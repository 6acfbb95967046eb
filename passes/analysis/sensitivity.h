/* Finds the values whose rounding can change the output visibly. */
#ifndef SHADERHONE_SENSITIVITY_H
#define SHADERHONE_SENSITIVITY_H

#include "passes/ir/ir.h"

/* Sets each value's `exact`. */
void analyze_sensitivity(ir_module *module);
/* Adds `reasons` to all that feeds `components` of `value`, for a consumer in another stage. */
void mark_exact(ir_module *module, ir_value *value, uint16_t components, enum ir_exactness reasons);
/* Marks all that feeds the outputs, which an unavailable later stage may hash. */
void mark_unseen_outputs(ir_module *module);
/* Whether the last bit of an operand can change the result of `value` visibly. */
bool is_sensitive_consumer(const ir_value *value);
/* Whether an infinity in `operand` can leave the result of `user` finite, where a NaN would change it. */
bool absorbs_infinity(const ir_value *user, unsigned operand);
/* Whether a component of `weight` is a step or a converted bool. Drivers turn a mix by such a weight into a
 * select, which ignores an infinity in the other operand. */
bool is_binary_weight(ir_value *weight);
/* Whether `value` is such a weight of a mix. It must not become a uniform or a varying, which would hide its
 * form from the driver. */
bool is_mix_selector(ir_value *value);

#endif
