/* Preserves the position of a local's declaration through glslang. */
#ifndef SHADERHONE_GLSL_LOCALS_H
#define SHADERHONE_GLSL_LOCALS_H

#include "driver/frontend/source/lowered.h"
#include "driver/frontend/source/syntax.h"

/* Changes the texts of `tokens`, a copy of those of `syntax`, where a loop declares a variable without an
 * initializer. Returns whether the compiled shader needs convert_local_markers. */
bool mark_loop_locals(const struct syntax *syntax, struct token *tokens);
void convert_local_markers(struct lowered *lowered);

#endif
