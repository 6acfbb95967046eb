#include "driver/render/spirv.h"

#include <stdlib.h>

struct raw_file spirv_compile_glsl(struct arena *arena, const char *text, enum stage stage)
{
    struct compiler_output output =
        compiler_run(&(struct compiler_options){.stage = stage, .vulkan = true}, text);
    arena_defer(arena, free, output.words);
    arena_defer(arena, free, output.log);
    if (!output.words)
        arena_fail(arena, "the %s stage does not compile: %s", render_get_stage_title(stage),
                   output.log ? output.log : "out of memory");
    return (struct raw_file){.bytes = output.words, .size = output.word_count * sizeof *output.words};
}
