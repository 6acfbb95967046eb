/* A wrapper around SPIRV-Cross. Each failure calls arena_fail with its message. */
#ifndef SHADERHONE_CROSS_H
#define SHADERHONE_CROSS_H

#include "passes/ir/write/write.h"

#include <spirv_cross_c.h>

struct cross_compiler {
    struct arena *arena;
    spvc_context context;
    spvc_compiler compiler;
    spvc_compiler_options options;
};

struct cross_compiler *cross_open(struct arena *arena, const struct spirv *spirv, spvc_backend backend);
void cross_check_result(const struct cross_compiler *cross, spvc_result result);
void cross_set_option(const struct cross_compiler *cross, spvc_compiler_option option, unsigned value);
/* The returned source lives as long as `cross`. */
const char *cross_compile(const struct cross_compiler *cross);
/* Returns a copy of the source, and frees the compiler. */
const char *cross_finish(struct cross_compiler *cross);

#endif
