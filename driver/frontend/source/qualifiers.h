/* Restores the qualifiers that glslang leaves out of its SPIR-V. */
#ifndef SHADERHONE_QUALIFIERS_H
#define SHADERHONE_QUALIFIERS_H

#include "driver/frontend/source/lowered.h"

/* Adds NoContraction to the variables, members and functions that the source declares `precise`, since
 * glslang marks only the arithmetic in the declaring function. Under `#pragma STDGL invariant(all)`, adds
 * Invariant to each output. `lowered->words` must not be null. */
void restore_qualifiers(struct lowered *lowered);

#endif
