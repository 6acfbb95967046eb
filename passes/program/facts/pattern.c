/* Matches lists of wildcard patterns against the names that a shader declares. */
#include "passes/program/facts/statement.h"

#include <string.h>

struct name_span {
    const char *text;
    size_t size;
};

static bool match_glob(struct name_span pattern, struct name_span name)
{
    size_t p = 0, n = 0, after_star = 0, resume = 0;
    while (n < name.size || p < pattern.size) {
        if (p < pattern.size && pattern.text[p] == '*') {
            after_star = ++p;
            resume = n;
        } else if (p < pattern.size && n < name.size && pattern.text[p] == name.text[n]) {
            p++;
            n++;
        } else if (after_star && resume < name.size) {
            p = after_star;
            n = ++resume;
        } else {
            return false;
        }
    }
    return true;
}

/* Removes and returns the first pattern of `list`. */
static struct name_span take_pattern(const char **list)
{
    struct name_span pattern = {*list, strcspn(*list, ",")};
    *list += pattern.size + (pattern.text[pattern.size] == ',');
    return pattern;
}

/* Returns the length of the longest prefix of `name` that matches `pattern` and ends at a member or index
 * boundary, or 0. */
static size_t match_prefix(struct name_span pattern, struct name_span name)
{
    for (size_t size = name.size; size > 0; size--) {
        bool boundary = size == name.size || name.text[size] == '[' || name.text[size] == '.';
        if (boundary && match_glob(pattern, (struct name_span){name.text, size}))
            return size;
    }
    return 0;
}

static struct name_span strip_indices(struct arena *arena, struct name_span text)
{
    char *stripped = arena_new(arena, char, text.size + 1);
    size_t size = 0;
    bool inside = false;
    for (size_t i = 0; i < text.size; i++) {
        inside = inside && text.text[i] != ']';
        if (!inside)
            stripped[size++] = text.text[i];
        inside = inside || text.text[i] == '[';
    }
    return (struct name_span){stripped, size};
}

/* Removes a suffix such as `.xyz` from `pattern`, if `item` has those components. */
static bool take_swizzle(struct name_span *pattern, const struct fact_item *item, struct name_match *match)
{
    const char *dot = memrchr(pattern->text, '.', pattern->size);
    size_t start = dot ? (size_t)(dot - pattern->text) + 1 : 0;
    size_t count = pattern->size - start;
    if (start < 2 || count == 0 || count > 4 || item->is_matrix)
        return false;
    static const char letters[] = "xyzwrgbastpq";
    for (size_t i = 0; i < count; i++) {
        const char *letter = strchr(letters, pattern->text[start + i]);
        if (!letter || (unsigned)(letter - letters) % 4 >= item->components)
            return false;
        match->components[i] = (uint8_t)((letter - letters) % 4);
    }
    match->component_count = (unsigned)count;
    pattern->size = start - 1;
    return true;
}

static bool match_pattern(struct name_span pattern, struct name_span name, const struct fact_item *item,
                          struct name_match *match)
{
    size_t size = match_prefix(pattern, name);
    if (size) {
        match->component_count = item->components;
        for (unsigned component = 0; component < item->components; component++)
            match->components[component] = (uint8_t)component;
    } else if (take_swizzle(&pattern, item, match)) {
        /* `light.a` is a member, not a component of every other member. */
        size = match_prefix(pattern, name);
        if (memchr(name.text + size, '.', name.size - size))
            return false;
    }
    match->whole_array =
        size < name.size && strrchr(name.text, '[') == name.text + size && name.text[name.size - 1] == ']';
    return size > 0;
}

struct name_match match_item(struct arena *arena, const char *patterns, const struct fact_item *item)
{
    struct name_match best = {};
    const char *names[] = {item->name, item->alias};
    while (*patterns) {
        struct name_span pattern = take_pattern(&patterns);
        struct name_match match = {.wildcard = memchr(pattern.text, '*', pattern.size) != nullptr,
                                   .pattern = pattern.text,
                                   .pattern_size = pattern.size};
        if (match.wildcard && item->is_built_in)
            continue;
        for (size_t i = 0; i < COUNT_OF(names) && names[i]; i++) {
            struct name_span name = {names[i], strlen(names[i])};
            match.kind = match_pattern(pattern, name, item, &match) ? MATCH_ALL : MATCH_NONE;
            if (!match.kind && strstr(name.text, "[]") && memchr(pattern.text, '[', pattern.size) &&
                match_pattern(strip_indices(arena, pattern), strip_indices(arena, name), item, &match))
                match.kind = MATCH_SOME_ELEMENTS;
            if (match.kind > best.kind)
                best = match;
        }
    }
    return best;
}

bool match_name(const char *patterns, const char *name)
{
    while (*patterns)
        if (match_glob(take_pattern(&patterns), (struct name_span){name, strlen(name)}))
            return true;
    return false;
}
