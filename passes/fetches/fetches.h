/* Reduces texture fetches by merging, gathering and sharing them, and by constant offsets. */
#ifndef SHADERHONE_FETCHES_H
#define SHADERHONE_FETCHES_H

#include "passes/program/program.h"

extern const struct pass fetches_pass;

#endif
