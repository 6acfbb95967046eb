/* Derives the stage and the language from a file name. */
#include "driver/library/include/shaderhone.h"
#include "passes/support/arena.h"

#include <string.h>
#include <strings.h>

static const struct file_suffix {
    const char *text;
    shaderhone_stage stage;
    shaderhone_language language;
    bool needs_language; /* without a language suffix, it is another file type */
} suffixes[] = {
    {".glsl", .language = SHADERHONE_GLSL},
    {".hlsl", .language = SHADERHONE_HLSL},
    {".fx", .language = SHADERHONE_HLSL},
    {".spv", .language = SHADERHONE_SPIRV},
    {".vert", .stage = SHADERHONE_STAGE_VERTEX},
    {".vs", .stage = SHADERHONE_STAGE_VERTEX},
    {".vsh", .stage = SHADERHONE_STAGE_VERTEX},
    {".tesc", .stage = SHADERHONE_STAGE_TESS_CONTROL},
    {".tese", .stage = SHADERHONE_STAGE_TESS_EVALUATION},
    {".geom", .stage = SHADERHONE_STAGE_GEOMETRY},
    {".gs", .stage = SHADERHONE_STAGE_GEOMETRY},
    {".frag", .stage = SHADERHONE_STAGE_FRAGMENT},
    {".fs", .stage = SHADERHONE_STAGE_FRAGMENT},
    {".fsh", .stage = SHADERHONE_STAGE_FRAGMENT},
    {".comp", .stage = SHADERHONE_STAGE_COMPUTE},
    {".ps", .stage = SHADERHONE_STAGE_FRAGMENT, .needs_language = true},
    {".cs", .stage = SHADERHONE_STAGE_COMPUTE, .needs_language = true},
};

static const struct file_suffix *find_suffix(const char *name, size_t size)
{
    for (const struct file_suffix *suffix = suffixes; suffix < suffixes + COUNT_OF(suffixes); suffix++) {
        size_t length = strlen(suffix->text);
        if (size > length && !strncasecmp(name + size - length, suffix->text, length))
            return suffix;
    }
    return nullptr;
}

shaderhone_identity shaderhone_identify(const char *name)
{
    shaderhone_identity identity = {.stem_size = strlen(name)};
    /* The last language suffix wins: a.frag.hlsl.spv is SPIR-V. */
    for (const struct file_suffix *suffix;
         !identity.stage && (suffix = find_suffix(name, identity.stem_size));) {
        if (suffix->needs_language && !identity.language)
            break;
        identity.stem_size -= strlen(suffix->text);
        identity.stage = suffix->stage;
        if (!identity.language)
            identity.language = suffix->stage ? SHADERHONE_GLSL : suffix->language;
    }
    return identity;
}
