/* Produces source text that needs no -D or -I: macros become #define lines, and included files are inlined in
 * every branch. No macro is expanded and no condition is evaluated, so the driver's macros keep working. */
#ifndef SHADERHONE_RESOLVE_H
#define SHADERHONE_RESOLVE_H

#include "driver/frontend/source/lowered.h"
#include "passes/support/text.h"

/* Appends the shader with LF line ends, from byte `start`, which is 0 or the end of its #version. Returns
 * false if there was no macro or include to resolve. */
bool resolve_source(struct text *text, const struct lowered *lowered,
                    const struct preprocess_options *options, size_t start);

#endif
