/* The edits for one input, before they are merged with those of the other inputs. */
#ifndef SHADERHONE_EDIT_SET_H
#define SHADERHONE_EDIT_SET_H

#include "driver/diff/selection.h"

struct byte_range {
    uint32_t start, end;
};

struct edited_file {
    struct source_file source;
    ARRAY(uint32_t) line_starts;
    text_edit_array edits; /* each `group` is an index into edit_set.suggestions */
    ARRAY(struct byte_range) called_functions;
};

struct grouped_suggestion {
    struct suggestion suggestion; /* still without edits */
    size_t leader;                /* union-find parent; its own index for a root */
    double absorbed_saving;       /* the part of the saving that comes from the rest of its group */
    bool is_rejected;
};

struct edit_set {
    const struct diff_input *input;
    ARRAY(struct edited_file) files;
    ARRAY(struct grouped_suggestion) suggestions;
    ARRAY(struct suggestion) notes;
    struct diff_cost cost;
};

/* Optimizes, edits and recompiles `input` until a fixed point, so that a second diff is empty. */
struct edit_set build_edit_set(struct arena *arena, const struct diff_input *input,
                               struct map *uniform_names);
struct grouped_suggestion *get_group_leader(const struct edit_set *set, size_t index);
/* Returns the line and character column of byte `offset` of `file`. */
struct source_location locate_offset(const struct edited_file *file, size_t offset);

#endif
