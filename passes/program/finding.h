/* A finding records where a rule applied, or would apply. */
#ifndef SHADERHONE_FINDING_H
#define SHADERHONE_FINDING_H

#include "passes/program/rule.h"

enum finding_kind {
    FINDING_REWRITE,
    FINDING_WITHHELD, /* needs an option or a fact */
    FINDING_ADVICE,
    FINDING_NOTE,
    FINDING_WARNING,
    FINDING_ERROR, /* fails the program */
};

struct finding {
    enum finding_kind kind;
    const struct rule *rule;
    enum stage stage;
    struct ir_source_location source_location; /* line 0 means the whole file */
    ir_value *before, *after;                  /* nullable; `before` has the operands that the rule matched */
    const char *before_text, *after_text;      /* default to the printed values */
    const char *message;                       /* null means rule->reason */
    const char *waits_for;                     /* the missing option or fact, in the user's syntax */
    double saving;                             /* in the target's cost units, per invocation */
};

#endif
