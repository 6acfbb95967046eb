/* The interpreter's private state. */
#ifndef SHADERHONE_INTERPRETER_STATE_H
#define SHADERHONE_INTERPRETER_STATE_H

#include "passes/ir/evaluate.h"
#include "passes/support/text.h"
#include "passes/verify/interpret.h"

/* The flattened scalars of a local or output variable. */
struct variable_storage {
    ir_scalar *scalars;
    bool *written;
    bool ready; /* in this run */
};

/* The successive values of a derivative's operand in one neighboring pixel. */
struct operand_history {
    ARRAY(ir_scalar) scalars;
    size_t next;
};

struct interpreter {
    struct expander expander; /* first, so that its callbacks can cast to the interpreter */
    struct arena *arena;
    ir_module *module;
    bool is_too_large;
    ir_values global_values;           /* in no block, and not constant */
    size_t *type_sizes;                /* by type id; 0 until known */
    ir_scalar **scalars;               /* by value id. A handle is an index into `handles` */
    struct variable_storage *storages; /* by variable id */
    const char **root_names;           /* names, by variable id */
    struct operand_history *histories; /* two for each value id; null without derivatives */
    ARRAY(const char *) handles;
    struct map handle_indices;
    ARRAY(ir_scalar) scratch;
    struct text name;

    /* Of the current run. */
    const struct invocation *invocation;
    const ir_value *current; /* whose primitives the expander receives */
    unsigned pixel;          /* 1 and 2 are the neighbors */
    unsigned effects;
    uint64_t noise;
    struct run_result outcome;
    struct map buffer_writes; /* from a name to its index among the observations */
};

enum { MAX_SCALARS = 1 << 16 };

/* Returns the number of scalars in `type`, saturating at MAX_SCALARS + 1. */
size_t get_type_size(struct interpreter *vm, const ir_type *type);

/* Fills `scalars` with zeros, or with noise in a noisy run. */
void fill_undefined(struct interpreter *vm, const ir_type *type, ir_scalar *scalars);
/* Fills `scalars` with typical values that depend only on `hash`. */
void fill_from_hash(struct interpreter *vm, const ir_type *type, uint64_t hash, ir_scalar *scalars);
/* `constant` may be an aggregate of constants. */
void fill_from_constant(struct interpreter *vm, const ir_value *constant, ir_scalar *scalars);
size_t get_member_offset(struct interpreter *vm, const ir_type *type, uint32_t index);
/* Returns the next pseudorandom number in [-1, 1). */
double draw_noise(struct interpreter *vm);

/* arithmetic.c */
void run_arithmetic(struct interpreter *vm, const ir_value *value);
/* Returns the width at which `value` is computed in this run. */
unsigned get_evaluation_bits(const struct interpreter *vm, const ir_value *value, unsigned type_bits);
/* Rounds `exact` to the nearest float of `bits`, or in a noisy run to a nearby one if it is inexact. */
double round_with_noise(struct interpreter *vm, double exact, unsigned bits);
/* Rounds floats to fp16 if `user` runs at half precision. */
void round_to_precision(const struct interpreter *vm, const ir_value *user, const ir_type *type,
                        ir_scalar *components);

/* Stores `scalars` at `address`, or loads them from it. */
void access_memory(struct interpreter *vm, const ir_value *address, ir_scalar *scalars, bool is_store);
/* Adds the outputs written so far to the observations, with `prefix` before their names. */
void observe_outputs(struct interpreter *vm, const char *prefix);

/* Computes the IR_TEXTURE `value`, which is not a write. */
void run_texture(struct interpreter *vm, const ir_value *value);

#endif
