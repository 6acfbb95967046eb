/* Usage: stock-optimize INPUT OUTPUT
 *
 * Passes a GL shader through glslang, `spirv-opt -O` and SPIRV-Cross, for frame-bench. */
#include "bench/stock.h"
#include "driver/render/source.h"
#include "driver/support/names.h"
#include "tests/render/system.h"

static int run_tool(struct arena *arena, int argc, char **argv)
{
    if (argc != 3)
        arena_fail(arena, "usage: stock-optimize INPUT OUTPUT");
    enum stage stage = 0;
    while (stage < STAGE_COUNT && !has_suffix(argv[1], stage_suffixes[stage + 1]))
        stage++;
    struct render_program program = {};
    if (stage == STAGE_COUNT || !(program.shaders[stage].text = system_read_file(arena, argv[1], nullptr)))
        arena_fail(arena, "%s is not a readable GL shader", argv[1]);
    const char *text = stock_optimize_program(arena, &program).shaders[stage].text;
    /* The chain renames these for glslang, and the application looks its uniforms up by name. */
    text = source_replace_matches(arena, text, "\\b(average|sampler)_\\b", "\\1");
    system_write_file(arena, argv[2], text, strlen(text));
    return 0;
}

int main(int argc, char **argv)
{
    return system_run_main(argc, argv, run_tool);
}
