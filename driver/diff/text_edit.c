/* Applies and composes text edits, and prints them as the hunks of a unified diff. */
#include "driver/diff/text_edit.h"

#include <stdlib.h>
#include <string.h>

enum { CONTEXT_LINES = 3 };

static int compare_edits(const void *left, const void *right)
{
    const struct text_edit *a = left, *b = right;
    if (a->start != b->start)
        return a->start < b->start ? -1 : 1;
    if (a->end != b->end)
        return a->end < b->end ? -1 : 1;
    if (a->rank != b->rank)
        return a->rank < b->rank ? -1 : 1;
    return (a->serial > b->serial) - (a->serial < b->serial);
}

void text_edits_sort(text_edit_array *edits)
{
    if (edits->count)
        qsort(edits->items, edits->count, sizeof *edits->items, compare_edits);
}

void text_edits_apply(struct text *output, const char *text, size_t start, size_t end, text_edit_array edits,
                      bool uses_check_text)
{
    array_each (edit, &edits) {
        if (edit->start < start)
            arena_fail(output->arena, "two edits overlap");
        text_add_bytes(output, text + start, edit->start - start);
        text_add(output, uses_check_text && edit->check_text ? edit->check_text : edit->text);
        start = edit->end;
    }
    text_add_bytes(output, text + start, end - start);
}

int64_t text_edit_get_growth(const struct text_edit *edit)
{
    return (int64_t)strlen(edit->text) - (edit->end - edit->start);
}

text_edit_array text_edits_compose(struct arena *arena, text_edit_array earlier, const char *edited,
                                   text_edit_array later, void (*join)(void *data, size_t a, size_t b),
                                   void *data)
{
    text_edit_array composed = {};
    int64_t shift = 0; /* the total growth of the first `taken` earlier edits */
    for (size_t taken = 0, next = 0; taken < earlier.count || next < later.count;) {
        bool starts_earlier =
            next == later.count ||
            (taken < earlier.count && earlier.items[taken].start + shift <= later.items[next].start);
        struct text_edit merged = starts_earlier ? earlier.items[taken] : later.items[next];
        int64_t start = starts_earlier ? merged.start + shift : merged.start, end = start;
        size_t first_later = next;
        merged.start = (uint32_t)(start - shift);
        /* Adjacent edits from the same array stay separate, unless they are in the same group. */
        for (bool has_earlier = false, has_later = false;;) {
            const struct text_edit *part = taken < earlier.count ? &earlier.items[taken] : nullptr;
            bool is_first = !has_earlier && !has_later;
            if (part && part->start + shift <= end && (has_later || (is_first && starts_earlier))) {
                shift += text_edit_get_growth(part);
                end = MAX(end, part->end + shift);
                has_earlier = true;
                taken++;
            } else if (next < later.count && (part = &later.items[next])->start <= end &&
                       (has_earlier || is_first || part->group == merged.group)) {
                end = MAX(end, (int64_t)part->end);
                has_later = true;
                next++;
            } else {
                break;
            }
            join(data, merged.group, part->group);
        }
        struct text text = {.arena = arena};
        text_edit_array inner = {next > first_later ? later.items + first_later : nullptr,
                                 .count = next - first_later};
        text_edits_apply(&text, edited, (size_t)start, (size_t)end, inner, false);
        merged.end = (uint32_t)(end - shift);
        merged.text = text_get_string(&text);
        merged.check_text = nullptr;
        merged.rank = 0;
        merged.serial = (uint32_t)composed.count;
        if (text.size || merged.end > merged.start)
            array_push(arena, &composed, merged);
    }
    return composed;
}

size_t text_edits_unmap_offset(text_edit_array edits, size_t offset)
{
    int64_t shift = 0;
    array_each (edit, &edits) {
        if ((int64_t)offset < edit->start + shift)
            break;
        shift += text_edit_get_growth(edit);
        if ((int64_t)offset < edit->end + shift)
            return edit->start;
    }
    return (size_t)((int64_t)offset - shift);
}

/* Whole lines. Only LF ends a line, as in patch and git. */
struct line_range {
    const char *start, *end;
};

struct line_change {
    struct line_range old, new;
};

static const char *find_next_line(const char *at, const char *end)
{
    const char *line_feed = memchr(at, '\n', (size_t)(end - at));
    return line_feed ? line_feed + 1 : end;
}

/* Returns the start of the line that contains `at`, but no less than `start`. */
static const char *find_line_start(const char *start, const char *at)
{
    const char *line_feed = memrchr(start, '\n', (size_t)(at - start));
    return line_feed ? line_feed + 1 : start;
}

static bool are_lines_equal(struct line_range a, struct line_range b)
{
    return a.end - a.start == b.end - b.start && !memcmp(a.start, b.start, (size_t)(a.end - a.start));
}

