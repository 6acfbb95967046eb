/* Compares a program with the output of shaderhone, given the command-line options that produced it. */
#ifndef SHADERHONE_TESTS_COMPARISON_H
#define SHADERHONE_TESTS_COMPARISON_H

#include "driver/render/compare.h"
#include "tests/render/program.h"

/* A zero-initialized struct gives the defaults. */
struct render_settings {
    struct render_string_list options; /* they select the tolerances, the defines and the facts */
    struct render_comparison_settings comparison;
    /* HLSL goes through the front end, as in `shaderhone verify`, instead of unmodified glslang. */
    bool uses_front_end;
};

/* Returns the options of the engine for the command-line `words` and the file STEM.uniforms of `program`. */
struct render_options render_convert_options(struct arena *arena, const struct render_program *program,
                                             const struct render_string_list *words);
/* Returns `program` with the defines and includes of `options` applied by source_assemble_text. */
struct render_program render_assemble_program(struct arena *arena, const struct render_program *program,
                                              const struct render_string_list *options);
/* Calls render_verify_program, and also requires what only the optimizer promises: a GL shader keeps its
 * #version, and stays valid in WebGL 1. */
struct render_verdict render_compare_programs(struct arena *arena, const struct render_program *before,
                                              const struct render_program *after,
                                              const struct render_settings *settings);

#endif
