/* Finds the loops that amplify rounding errors. */
#ifndef SHADERHONE_AMPLIFICATION_H
#define SHADERHONE_AMPLIFICATION_H

#include "passes/analysis/range/range.h"

/* Returns the loop phis of `module` whose rounding error may grow until it is visible, as in a fractal, a
 * chaotic map or a chain of dependent fetches. */
ir_values find_amplifying_phis(ir_module *module, struct ranges *ranges);

#endif
