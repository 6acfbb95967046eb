/* Packs vertex attributes under --host --pack-attributes, and sets program->attributes. */
#ifndef SHADERHONE_ATTRIBUTES_H
#define SHADERHONE_ATTRIBUTES_H

#include "passes/program/program.h"

extern const struct pass attributes_pass;

#endif
