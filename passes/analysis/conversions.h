/* Finds the conversions between fp32 and fp16, and their cost. */
#ifndef SHADERHONE_CONVERSIONS_H
#define SHADERHONE_CONVERSIONS_H

#include "passes/program/program.h"

/* Whether `value` is fp16 by its type or by a qualifier that the dialect honors. For a store, tests the
 * variable. */
bool runs_at_half(const ir_module *module, const ir_value *value);

/* Calls `visit` for each non-constant float component that `user` reads, looking through swizzles and float
 * conversions. */
void visit_float_sources(const ir_value *user,
                         void (*visit)(void *data, ir_value *source, unsigned component), void *data);

/* Returns the cost per invocation of converting the `components` mask of `source` to the other width. */
double get_conversion_cost(const struct target *target, const ir_value *source, unsigned components,
                           bool widens);
/* Returns the cost of all conversions. A fetch returns either width for free, but not both. */
double get_total_conversion_cost(const struct target *target, ir_module *module);

#endif
