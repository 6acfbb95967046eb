/* The text that regenerated GLSL and HLSL files copy from the source, with LF line ends. */
#ifndef SHADERHONE_VERBATIM_H
#define SHADERHONE_VERBATIM_H

#include "driver/frontend/source/lowered.h"
#include "passes/support/text.h"

/* Appends the comments at the top of the shader, and the copyright notices of all its files. */
void verbatim_print_notices(struct text *text, const struct lowered *lowered);
/* Appends an #error that fires if a macro is defined that one of the `units` tested while it was undefined.
 * Engines prepend #define lines at run time, which regenerated code would otherwise silently ignore. */
void verbatim_print_guard(struct text *text, const struct preprocessed *const *units, size_t count);

#endif
