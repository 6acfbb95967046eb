/* Matches shader files to the programs of a capture, and compiles them as variants of the replay. */
#ifndef SHADERHONE_REPLACEMENTS_H
#define SHADERHONE_REPLACEMENTS_H

#include "driver/replay/replay.h"
#include "driver/support/collections.h"

/* A file named PROGRAM.STAGE or PROGRAM.STAGE.spv. */
struct replacement_file {
    const char *path, *program_name;
    enum stage stage; /* STAGE_COUNT if the name has none */
    bool is_spirv;
    const char *data;
    size_t size;
};

/* The replaced stages of one program. A file that equals the captured source replaces nothing. */
struct replacement {
    size_t program;
    struct replay_source sources[STAGE_COUNT];
    const char *paths; /* of the files, separated by commas */
};

struct replacement_set {
    ARRAY(struct replacement) changed; /* in the order of the programs */
    string_array unmatched_paths;
};

/* Fails the replay's arena if no file matches, if a file has the wrong language, or if two files replace the
 * same stage. */
struct replacement_set replacements_match(struct replay *replay, const struct replacement_file *files,
                                          size_t file_count);
/* Returns a variant with `count` replacements. If one does not compile or link, the error names its files. */
size_t replacements_add_variant(struct replay *replay, const struct replacement *replacements, size_t count);

#endif
