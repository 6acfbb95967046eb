/* The state and helpers of the advice pass. */
#ifndef SHADERHONE_ADVISER_H
#define SHADERHONE_ADVISER_H

#include "passes/analysis/uniformity.h"
#include "passes/program/program.h"

/* The kinds of input that a component is computed from. */
enum advice_source {
    FROM_PIXEL = 1, /* the fragment's x and y */
    FROM_DEPTH = 2, /* the fragment's z */
    FROM_FETCH = 4,
    FROM_INPUT = 8,     /* an attribute or an interpolated varying */
    FROM_LOCAL_ID = 16, /* the index of the vertex, or of the invocation in its group or wave */
    FROM_GLOBAL_ID = 32,
    FROM_BUFFER = 64,
    FROM_LANE = FROM_PIXEL | FROM_DEPTH | FROM_INPUT | FROM_LOCAL_ID | FROM_GLOBAL_ID, /* differs in a wave */
};

struct adviser {
    struct program *program;
    ir_module *module;
    const struct target *target;
    uint16_t *sources; /* by component: enum advice_source */
    struct map seen;
};

/* Reports the rule `name` at `value`, once for each source line. A null `value` means the whole file. */
[[gnu::format(printf, 4, 5)]]
void report_advice(struct adviser *adviser, const char *name, const ir_value *value, const char *format, ...);
/* Marks `variable` as seen by the rule `name`. Returns false if it already was. */
bool mark_variable(struct adviser *adviser, const char *name, const ir_variable *variable);

/* inspect.c */
void trace_sources(struct adviser *adviser);
/* Returns the enum advice_source of the live components of `value`. */
unsigned get_sources(const struct adviser *adviser, const ir_value *value);
/* Returns the built-in that a read, load or store accesses, or -1. */
int64_t get_builtin(const ir_value *access);
bool is_access(const ir_value *value, enum ir_op op, SpvStorageClass storage);
bool is_opaque(const ir_value *value, SpvOp opcode);
bool is_atomic(const ir_value *value);
bool is_wave_operation(const ir_value *value);
/* Returns whether the module looks like a fragment shader for a post-processing pass. */
bool is_full_screen_pass(const struct adviser *adviser);

void check_early_z(struct adviser *adviser);
void check_buffers(struct adviser *adviser);
void check_arithmetic(struct adviser *adviser);
void check_textures(struct adviser *adviser);
void check_version(struct adviser *adviser);
void check_compute(struct adviser *adviser);
void check_geometry(struct adviser *adviser);

#endif
