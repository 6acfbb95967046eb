/* Generates random GLSL programs whose results are well defined. */
#ifndef SHADERHONE_TESTS_GENERATOR_H
#define SHADERHONE_TESTS_GENERATOR_H

#include "tests/render/program.h"

/* Stores the vertex and fragment source for `seed` in `texts`. Each statement is on a separate line. */
void generate_program(struct arena *arena, uint64_t seed, const char *texts[STAGE_COUNT]);

/* The declarations below are internal to generator.c and expressions.c. */

/* One letter for each type: f, 2, 3 and 4 are float and its vectors, m and M are mat3 and mat4, i is int, b
 * is bool, S is the struct Light, and A is float[3]. */
#define TYPE_LETTERS "f234mMibSA"

/* How a value may vary between invocations. The passes look for uniform and affine values. */
enum random_uniformity { RANDOM_UNIFORM, RANDOM_AFFINE, RANDOM_VARYING };

struct random_variable {
    const char *name;
    char type;
    enum random_uniformity uniformity;
    bool writable;
};

struct random_function {
    const char *name;
    char result;
    char parameters[4]; /* type letters */
    bool writes_last;   /* the last parameter is `out` or `inout` */
};

struct random_shared_expression {
    const char *text;
    char type;
    size_t variable_count; /* the number of variables that were in scope; `text` may use any of them */
    const char *counter;
};

struct random_generator {
    struct arena *arena;
    uint64_t state;
    int version;
    bool es, vulkan, lowers_precision;
    enum stage stage;
    bool divergent;        /* implicit LODs and derivatives are undefined in the current block */
    bool has_exited_lanes; /* they are undefined for the rest of the shader */
    int loop_depth, name_count;
    const char *counter; /* the counter of the innermost loop whose counter stays below 3 */
    char result;         /* the return type of the current function; 0 in main */
    ARRAY(struct random_variable) variables;
    ARRAY(struct random_function) functions;
    ARRAY(struct random_shared_expression)
    shared; /* available for reuse, also in other statements and blocks */
};

/* Returns a random integer in [0, `limit`). */
unsigned generator_draw_integer(struct random_generator *generator, unsigned limit);
bool generator_draw_bool(struct random_generator *generator, unsigned percent);
char generator_draw_letter(struct random_generator *generator, const char *letters);
const char *generator_get_type_name(char type);
/* Ends the scope of the variables from index `variable_count` on, and of the shared expressions that may use
 * them. */
void generator_leave_scope(struct random_generator *generator, size_t variable_count);
/* Returns whether the GLSL version is 130 or later. */
bool generator_is_modern(const struct random_generator *generator);
/* Returns a random variable of `type` that varies no more than `uniformity`, or null. If `writable`, it must
 * be assignable. */
const struct random_variable *generator_draw_variable(struct random_generator *generator, char type,
                                                      enum random_uniformity uniformity, bool writable);
const char *generate_expression(struct random_generator *generator, char type,
                                enum random_uniformity uniformity, int depth);

#endif
