/* Limits, names and bindings for derived uniforms. */
#ifndef SHADERHONE_HOST_RESOURCES_H
#define SHADERHONE_HOST_RESOURCES_H

#include "passes/program/program.h"

/* Counts of columns by width, 1 to 4. They pack into vec4 as GLSL ES specifies. */
struct column_counts {
    uint64_t by_width[5];
};

uint64_t count_packed_vectors(const struct column_counts *columns);

static inline bool is_direct3d9(const ir_module *module)
{
    return module->dialect.api == API_DIRECT3D && module->dialect.version < 40;
}

static inline bool uses_block(const ir_module *module)
{
    return module->dialect.api == API_VULKAN || dialect_has_version(&module->dialect, 0, 0, 40);
}

/* Returns the vectors that the source's uniforms take from the derived ones. `read` is by variable id. */
uint64_t count_used_vectors(const ir_module *module, const bool *read);
/* Returns the vectors that any device has which runs a stage with `taken`; 0 if no block is free. */
uint64_t get_vector_limit(const ir_module *module, uint64_t taken);

/* The reader of a derived uniform: an enum stage, or all linked stages. */
enum { OWNER_SHARED = STAGE_COUNT, OWNER_COUNT };
/* Returns `stem`, `_` and the owner's stage, and `suffix`, with a number if the source uses that name. */
const char *choose_free_name(const struct program *program, const char *stem, unsigned owner,
                             const char *suffix);
ir_variable *add_uniform(ir_module *module, const char *name, const ir_type *type, SpvStorageClass storage);

/* Returns why `count` Direct3D 9 constant registers from --host-binding are unavailable, or null. */
const char *find_register_conflict(const struct program *program, const ir_module *module, uint64_t count);
/* Returns an unused Vulkan binding in options->host_set. */
uint32_t find_free_binding(const struct program *program, const ir_module *module);
/* Sets `binding` for the program's derived block number `ordinal`. Returns an error message, or null. */
const char *choose_binding(const struct program *program, const ir_module *module, unsigned ordinal,
                           uint32_t *binding);

#endif
