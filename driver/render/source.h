/* Text operations on GLSL source, as needed to wrap it in generated code. */
#ifndef SHADERHONE_RENDER_SOURCE_H
#define SHADERHONE_RENDER_SOURCE_H

#include "driver/support/collections.h"
#include "passes/ir/dialect.h"
#include "passes/support/text.h"

static inline bool are_strings_equal(const char *a, const char *b)
{
    return strcmp(a, b) == 0;
}

static inline bool has_prefix(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static inline bool has_suffix(const char *text, const char *suffix)
{
    size_t size = strlen(text), suffix_size = strlen(suffix);
    return size >= suffix_size && are_strings_equal(text + size - suffix_size, suffix);
}

/* Returns the first match in `text` of the POSIX extended regular expression `pattern`, or null. If `pattern`
 * has exactly one group, returns the match of that group. */
const char *source_find_match(struct arena *arena, const char *text, const char *pattern);
/* Replaces every match of `pattern` in `text`. In `replacement`, \0 to \9 refer to groups. */
const char *source_replace_matches(struct arena *arena, const char *text, const char *pattern,
                                   const char *replacement);
bool source_has_word(const char *text, const char *word);
/* Returns the #version directive of `text` without its line end, or "". */
const char *source_get_version_line(struct arena *arena, const char *text);
/* Inserts the lines `preamble` after the #version directive of `text`, or at the start if there is none. */
const char *source_insert_preamble(struct arena *arena, const char *text, const char *preamble);
/* Returns the declarations of a vertex shader whose outputs match the inputs of `code`, which is the
 * preprocessed source of the later `stage`. Interface blocks lose their instance names. */
const char *source_mirror_inputs(struct arena *arena, const char *code, enum stage stage);

#endif
