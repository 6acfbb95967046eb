/* Names of stages and languages, and names that derive from paths. */
#ifndef SHADERHONE_NAMES_H
#define SHADERHONE_NAMES_H

#include <string.h>

/* Indexed by shaderhone_stage and shaderhone_language, and terminated by null. */
extern const char *const stage_suffixes[], *const language_names[];
/* For messages: "fragment". */
extern const char *const stage_titles[];

struct arena;
/* Returns the C identifier that starts each symbol of the host header named `stem`. */
const char *make_symbol_prefix(struct arena *arena, const char *stem);

/* An empty `directory` is the current one. */
const char *path_join(struct arena *arena, const char *directory, const char *name);
/* Ignores case. */
bool path_has_suffix(const char *path, const char *suffix);

static inline const char *path_get_file_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

#endif
