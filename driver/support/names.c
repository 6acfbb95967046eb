#include "driver/support/names.h"

#include "passes/support/text.h"

#include <ctype.h>

const char *const stage_suffixes[] = {"auto", "vert", "tesc", "tese", "geom", "frag", "comp", nullptr};
const char *const language_names[] = {"auto", "glsl", "hlsl", "spirv", nullptr};
const char *const stage_titles[] = {
    "unknown", "vertex", "tessellation control", "tessellation evaluation", "geometry", "fragment", "compute",
};

const char *path_join(struct arena *arena, const char *directory, const char *name)
{
    size_t size = strlen(directory);
    return arena_printf(arena, "%s%s%s", directory, !size || directory[size - 1] == '/' ? "" : "/", name);
}

bool path_has_suffix(const char *path, const char *suffix)
{
    return strlen(path) >= strlen(suffix) && !strcasecmp(path + strlen(path) - strlen(suffix), suffix);
}

const char *make_symbol_prefix(struct arena *arena, const char *stem)
{
    struct text prefix = {.arena = arena};
    text_add(&prefix, !*stem || isdigit((unsigned char)*stem) ? "n" : "");
    for (const unsigned char *byte = (const unsigned char *)stem; *byte; byte++) {
        /* Non-ASCII stems must stay distinct. */
        if (*byte >= 0x80)
            text_printf(&prefix, "x%02x", *byte);
        else if (*byte != '[' && *byte != ']')
            text_printf(&prefix, "%c", isalnum(*byte) ? *byte : '_');
    }
    return text_get_string(&prefix);
}
