/* Code motion across branches and loops. */
#ifndef SHADERHONE_FLATTEN_H
#define SHADERHONE_FLATTEN_H

#include "passes/program/program.h"

extern const struct pass flatten_pass;

#endif
