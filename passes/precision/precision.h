/* Trades error, within the budget, for speed: half precision, polynomials and lookup textures. */
#ifndef SHADERHONE_PRECISION_H
#define SHADERHONE_PRECISION_H

#include "passes/program/program.h"

extern const struct pass precision_pass;

#endif
