/* The cost model: the scalar work left after a driver's compiler, in fp32 multiply-adds per invocation. */
#ifndef SHADERHONE_COST_H
#define SHADERHONE_COST_H

#include "passes/ir/op_set.h"
#include "passes/program/program.h"

struct cost {
    double arithmetic; /* includes special functions, conversions and branches */
    double interpolation;
    double fetches;
    double latency;     /* of dependent memory accesses */
    unsigned registers; /* peak number of live scalars */
    double total;
};

/* `module` must be clean, with uniformity analyzed. Also does the work of analyze_costs. */
struct cost get_module_cost(const struct target *target, ir_module *module);
/* Returns the cost of the vertex and fragment stages of `program` for one pixel. */
double get_pixel_cost(const struct program *program);
/* Sets each value's `cost` to its part of the module's arithmetic cost. */
void analyze_costs(const struct target *target, ir_module *module);
/* Returns the `cost` of `value` at its own precision. */
double get_value_cost(const struct target *target, const ir_value *value);
/* Returns the executions of `value` per invocation: about 0 if a driver folds it or runs it once per draw. */
double get_frequency(const struct target *target, const ir_value *value);
/* Returns the cost of one `component` of `value`, without the reciprocal of a division. */
double get_component_cost(const struct target *target, const ir_value *value, unsigned component);
/* Returns the cost of the work that all components of `value` share. */
double get_shared_cost(const struct target *target, const ir_value *value);
/* Returns the cost of `value` at its own precision, divided by its cost at fp32. */
double get_precision_cost_factor(const struct target *target, const ir_module *module, const ir_value *value);
/* Whether `component` of `factor` is 0, 1 or -1, so that multiplying by it takes no instruction. */
bool is_free_factor(ir_value *factor, unsigned component);
/* Returns the texture unit's time for one fetch of `kind`. */
double get_fetch_cost(const struct target *target, enum ir_texture_kind kind);
/* Whether a driver keeps `construct`. It unrolls short loops, and turns a small if into selects. */
bool is_branch_kept(const ir_value *construct);

#endif
