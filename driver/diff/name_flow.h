/* Data flow between the identifiers of a shader, over all its builds at once. Inactive branches cannot be
 * compiled, so the analysis reads the text before preprocessing, and overestimates the flow. */
#ifndef SHADERHONE_NAME_FLOW_H
#define SHADERHONE_NAME_FLOW_H

#include "driver/frontend/source/lexer.h"

/* How a token relates to the build that the passes see. */
enum token_activity {
    ACTIVITY_FIXED,
    ACTIVITY_CHANGEABLE, /* in this build, but a macro may give it another meaning or use */
    ACTIVITY_SKIPPED,    /* only other builds run it */
};

/* Returns, for each of `tokens`, whether another build passes its value to a sensitive consumer. With
 * `has_exact_outputs` (a position or a depth), all code that only other builds run is such a consumer. */
bool *name_flow_find_exact(struct arena *arena, token_array tokens, const enum token_activity *activities,
                           const char *entry_point, bool has_exact_outputs);

#endif
