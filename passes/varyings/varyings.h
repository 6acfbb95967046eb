/* Optimizes the varyings between stages, under --link. */
#ifndef SHADERHONE_VARYINGS_H
#define SHADERHONE_VARYINGS_H

#include "passes/program/program.h"

extern const struct pass varyings_pass;

/* Reports an error for each input that the previous stage does not supply. Returns whether all match. */
bool check_linked_stages(struct program *program);

#endif
