/* Loads the shader files that share a stem, and runs the shaderhone executable on them. */
#ifndef SHADERHONE_TESTS_PROGRAM_H
#define SHADERHONE_TESTS_PROGRAM_H

#include "driver/render/program.h"
#include "tests/render/system.h"

struct render_programs {
    struct render_program *items;
    size_t count, capacity;
};

/* The file extension of each stage: "vert", "frag" and so on. */
extern const char *const render_stage_names[STAGE_COUNT];

/* Loads all existing stages of `stem`: STEM.vert, STEM.frag.hlsl, STEM.comp.spv and so on. */
struct render_program render_load_program(struct arena *arena, const char *stem);
/* Appends to `programs` those under the directory `path`, or the one that the file or stem `path` belongs to.
 * Skips subdirectories named `fixtures` or `rejected`. */
void render_find_programs(struct arena *arena, const char *path, struct render_programs *programs);
/* Loads the program in `directory` that has the same base name as `program`. It inherits the API of `program`
 * and, if the language is the same, the entry points. It has the manifests in `directory`. */
struct render_program render_load_counterpart(struct arena *arena, const struct render_program *program,
                                              const char *directory);
bool render_is_gl_program(const struct render_program *program);
int render_count_stages(const struct render_program *program);
bool render_contains_text(const struct render_program *program, const char *text);
bool render_are_programs_equal(const struct render_program *a, const struct render_program *b);

/* Returns the value of every occurrence of option `name` in `options`. Accepts `--name VALUE`,
 * `--name=VALUE`, `-X VALUE` and `-XVALUE`. */
struct render_string_list
render_get_option_values(struct arena *arena, const struct render_string_list *options, const char *name);
/* Returns the last value of option `name`, or null. */
const char *render_get_option(struct arena *arena, const struct render_string_list *options,
                              const char *name);

/* Returns the absolute path of $SHADERHONE, or by default of the executable in the build directory. */
const char *render_get_tool_path(struct arena *arena);
/* Returns the arguments `shaderhone COMMAND OPTIONS FILE...`. The files are base names, so the command must
 * run in the program's directory. */
struct render_string_list render_build_command(struct arena *arena, const struct render_program *program,
                                               const char *command, const struct render_string_list *options);
/* Optimizes `program` into `directory` and loads the output. Paths in `options` are relative to the program's
 * directory. Fails `arena` if the tool fails. If `messages` is not null, it receives what the tool printed.
 */
struct render_program render_optimize_program(struct arena *arena, const struct render_program *program,
                                              const struct render_string_list *options, const char *directory,
                                              struct command_result *messages);

#endif
