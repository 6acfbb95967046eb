#include "driver/backend/emit/verify.h"

#include "passes/support/text.h"

#include <stdlib.h>
#include <string.h>

const char *find_compile_error(struct arena *arena, struct compiler_options options, const char *text)
{
    options.skip_codegen = true;
    struct compiler_output output = compiler_run(&options, text);
    if (!output.log)
        arena_fail(arena, "out of memory in glslang");
    arena_defer(arena, free, output.log);
    if (output.linked)
        return nullptr;
    const char *error = strstr(output.log, "ERROR: ");
    error = error ? error + strlen("ERROR: ") : output.log;
    error += strspn(error, "0123456789: ");
    size_t length = strcspn(error, "\n");
    while (length && error[length - 1] == ' ')
        length--;
    return arena_copy(arena, error, length);
}
