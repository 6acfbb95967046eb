/* Applies, composes and prints random text edits. */
#include "driver/diff/text_edit.h"
#include "passes/support/map.h"
#include "tests/check.h"

#include <stdlib.h>

static struct arena *arena;
static uint64_t seed;

static uint32_t draw_index(size_t limit)
{
    seed = hash_mix(seed, 1);
    return (uint32_t)(seed % limit);
}

static const char *generate_text(size_t length_limit)
{
    struct text text = {.arena = arena};
    for (uint32_t count = draw_index(length_limit); count--;)
        text_add_bytes(&text, &"ab\n\n\r"[draw_index(5)], 1);
    return text_get_string(&text);
}

static text_edit_array generate_edits(const char *text)
{
    text_edit_array edits = {};
    for (uint32_t at = draw_index(20), end; (end = at + draw_index(4)) <= strlen(text);
         at = end + draw_index(20))
        array_push(arena, &edits, (struct text_edit){.start = at, .end = end, .text = generate_text(5)});
    return edits;
}

static const char *apply_edits(const char *text, text_edit_array edits)
{
    struct text output = {.arena = arena};
    text_edits_apply(&output, text, 0, strlen(text), edits, false);
    return text_get_string(&output);
}

static const char *print_hunks(const char *text, text_edit_array edits)
{
    struct text output = {.arena = arena};
    text_edits_write_hunks(&output, text, strlen(text), edits);
    return text_get_string(&output);
}

/* Applies `hunks` to `text`. As strict as git apply: returns "" if a position or a context line differs. */
static const char *apply_hunks(const char *text, const char *hunks)
{
    struct text output = {.arena = arena};
    long line = 1;
    for (const char *at = hunks; *at; at += strcspn(at, "\n") + 1) {
        size_t length = strcspn(at, "\n");
        length -= at[length + 1] == '\\';
        for (; *at == '@' && line < strtol(at + 4, nullptr, 10); line++, text += strcspn(text, "\n") + 1)
            text_add_bytes(&output, text, strcspn(text, "\n") + 1);
        if (*at == ' ' || *at == '+')
            text_add_bytes(&output, at + 1, length);
        if (*at != ' ' && *at != '-')
            continue;
        if (strncmp(text, at + 1, length) != 0)
            return "";
        text += length;
        line++;
    }
    text_add(&output, text);
    return text_get_string(&output);
}

static void ignore_groups(void *, size_t, size_t)
{
}

static void test_composed_edits_equal_sequential_edits(void)
{
    for (int iteration = 0; iteration < 3000; iteration++) {
        const char *text = arena_printf(arena, "a%s", generate_text(120));
        text_edit_array first = generate_edits(text);
        const char *middle = apply_edits(text, first);
        text_edit_array second = generate_edits(middle);
        const char *last = apply_edits(middle, second);
        text_edit_array both = text_edits_compose(arena, first, middle, second, ignore_groups, nullptr);
        if (!CHECK_STRING(apply_edits(text, both), last) ||
            !CHECK_STRING(apply_hunks(text, print_hunks(text, both)), last))
            return;
    }
}

static void test_hunks_are_minimal(void)
{
    struct text_edit edits[] = {{.start = 8, .end = 8, .text = "new\n"},
                                {.start = 22, .end = 23, .text = "Z"}};
    CHECK_STRING(
        print_hunks("1\n2\n3\n4\n5\n6\n7\n8\n9\n0\ny\nz", (text_edit_array){.items = edits, .count = 2}),
        "@@ -2,6 +2,7 @@\n 2\n 3\n 4\n+new\n 5\n 6\n 7\n@@ -9,4 +10,4 @@\n 9\n 0\n y\n"
        "-z\n\\ No newline at end of file\n+Z\n\\ No newline at end of file\n");
}

int main(void)
{
    arena = arena_create();
    RUN_TEST(test_composed_edits_equal_sequential_edits);
    RUN_TEST(test_hunks_are_minimal);
    arena_destroy(arena);
    return check_finish();
}
