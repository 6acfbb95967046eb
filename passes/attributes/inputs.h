/* The state of the pack-attributes pass. */
#ifndef SHADERHONE_ATTRIBUTE_INPUTS_H
#define SHADERHONE_ATTRIBUTE_INPUTS_H

#include "passes/program/facts/facts.h"
#include "passes/program/program.h"
#include "passes/program/vertex_layout.h"

enum attribute_rule { RULE_UNUSED, RULE_MERGE, RULE_COMPRESS, RULE_SHARED, ATTRIBUTE_RULE_COUNT };

extern const struct rule attribute_rules[ATTRIBUTE_RULE_COUNT];

struct vertex_input {
    ir_variable *variable;
    const struct fact *fact;
    ir_value *read; /* null if it is unused */
    unsigned live;
    bool fixed; /* it cannot be packed */
};

struct packing {
    struct program *program;
    ir_module *module;
    ARRAY(struct vertex_input) inputs; /* excluding fixed ones; parallel to the program's layout sources */
    const char *prefix;
};

/* compress.c */
/* Gives the sources of the planned `layout` smaller formats where facts and the error budget allow. */
void compress_sources(const struct packing *packing, struct vertex_layout *layout);
/* Charges the error of `layout` to the error budget. Returns false if it does not fit. */
bool charge_error(const struct packing *packing, const struct vertex_layout *layout);

#endif
