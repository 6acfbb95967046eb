/* Replaces reads of the uniforms that facts declare constant with their values. */
#ifndef SHADERHONE_SPECIALIZE_H
#define SHADERHONE_SPECIALIZE_H

#include "passes/program/program.h"

extern const struct pass specialize_pass;

#endif
