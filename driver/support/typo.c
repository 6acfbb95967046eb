#include "driver/support/typo.h"

#include "passes/support/text.h"

#include <ctype.h>
#include <string.h>

enum { MAX_NAME_LENGTH = 63 };

static bool is_same_letter(char a, char b)
{
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* Counts insertions, deletions, substitutions and transpositions, ignoring case. */
static size_t get_edit_distance(const char *a, size_t a_size, const char *b, size_t b_size)
{
    unsigned char cost[MAX_NAME_LENGTH + 1][MAX_NAME_LENGTH + 1] = {};
    for (size_t i = 0; i <= a_size; i++)
        for (size_t j = 0; j <= b_size; j++) {
            size_t best = i + j;
            if (i && j) {
                size_t gap_cost = 1U + MIN(cost[i - 1][j], cost[i][j - 1]);
                best = MIN(gap_cost, cost[i - 1][j - 1] + (is_same_letter(a[i - 1], b[j - 1]) ? 0U : 1U));
            }
            if (i > 1 && j > 1 && is_same_letter(a[i - 1], b[j - 2]) && is_same_letter(a[i - 2], b[j - 1]))
                best = MIN(best, cost[i - 2][j - 2] + 1U);
            cost[i][j] = (unsigned char)best;
        }
    return cost[a_size][b_size];
}

void typo_add_candidate(struct typo_corrector *typo, const char *name)
{
    size_t typed_size = strlen(typo->typed), name_size = strlen(name);
    typo->is_valid |= !strcmp(typo->typed, name);
    if (typed_size > MAX_NAME_LENGTH || name_size > MAX_NAME_LENGTH)
        return;
    size_t distance = get_edit_distance(typo->typed, typed_size, name, name_size);
    bool is_near =
        3 * distance <= MAX(typed_size, name_size) || (typed_size > 2 && strstr(name, typo->typed));
    if (is_near && (!typo->nearest || distance < typo->distance)) {
        typo->nearest = name;
        typo->distance = distance;
    }
}

const char *typo_format_hint(struct arena *arena, const struct typo_corrector *typo, const char *prefix,
                             const char *fallback)
{
    return typo->nearest ? arena_printf(arena, "; did you mean '%s%s'?", prefix, typo->nearest) : fallback;
}
