/* Writes the files of --host, and evaluates a manifest. docs/host.md describes the formats. */
#ifndef SHADERHONE_HOST_H
#define SHADERHONE_HOST_H

#include "passes/program/host_plan.h"
#include "passes/program/program.h"

enum host_language { HOST_LANGUAGE_C, HOST_LANGUAGE_JAVASCRIPT };

struct host_files {
    const char *manifest, *code;
    const char *summary; /* for the report: each derived value's sources, and those the GPU no longer reads */
};

/* Call this once each stage's `rewritten` is final. program->host and program->attributes may be null. `name`
 * is the prefix of the C names. `original_may_run` means that a stage passes through unanalyzed, or keeps its
 * original code for some drivers. */
struct host_files host_write_files(struct program *program, const char *name, enum host_language language,
                                   bool original_may_run);
/* Returns whether shaderhone generated this manifest, header or module, so that it may be overwritten. */
bool host_file_is_generated(const char *text, size_t size);

/* One scalar, vector or matrix. An array has one for each element. */
struct host_uniform {
    const char *name; /* as in a values file */
    enum ir_kind kind;
    unsigned components;
    ir_scalar *value;
    const ir_scalar *initial; /* null means zeros */
    bool *was_read;           /* by a run, if this is an input */
    bool is_set;
};

/* A loaded manifest with its values. One thread at a time may use it. */
struct host_evaluator {
    struct host_machine *machine; /* host_run(machine) computes the outputs, and allocates nothing */
    ARRAY(struct host_uniform) inputs, outputs;
    struct map names;
};

/* Calls arena_fail with the cause if `manifest` is invalid or has a later version. */
struct host_evaluator *host_load_manifest(struct arena *arena, const char *manifest, size_t size);

enum host_set_status { HOST_SET, HOST_UNUSED_NAME, HOST_WRONG_COUNT, HOST_OUT_OF_RANGE };
/* Sets the input `name`; matrices are column-major. Changes nothing unless it returns HOST_SET. */
enum host_set_status host_set_input(struct host_evaluator *evaluator, const char *name, const double *numbers,
                                    size_t count);

struct host_message {
    bool is_error;
    uint32_t line; /* in the values file; 0 means the whole file */
    const char *text;
};

struct host_evaluation {
    const char *text; /* the derived uniforms as a values file; null after an error */
    ARRAY(struct host_message) messages;
};

/* Implements `shaderhone eval`. Inputs that `values` omits are reset to their initializers. */
struct host_evaluation host_evaluate_text(struct arena *arena, struct host_evaluator *evaluator,
                                          const char *values, size_t size);

#endif
