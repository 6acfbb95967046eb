/* Queries and edits of stage inputs and outputs. */
#ifndef SHADERHONE_INTERFACE_H
#define SHADERHONE_INTERFACE_H

#include "passes/ir/build.h"

bool is_built_in(const ir_variable *variable);
/* Returns the number of four-component slots that `type` takes. */
unsigned count_type_slots(const ir_type *type);
/* Whether the types `a` and `b` of two stages have the same structure. */
bool have_same_shape(const ir_type *a, const ir_type *b);
/* Like have_same_shape, but also compares member names and handles. */
bool have_same_type(const ir_type *a, const ir_type *b);
/* Returns -1 if the linker chooses the location. */
int get_variable_location(const ir_variable *variable);
int64_t get_first_component(const ir_variable *variable);
/* Returns the HLSL semantic in upper case and with its index, or null. */
const char *get_semantic(ir_module *module, const ir_variable *variable);
/* Returns the name by which the stages are matched. */
const char *get_varying_name(ir_module *module, const ir_variable *variable);
/* Whether the API connects `output` to `input`. */
bool is_connected(ir_module *module, const ir_variable *output, const ir_variable *input);
void set_semantic(ir_module *module, ir_variable *variable, const char *semantic);
/* Returns the n of TEXCOORDn, or -1 if `semantic` is different or null. */
int get_texcoord_index(const char *semantic);
/* Returns the mask of `count` slots from `first`, up to slot 63; 0 if `first` is negative. */
uint64_t get_slot_mask(int64_t first, unsigned count);
/* Return the mask of the locations, or of the TEXCOORD indices, that `variable` takes. */
uint64_t get_location_mask(const ir_variable *variable);
uint64_t get_texcoord_mask(ir_module *module, const ir_variable *variable);
/* Sets the lowest clear bit of `taken`, and returns its index. */
int take_free_slot(uint64_t *taken);
/* Returns the variable `name` if it is still declared, or null. */
ir_variable *find_variable(const ir_module *module, const char *name);
void remove_variable(ir_variable *variable);
/* Replaces the components `mask` of `value` with `sources` in all users. A source may be a component of
 * `value`, but must not be computed from one. */
void substitute_components(ir_builder *b, ir_value *value, uint16_t mask, const struct ir_component *sources);

#endif
