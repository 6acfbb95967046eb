/* library-speed optimize|diff|check FILE CALLS
 * Calls the library CALLS times on one context. tool-speed times this program. */
#include <shaderhone.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(int argc, char **argv)
{
    static char text[16 << 20];
    FILE *file = argc == 4 ? fopen(argv[2], "rb") : nullptr;
    if (!file)
        return 2;
    shaderhone_source source = {.name = argv[2], .data = text, .size = fread(text, 1, sizeof text, file)};
    fclose(file);
    shaderhone_context *context = shaderhone_context_create(nullptr);
    bool failed = false;
    for (long calls = strtol(argv[3], nullptr, 10); calls > 0 && !failed; calls--) {
        shaderhone_result *result =
            !strcmp(argv[1], "optimize") ? shaderhone_optimize(context, &source, 1, nullptr)
            : !strcmp(argv[1], "diff")   ? shaderhone_diff(context, &source, 1, nullptr)
                                         : shaderhone_check(context, &source, 1, nullptr);
        failed = !result || result->status != SHADERHONE_OK;
        shaderhone_result_free(result);
    }
    shaderhone_context_destroy(context);
    return failed;
}
