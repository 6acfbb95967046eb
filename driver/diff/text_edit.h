/* Replacements of byte ranges in a text: applying them, composing them and printing them as a patch. */
#ifndef SHADERHONE_TEXT_EDIT_H
#define SHADERHONE_TEXT_EDIT_H

#include "passes/support/text.h"

struct text_edit {
    uint32_t file, start, end;
    const char *text;
    const char *check_text; /* if not null, replaces `text` while the results are verified */
    uint32_t rank, serial;  /* the sort keys among edits of the same range */
    size_t group;           /* edits of one group depend on each other */
};

/* Sorted, and without overlaps. */
typedef ARRAY(struct text_edit) text_edit_array;

/* Returns the number of bytes by which `edit` lengthens the text. */
int64_t text_edit_get_growth(const struct text_edit *edit);
void text_edits_sort(text_edit_array *edits);
/* Appends bytes [start, end) of `text` to `output`, with `edits` applied. */
void text_edits_apply(struct text *output, const char *text, size_t start, size_t end, text_edit_array edits,
                      bool uses_check_text);
/* Returns `earlier` and `later` as edits of the original text. `later` refers to `edited`, the result of
 * `earlier`. Calls join(data, a, b) with the groups of two edits that are merged. */
text_edit_array text_edits_compose(struct arena *arena, text_edit_array earlier, const char *edited,
                                   text_edit_array later, void (*join)(void *data, size_t a, size_t b),
                                   void *data);
/* Maps `offset` from the edited text to the original. */
size_t text_edits_unmap_offset(text_edit_array edits, size_t offset);
/* Appends a unified diff to `output`, from its first @@ on. */
void text_edits_write_hunks(struct text *output, const char *text, size_t size, text_edit_array edits);

#endif
