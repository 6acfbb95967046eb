/* The oracle: tests whether the optimized shader is much less accurate than the source. */
#ifndef SHADERHONE_ACCURACY_H
#define SHADERHONE_ACCURACY_H

#include "passes/program/program.h"
#include "passes/verify/interpret.h"

/* One stage on one set of inputs. */
struct comparison {
    struct program *program;
    enum stage stage;
    struct invocation invocation; /* that produced both outcomes */
    struct run_result source, output;
    /* Runs the source again on the same inputs. */
    struct run_result (*run_source)(void *data, enum stage stage, struct invocation invocation);
    void *data;

    /* Private, and computed on demand. */
    struct run_result *reference;
    struct run_result *noisy_runs[2]; /* indexed by is_exact */
};

/* Returns a message that describes the difference, or null. */
const char *compare_accuracy(struct comparison *comparison);

#endif
