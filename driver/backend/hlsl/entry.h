#ifndef SHADERHONE_HLSL_ENTRY_H
#define SHADERHONE_HLSL_ENTRY_H

#include "driver/backend/hlsl/assemble.h"
#include "driver/frontend/hlsl/shader.h"

/* The state that the entry points of one file share. */
struct hlsl_file {
    struct map used_names; /* the names that regenerated code declares at global scope */
    struct map added_uniforms;
    const bool *kept_functions; /* by symbol */
};

/* Appends the regenerated entry point to `text`, after the declarations that it needs. */
void hlsl_print_entry(struct text *text, const struct hlsl_entry *entry, struct hlsl_file *file);

#endif
