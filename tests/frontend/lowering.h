/* Lowers GLSL from a string, with a few sample files to include. */
#ifndef SHADERHONE_TESTS_LOWERING_H
#define SHADERHONE_TESTS_LOWERING_H

#include "driver/frontend/glsl/glsl.h"
#include "passes/support/text.h"
#include "tests/check.h"

static struct arena *arena;

static inline bool find_sample_include(void *, const char *name, const char *, bool, struct raw_file *found)
{
    static const char *const files[][2] = {
        {"once.h", "#pragma once\nonce"},
        {"outer.h", "\xef\xbb\xbfouter\r\n#include \"once.h\"\r\n"},
        {"itself.h", "#include \"itself.h\"\n"},
        {"lines.h", "__LINE__\n#line 100\n__LINE__"},
        {"open.h", "#if 1\n"},
        {"wrong.h", "\n\nfloat wrong() { return missing; }\n"},
        {"light.h", "// Copyright the lamp makers\nuniform vec4 light;"},
    };
    for (size_t i = 0; i < COUNT_OF(files); i++)
        if (!strcmp(name, files[i][0])) {
            *found = (struct raw_file){name, files[i][1], strlen(files[i][1])};
            return true;
        }
    return false;
}

static inline struct lower_request make_lower_request(enum stage stage, const char *text)
{
    return (struct lower_request){.file = {"shader", text, strlen(text)},
                                  .stage = stage,
                                  .preprocess = {.include = find_sample_include}};
}

static inline struct lowered *lower_text(enum stage stage, const char *text)
{
    struct lower_request request = make_lower_request(stage, text);
    return glsl_lower(arena, &request);
}

/* Returns the first diagnostic as "FILE:LINE: text", or "" if there is none. */
static inline const char *get_first_message(const struct sources *sources)
{
    const struct diagnostic *first = sources->diagnostics.items;
    return sources->diagnostics.count ? arena_printf(arena, "%s:%u: %s", first->source_location.file,
                                                     first->source_location.line, first->message)
                                      : "";
}

#endif
