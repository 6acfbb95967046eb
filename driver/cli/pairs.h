/* Finds the programs in the operands of verify and bench, and pairs those of BEFORE with those of AFTER. */
#ifndef SHADERHONE_CLI_PAIRS_H
#define SHADERHONE_CLI_PAIRS_H

#include "driver/cli/settings.h"

struct paired_variant {
    ARRAY(shaderhone_source) sources;
    ARRAY(shaderhone_file) manifests;
};

struct program_pair {
    const char *name; /* the stem, relative to BEFORE; unique in the run */
    struct paired_variant before, after;
    shaderhone_file uniforms;
    shaderhone_message error; /* if it has a text, why the program cannot be measured */
};

struct program_pairs {
    struct program_pair *items;
    size_t count, capacity;
};

/* Reads every file except the includes. Returns at least one pair. */
struct program_pairs pairs_read(struct cli_session *session, const struct cli_settings *settings);

#endif
