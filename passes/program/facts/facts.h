/* Facts: user-declared properties of a program's inputs and outputs. See docs/facts.md. */
#ifndef SHADERHONE_FACTS_H
#define SHADERHONE_FACTS_H

#include "passes/ir/ir.h"

enum texel_kind { TEXEL_UNORM, TEXEL_SNORM, TEXEL_FLOAT, TEXEL_UNSIGNED_FLOAT };

struct texel_format {
    const char *name;
    enum texel_kind kind;
    uint8_t channels, bits; /* of the widest channel */
    bool srgb, depth;
};

enum fact_filter { FILTER_UNKNOWN, FILTER_NEAREST, FILTER_LINEAR };
enum fact_wrap { WRAP_UNKNOWN, WRAP_CLAMP, WRAP_REPEAT, WRAP_MIRROR, WRAP_BORDER };

enum { AXIS_BOTH = 3 }; /* one number for a square texture */

/* The property of one texture axis that a component equals. */
enum fact_measure {
    MEASURE_SIZE,         /* the number of texels */
    MEASURE_TEXEL_SIZE,   /* its reciprocal */
    MEASURE_TEXEL_STEP,   /* of two components, one is zero and the other plus or minus the texel size */
    MEASURE_TEXEL_CENTER, /* a normalized coordinate on the center of a texel */
    MEASURE_COUNT
};

/* The facts of one scalar, vector, matrix, texture or render target. Zero means unknown. */
struct fact {
    uint16_t constant_components; /* low equals high; a subset of ranged_components */
    uint16_t ranged_components;   /* in [low, high] and never NaN; a format implies its range */
    uint16_t unit_components;     /* together these form a vector of length 1 */
    uint16_t axis_components;     /* of these, one is 1 or -1 and the others are 0 */
    double low[IR_MAX_COMPONENTS], high[IR_MAX_COMPONENTS];
    bool per_instance;

    const struct texel_format *format; /* of a texture or render target */
    unsigned size[3];
    enum fact_filter filter; /* for magnification and minification, without anisotropy */
    enum fact_wrap wrap;     /* on every axis */
    bool single_level, always_bound;
    bool centered;  /* every sample is at a texel center */
    bool in_bounds; /* every texelFetch lies inside the texture */
    bool unblended; /* blending is off */

    struct {
        const char *textures; /* a pattern; see facts_find_axis */
        uint8_t axis;
    } measures[MEASURE_COUNT][4];
};

enum fact_subject {
    FACT_UNIFORM,
    FACT_ATTRIBUTE,
    FACT_VARYING,
    FACT_TEXTURE,
    FACT_TARGET,
    FACT_SUBJECT_COUNT
};

struct fact_line {
    const char *file;
    uint32_t line;
    const char *text; /* without its comment, for messages */
    bool is_pragma;
    bool matched; /* set by facts_match */
    const struct fact_statement *statement;
    unsigned stages; /* mask of the enum stage that it applies to; 0 in another program's section */
};

struct fact_error {
    const char *file;
    uint32_t line;
    const char *message;
};

struct facts {
    struct arena *arena;
    const char *program;
    /* A file's lines have the same indices for every program. Later lines override earlier ones. */
    ARRAY(struct fact_line) lines;
    ARRAY(struct fact_line) program_lines; /* without statements; `matched` if one names this program */
    ARRAY(struct fact_error) errors;       /* any of them fails the program */
    struct map *cache;                     /* of lookups */
};

/* Add the files, then the pragmas, then match every stage. `program` is the stem, for `program` lines. */
struct facts *facts_create(struct arena *arena, const char *program);
/* Copies and parses `text`. This and the next two functions return false if they add to `errors`. */
bool facts_add_file(struct facts *facts, const char *file, const char *text, size_t size);
/* Parses the `text` after `#pragma shaderhone`, which applies only to `stage`. */
bool facts_add_pragma(struct facts *facts, enum stage stage, const char *file, uint32_t line,
                      const char *text);
/* Sets `matched` on the lines that name a declaration of `module`. A type mismatch is an error, and so is an
 * unmatched pragma of this stage. The caller reports file lines that no program matched. */
bool facts_match(struct facts *facts, ir_module *module);

/* Lookups never return null, and `facts` may be null. */

/* `value` is an address, a read, a member of a read, or a store. A fetch, image or sampled image gets the
 * facts of its texture and sampler. A dynamic index gets the facts common to all elements. */
const struct fact *facts_get(const struct facts *facts, ir_module *module, const ir_value *value);
/* An array gets the facts common to all elements. */
const struct fact *facts_get_variable(const struct facts *facts, ir_module *module,
                                      const ir_variable *variable);
/* `name` is like `lights[2].color`. `components` is 4 for a texture. */
const struct fact *facts_get_by_name(const struct facts *facts, enum stage stage, enum fact_subject subject,
                                     const char *name, unsigned components);
/* Returns the axis (0 is the width) on which `component` is `measure` of `texture`, AXIS_BOTH, or -1. */
int facts_find_axis(const struct fact *fact, unsigned component, enum fact_measure measure,
                    const char *texture);
/* Returns the start of a facts line about `value`, such as `uniform light.color`, or null if facts cannot
 * describe it. `value` is an address, a read, a store or a fetch. */
const char *facts_print_subject(ir_module *module, const ir_value *value);

#endif
