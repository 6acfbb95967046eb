/* Reports performance problems that no rewrite can fix. The pass only adds findings. */
#ifndef SHADERHONE_ADVICE_H
#define SHADERHONE_ADVICE_H

#include "passes/program/program.h"

extern const struct pass advice_pass;

#endif
