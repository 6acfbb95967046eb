/* Which options each form of verify, bench and capture accepts. */
#ifndef SHADERHONE_CLI_MODES_H
#define SHADERHONE_CLI_MODES_H

#include "driver/cli/settings.h"

enum cli_mode {
    MODE_CAPTURE,
    MODE_VERIFY_CAPTURE,
    MODE_BENCH_CAPTURE,
    MODE_VERIFY_SHADERS,
    MODE_BENCH_SHADERS,
    MODE_OTHER, /* any other command */
};

/* Calls arena_fail if the command line has an option that `mode` would ignore. */
void check_mode_options(struct arena *arena, enum cli_mode mode, const struct cli_settings *settings);

#endif
