/* The options that control the passes. */
#ifndef SHADERHONE_PASS_OPTIONS_H
#define SHADERHONE_PASS_OPTIONS_H

#include "passes/program/target.h"

struct name_list {
    const char *const *items;
    size_t count;
};

/* Zero is the default of every field except `target`. */
struct pass_options {
    const struct target *target;
    const struct facts *facts;
    struct name_list only, disable; /* rules or passes */
    unsigned disabled_flags;        /* disables each rule that has one of these enum rule_flag */
    unsigned last_pass_flags;       /* the pipeline stops after a pass that has a rule with one of these */
    struct name_list keep;          /* captured varyings */
    bool ignores_ranges;            /* only constants have ranges; for edits that must suit other builds */
    bool link, host, pack_attributes, reorder_position, exact;
    bool explicit_fp16, lookup_textures, strict_facts;
    bool always_emit;
    bool suggest;        /* findings become source edits, and no module is emitted */
    double max_error;    /* 0 means 1/255 */
    double vertex_ratio; /* vertices per pixel; 0 means the default */
    bool has_host_binding;
    unsigned host_set, host_binding;
    const struct vertex_layout *shared_layout; /* a packing that this program must use */
};

#endif
