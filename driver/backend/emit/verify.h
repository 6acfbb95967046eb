/* Compiles an output to validate it before it is written. */
#ifndef SHADERHONE_EMIT_VERIFY_H
#define SHADERHONE_EMIT_VERIFY_H

#include "driver/frontend/source/compiler.h"
#include "passes/support/arena.h"

/* The message prefix for a shader whose input compiles and whose output does not. */
#define INVALID_OUTPUT_CAUSE "internal error: the output would not compile"

/* Parses and links `text`. Returns glslang's first error without its location, or null. */
const char *find_compile_error(struct arena *arena, struct compiler_options options, const char *text);

#endif