static void trim_equal_lines(struct line_change *change)
{
    struct line_range *old = &change->old, *new = &change->new;
    while (old->start < old->end && new->start < new->end) {
        struct line_range old_first = {old->start, find_next_line(old->start, old->end)},
                          new_first = {new->start, find_next_line(new->start, new->end)};
        struct line_range old_last = {find_line_start(old->start, old->end - 1), old->end},
                          new_last = {find_line_start(new->start, new->end - 1), new->end};
        if (are_lines_equal(old_first, new_first))
            *change = (struct line_change){{old_first.end, old->end}, {new_first.end, new->end}};
        else if (are_lines_equal(old_last, new_last))
            *change = (struct line_change){{old->start, old_last.start}, {new->start, new_last.start}};
        else
            return;
    }
}

typedef ARRAY(struct line_change) change_array;

static change_array find_changes(struct arena *arena, struct line_range file, text_edit_array edits)
{
    change_array changes = {};
    for (size_t first = 0, next = 0; first < edits.count; first = next) {
        struct line_range old = {.start = find_line_start(file.start, file.start + edits.items[first].start)};
        const struct text_edit *first_edit = &edits.items[first];
        size_t length = strlen(first_edit->text);
        bool is_whole_lines =
            old.start == file.start + first_edit->start &&
            find_line_start(file.start, file.start + first_edit->end) == file.start + first_edit->end &&
            (!length || first_edit->text[length - 1] == '\n');
        old.end = is_whole_lines ? file.start + first_edit->end
                                 : find_next_line(file.start + first_edit->end, file.end);
        for (next++;
             next < edits.count && (file.start + edits.items[next].start < old.end || old.end == file.end);
             next++)
            old.end = find_next_line(file.start + edits.items[next].end, file.end);
        struct text text = {.arena = arena};
        text_edits_apply(&text, file.start, (size_t)(old.start - file.start), (size_t)(old.end - file.start),
                         (text_edit_array){.items = edits.items + first, .count = next - first}, false);
        struct line_change change = {old, {text_get_string(&text), text_get_string(&text) + text.size}};
        trim_equal_lines(&change);
        if (!are_lines_equal(change.old, change.new))
            array_push(arena, &changes, change);
    }
    return changes;
}

/* Appends each of `lines` after `prefix`, unless `output` is null. Returns the line count. */
static size_t add_lines(struct text *output, const char *prefix, struct line_range lines)
{
    size_t count = 0;
    for (const char *at = lines.start, *next; at < lines.end; at = next, count++) {
        next = find_next_line(at, lines.end);
        if (!output)
            continue;
        text_add(output, prefix);
        text_add_bytes(output, at, (size_t)(next - at));
        text_add(output, next[-1] == '\n' ? "" : "\n\\ No newline at end of file\n");
    }
    return count;
}

void text_edits_write_hunks(struct text *output, const char *text, size_t size, text_edit_array edits)
{
    change_array changes = find_changes(output->arena, (struct line_range){text, text + size}, edits);
    const char *at = text;
    size_t old_line = 1, new_line = 1;
    for (size_t next = 0; next < changes.count;) {
        const char *start = changes.items[next].old.start;
        for (int i = 0; i < CONTEXT_LINES && start > at; i++)
            start = find_line_start(at, start - 1);
        size_t skipped = add_lines(nullptr, "", (struct line_range){at, start}), context = 0, removed = 0,
               added = 0;
        struct text hunk = {.arena = output->arena};
        at = start;
        do {
            size_t first = next++;
            while (next < changes.count && changes.items[next].old.start == changes.items[next - 1].old.end)
                next++;
            context += add_lines(&hunk, " ", (struct line_range){at, changes.items[first].old.start});
            at = changes.items[next - 1].old.end;
            removed += add_lines(&hunk, "-", (struct line_range){changes.items[first].old.start, at});
            for (size_t i = first; i < next; i++)
                added += add_lines(&hunk, "+", changes.items[i].new);
        } while (next < changes.count &&
                 add_lines(nullptr, "", (struct line_range){at, changes.items[next].old.start}) <=
                     2 * (size_t)CONTEXT_LINES);
        start = at;
        for (int i = 0; i < CONTEXT_LINES; i++)
            at = find_next_line(at, text + size);
        context += add_lines(&hunk, " ", (struct line_range){start, at});
        text_printf(output, "@@ -%zu,%zu +%zu,%zu @@\n", old_line + skipped, context + removed,
                    new_line + skipped, context + added);
        text_add_bytes(output, hunk.bytes, hunk.size);
        old_line += skipped + context + removed;
        new_line += skipped + context + added;
    }
}
