/* Atomic file output. */
#ifndef SHADERHONE_CLI_WRITE_H
#define SHADERHONE_CLI_WRITE_H

#include "driver/cli/settings.h"

/* Writes all `files`, or calls arena_fail; a full disk replaces none of them. A file that already has the
 * right content is not touched. "-" is standard output. */
void write_files(struct arena *arena, const shaderhone_file *files, size_t count);

#endif
