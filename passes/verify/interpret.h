/* Runs one invocation of a shader.
 *
 *     struct shader_inputs inputs = {.seed = 1, .chosen.arena = arena};
 *     inputs_override(&inputs, FACT_UNIFORM, "gain", &(ir_scalar){.f = 2}, 1);
 *     struct run_result outcome = interpreter_run(interpreter_create(module), &(struct invocation){.inputs =
 * &inputs}); const struct observation *color = find_observation(&outcome, "gl_FragColor");
 */
#ifndef SHADERHONE_INTERPRET_H
#define SHADERHONE_INTERPRET_H

#include "passes/verify/inputs.h"

/* One scalar, vector or matrix that a shader wrote to an output or a buffer, or passed to a side effect. */
struct observation {
    const char *name;            /* as GL reports it; an effect's starts with `effect` */
    const ir_variable *variable; /* null for an effect */
    uint32_t offset;             /* in scalars, within an output variable */
    const ir_type *type;
    int64_t builtin; /* SpvBuiltIn, or -1 */
    bool invariant;
    uint16_t written; /* components */
    ir_scalar components[IR_MAX_COMPONENTS];
};

enum run_status {
    RUN_FINISHED,
    RUN_DISCARDED,
    RUN_UNDEFINED, /* an index out of range, or unreachable code */
    RUN_TOO_LONG,  /* or too large */
};

struct run_result {
    enum run_status status;
    ARRAY(struct observation) observations;
    size_t step_count;   /* including the neighboring pixels */
    bool violates_facts; /* a computed varying or texture coordinate contradicts the facts */
};

struct invocation {
    const struct shader_inputs *inputs;
    unsigned vertex;                   /* the index in the triangle, for a vertex shader */
    const struct run_result *triangle; /* null, or three runs of the vertex shader to interpolate */
    size_t step_limit;                 /* in values; 0 means a million */
    bool round_mediump;                /* mediump and lowp floats become fp16, operands and results alike */
    bool is_reference;                 /* arithmetic runs in double precision, whatever its qualifiers */
    bool flushes_denormals;
    bool narrows_range;   /* floats overflow and underflow at 2^±110 */
    bool widens_range;    /* floats do not overflow, so that no infinity hides the rounding noise */
    bool propagates_nans; /* a NaN becomes arbitrary where it would be dropped, not at its origin */
    /* If nonzero, undefined results are arbitrary, as on another GPU. */
    uint64_t noise_seed;
    bool perturbs_rounding; /* with a seed: inexact results and approximate functions err by about an ulp */
    /* Called with each numeric value as it is computed. */
    void (*watch)(void *data, const ir_value *value, const ir_scalar *components);
    void *data;
};

/* `module` must be clean, and must not change while the interpreter is in use. Allocates from its arena. */
struct interpreter *interpreter_create(ir_module *module);
struct run_result interpreter_run(struct interpreter *vm, const struct invocation *invocation);
/* Returns null if `name` was not written. */
const struct observation *find_observation(const struct run_result *outcome, const char *name);

#endif
