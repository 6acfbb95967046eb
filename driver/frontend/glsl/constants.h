/* Keeps glslang from folding the constant expressions on which it may disagree with a GL driver. */
#ifndef SHADERHONE_GLSL_CONSTANTS_H
#define SHADERHONE_GLSL_CONSTANTS_H

#include "driver/frontend/source/syntax.h"

/* Changes the texts of `tokens`, a copy of those of `syntax`. Returns whether any changed. */
bool defer_constant_folding(const struct syntax *syntax, struct token *tokens, size_t token_count, bool es);

#endif
