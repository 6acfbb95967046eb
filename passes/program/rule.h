/* A rule is one named rewrite or piece of advice. Each pass has a table of them. */
#ifndef SHADERHONE_RULE_H
#define SHADERHONE_RULE_H

#include "passes/ir/build.h"

enum rule_flag {
    RULE_EXACT = 1 << 0,           /* preserves every bit, so --exact allows it */
    RULE_OPT_IN = 1 << 1,          /* advice that is disabled unless --only or --enable names it */
    RULE_CANONICALIZES = 1 << 2,   /* applies at no saving too, since it exposes other rewrites */
    RULE_REASSOCIATES = 1 << 3,    /* rebuilds a whole tree of sums and products */
    RULE_EXTRACTS_SCALES = 1 << 4, /* moves scalar factors out of vector operations */
    RULE_RESTRUCTURES = 1 << 5,    /* afterwards, values no longer correspond to source expressions */
    RULE_UNROLLS = 1 << 6,
    RULE_SKIPS_ZERO = 1 << 7,    /* adds a branch on `before` being zero */
    RULE_SINKS = 1 << 8,         /* moves `before` into one arm of a branch */
    RULE_LOWERS_LOCALS = 1 << 9, /* lowers the precision of local values */
    RULE_MERGES_ATTRIBUTES = 1 << 10,
    RULE_EXPOSES_UNIFORMS = 1 << 11, /* splits the per-draw part off an operation */
};

struct rewriter;

struct rule {
    const char *name;   /* stable, as --only and --disable take it */
    const char *reason; /* one line */
    const char *remedy; /* for advice: how to change the source */
    unsigned flags;     /* enum rule_flag */

    /* A peephole rule. `rewrite` is called for each value that has one of `root_traits` or of `root_ops`, a
     * list that ends in zero. It returns a candidate replacement or null. */
    ir_value *(*rewrite)(struct rewriter *rewriter, ir_builder *b, ir_value *root);
    enum ir_op root_ops[8];
    unsigned root_traits;
};

#endif
