/* Moves per-draw arithmetic to the host, under --host. It sets program->host. */
#ifndef SHADERHONE_HOIST_H
#define SHADERHONE_HOIST_H

#include "passes/program/program.h"

extern const struct pass hoist_pass;

#endif
