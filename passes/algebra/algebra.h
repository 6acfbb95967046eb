/* Rewrites arithmetic into cheaper forms that a driver is not allowed to use, or lacks the ranges for. */
#ifndef SHADERHONE_ALGEBRA_H
#define SHADERHONE_ALGEBRA_H

#include "passes/program/program.h"

extern const struct pass algebra_pass;
/* With --reorder-position, applies the same rules to the position's expression alone, so that every program
 * with that expression gets the same form. */
extern const struct pass position_algebra_pass;
/* Applies the rules to the fragment stage with per-draw values at zero cost, which groups the uniforms. */
extern const struct pass uniform_grouping_pass;

#endif
