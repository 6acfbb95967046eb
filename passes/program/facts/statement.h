/* A parsed line of facts, and its matching against names. Private to this directory. */
#ifndef SHADERHONE_FACTS_STATEMENT_H
#define SHADERHONE_FACTS_STATEMENT_H

#include "passes/program/facts/facts.h"

enum { EACH_AXIS = -1 };

struct fact_statement {
    enum fact_subject subject;
    const char *names;
    bool resets, has_range, unit, axis;
    double low, high;
    ARRAY(double) constants;
    struct {
        const char *textures;
        int axis; /* or EACH_AXIS */
    } measures[MEASURE_COUNT];
    struct fact common; /* the properties that do not belong to components */
};

extern const char *const fact_subject_words[FACT_SUBJECT_COUNT];

/* A scalar, vector, matrix or texture that a shader declares. A dynamic index is written `[]`. */
struct fact_item {
    enum fact_subject subject;
    const char *name;
    const char *alias; /* the name through its block's name, or null */
    enum ir_kind kind;
    unsigned components;
    bool is_matrix, is_built_in;
    uint32_t array_length; /* of the enclosing array; 0 if unknown */
};

/* pattern.c */
enum match_kind { MATCH_NONE, MATCH_SOME_ELEMENTS, MATCH_ALL };
struct name_match {
    enum match_kind kind;
    bool wildcard;
    bool whole_array; /* the pattern ends before the item's last index */
    const char *pattern;
    size_t pattern_size;
    uint8_t components[IR_MAX_COMPONENTS]; /* those selected, in the pattern's order */
    unsigned component_count;
};
struct name_match match_item(struct arena *arena, const char *patterns, const struct fact_item *item);
bool match_name(const char *patterns, const char *name);

/* apply.c */
/* Returns why `statement` cannot describe `item`, or null. */
const char *check_statement(const struct fact_statement *statement, const struct fact_item *item,
                            const struct name_match *match);
/* Updates `fact`. If only some elements match, it keeps what is true both before and after. */
void apply_statement(const struct fact_statement *statement, const struct fact_item *item,
                     const struct name_match *match, struct fact *fact);

/* Adds an error for `line`, and returns false. */
bool facts_add_error(struct facts *facts, const struct fact_line *line, const char *message);

#endif
