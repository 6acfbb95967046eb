/* Proposals: the text edits for the findings of one run of the passes, before they are verified. */
#ifndef SHADERHONE_PROPOSAL_H
#define SHADERHONE_PROPOSAL_H

#include "driver/diff/text_edit.h"
#include "driver/diff/trace.h"
#include "passes/program/program.h"

/* How far before an expression to search for names and naming conventions. */
enum { NEARBY_TOKENS = 300 };

typedef ARRAY(struct text_edit *) edit_list;

struct edit_proposal {
    const struct finding *finding;
    const struct token *at;
    const char *before, *after;
    edit_list edits;    /* all proposals that use a new declaration share its edit */
    node_array removed; /* the expressions and statements that it replaces or deletes */
    double saving;
    double external_saving; /* a saving outside the shader's code */
    bool accepted;
    size_t group; /* proposals that depend on each other become one suggestion */
};

/* A leaf of a new expression. One of the first five members is set. */
struct edit_operand {
    struct ast_node *part;           /* a copied part of the old expression */
    const struct trace_event *event; /* a variable */
    ir_value *global;                /* the read of a uniform or an input */
    const char *constant;            /* a named constant */
    bool is_literal;
    const struct ir_component *components; /* those read from the variable */
    unsigned component_count;
    const struct token *read_at; /* where the variable is read, or a token before the statement */
    float number;                /* the literal, or the first component of the constant */
};

typedef ARRAY(struct edit_operand) edit_operand_array;

enum range_kind {
    RANGE_KIND_BOUNDED,
    RANGE_KIND_INTRINSIC, /* only the bounds that the operation has for any operands */
    RANGE_KIND_UNBOUNDED,
};

struct proposer {
    struct arena *arena;
    struct source_trace *trace;
    const struct syntax *syntax; /* these three are those of `trace` */
    const struct lowered *lowered;
    ir_module *module;
    const struct program *program;
    struct map *uniform_names; /* shared by all inputs: the formula of each new uniform */
    ARRAY(struct edit_proposal) proposals;
    struct arena *scratch; /* cleared after each legality check */

    struct map names;              /* every identifier in the shader's files, in any build */
    struct map *region_uses;       /* by region, built on demand: the enum name_use of each name */
    event_array *value_events;     /* by value id: where a variable has some of its components */
    const char **normalized_names; /* by value id: the variable that is assigned normalize(value) */
    struct ir_component *hoisted;  /* by component of a new uniform: the component that it replaces */
    struct map new_variables;      /* by position and initializer, and by name */
    struct map new_locals;         /* by instance and value */
    struct map extension_edits;    /* by extension name */
    uint32_t *edit_counts;         /* by value id: how many edits print it */
    bool *is_reserved;             /* by token: an edit changes it */
    uint32_t next_serial;
    bool lowers_precision, adds_functions, ran_out_of_checks;
    /* By value id, before the passes. Null if no edit can depend on ranges that other builds change. */
    const enum range_kind *range_kinds;
    bool rejected_for_ranges;
};

/* An expression to rewrite, in one inlined copy of its function. */
struct edit_site {
    struct proposer *proposer;
    struct call_instance *instance;
    struct ast_node *node, *root;
    struct ast_node *statement; /* new locals go before it; null if they cannot */
    node_array absorbed;        /* earlier assignments that the edit replaces too */
    struct ast_node *original;  /* the old expression, if `node` only marks an earlier insertion point */
    struct map sources;         /* built on demand: the names that the old expression depends on */

    /* The output of the printer. */
    bool uses_host;
    edit_operand_array operands;
    edit_list edits;
    struct map new_locals; /* copied to the proposer once the edit is known to be legal */
    ir_values local_values;
};

typedef struct {
    const char *text; /* null if the value cannot be printed */
    enum precedence precedence;
} printed_expr;

/* Each of these adds the proposals of one kind, after the passes have run. */
void propose_rewrites(struct proposer *proposer);
void propose_branches(struct proposer *proposer);
void propose_unrolling(struct proposer *proposer);
void propose_packing(struct proposer *proposer);
/* Its proposals cannot be mixed with others, since they are verified instruction by instruction. */
void propose_qualifiers(struct proposer *proposer);
/* Returns whether `edited`, read with `trace` set, lowers only the precisions that the passes lowered. */
bool are_qualifiers_allowed(const struct source_trace *trace, const ir_module *edited);

/* rewrites.c */
/* Returns whether `module` still computes `value`, or one of its components. */
bool is_value_needed(const ir_module *module, ir_value *value);
/* Returns the first rewrite by a rule with `flag`, or null. */
const struct finding *find_rewrite(const struct proposer *proposer, enum rule_flag flag);
/* Excludes tokens [first, end) from other proposals. */
void reserve_tokens(struct proposer *proposer, const struct token *first, const struct token *end);
bool is_node_reserved(const struct proposer *proposer, const struct ast_node *node);
/* Proposes to replace `node` with `text`, along with the edits of `site`. Returns whether it could. */
bool propose_replacement(struct edit_site *site, const struct finding *finding, struct ast_node *node,
                         const char *text);

/* barriers.c: these run before the passes. */
void add_boundary_barriers(struct proposer *proposer);
/* Adds those barriers, and one at every store. */
void add_statement_barriers(struct proposer *proposer);

/* code_motion.c */
bool propose_move(struct proposer *proposer, struct ast_node *node);
/* If a pass hoisted `value` out of a loop, declares a local before that loop. Returns its name, or null. */
const char *move_before_loop(struct edit_site *site, ir_value *value);
/* Copies the value of `event` to a local before the next store overwrites it. Returns its name, or null. */
const char *move_before_store(struct edit_site *site, const struct trace_event *event);

/* dead_locals.c: sets each `group`. With `removes_locals`, deletes the locals that become dead. */
void finish_proposals(struct proposer *proposer, bool removes_locals);

/* available_values.c */
void index_value_events(struct proposer *proposer);
/* Prints the variable or old subexpression with the longest prefix of `components`, of length `*found`. */
printed_expr find_available_expr(struct edit_site *site, const struct ir_component *components,
                                 unsigned count, unsigned *found);
/* Likewise returns a store of a whole variable that has been overwritten since, or null. `suffix` receives
 * the swizzle. Stores that the edit absorbs do not count. */
const struct trace_event *find_overwritten_store(struct edit_site *site,
                                                 const struct ir_component *components, unsigned count,
                                                 unsigned *found, const char **suffix);
/* Returns the parameter that equals `constant` in the instance of `site`, or null. */
const char *find_parameter(struct edit_site *site, struct ir_component constant);
/* Returns whether `name` denotes a local or a parameter at `site`. */
bool is_local_name(const struct edit_site *site, const char *name);
/* Returns whether the old expression depends on a variable or macro called `name`. */
bool site_has_source(struct edit_site *site, const char *name);
/* Returns whether `store` is one of the assignments in `site->absorbed`. */
bool site_absorbs_store(const struct edit_site *site, const struct trace_event *store);
/* Returns whether no store overwrites `event` between it and `time`, which may be earlier or later. */
bool is_event_current(const struct source_trace *trace, const struct trace_event *event, uint32_t time);
/* Returns "rgba" if nearby code swizzles `name` with those letters, else "xyzw". */
const char *get_swizzle_letters(const struct edit_site *site, const char *name);
/* Returns the swizzle or column index that selects `components` of `type`, or null if there is none. */
const char *print_swizzle(struct arena *arena, const ir_type *type, const uint8_t *components, unsigned count,
                          const char *letters);

/* constants.c */
bool is_named_constant(const struct syntax *syntax, const struct ast_node *node);
/* Returns false for pi, and for a number in the body of a function-like macro. */
bool is_tunable(const struct proposer *proposer, const struct ast_node *constant);
/* Returns whether `number` is a multiple of 0.5 in [-1, 2]. Such values are often equal by coincidence. */
bool is_common_number(double number);
/* Returns the name of a nearby constant that equals `components`, or null. */
const char *find_constant_name(const struct edit_site *site, const struct ir_component *components,
                               unsigned count);
/* Returns the source text of `constant`, including the arguments of a macro. */
const char *get_constant_text(const struct proposer *proposer, const struct ast_node *constant);

/* print.c */
/* Adds one to proposer.edit_counts for each value that print_expression would print. */
void count_printed_values(struct edit_site *site, ir_value *value);
printed_expr print_expression(struct edit_site *site, ir_value *value);
/* Declares a local that computes `value`, or copies it if it `is_available`. Returns its name, or null. */
const char *print_as_local(struct edit_site *site, ir_value *value, bool is_available);
/* Makes the new locals of `site` available to later edits. */
void commit_locals(struct edit_site *site);
/* Returns the text of `expr`, in parentheses if its precedence is below `minimum`. */
const char *add_parentheses(struct arena *arena, printed_expr expr, enum precedence minimum);
/* Appends a swizzle or an index to `expr`. */
printed_expr append_suffix(struct arena *arena, printed_expr expr, const char *suffix);

/* legality.c: returns whether the edit is valid for all values of the shader's macros. */
bool is_legal_in_all_builds(const struct edit_site *site);

/* range_kinds.c: returns the kind of each value's range, by id. Call it before the passes. */
const enum range_kind *classify_ranges(struct program *program, ir_module *module);

/* builds.c */
enum name_use { NAME_UNUSED, NAME_USED, NAME_ASSIGNED };
/* Returns how the inactive regions of `function`, or of the whole shader if that is null, use `name`. */
enum name_use get_inactive_use(struct proposer *proposer, const struct ast_function *function,
                               const char *name);
bool other_builds_use(struct proposer *proposer, const struct ast_node *variable);
/* Returns whether every build that has token `inner` has `outer` too. */
bool builds_include(const struct proposer *proposer, const struct token *outer, const struct token *inner);
/* Returns whether all builds that have `site` and `to` have the same stores to `name` from `from` to `to`. */
bool builds_assign_alike(const struct edit_site *site, const char *name, const struct token *from,
                         const struct ast_node *to);
/* Returns whether another build may call `function` from code that is inactive or unreachable in this one. */
bool other_builds_call(struct proposer *proposer, const struct ast_function *function);
/* Returns whether another build may compute different values anywhere. */
bool other_builds_differ_in_code(const struct proposer *proposer);
/* Returns whether another build may have different text in `function`. */
bool other_builds_differ_in(const struct proposer *proposer, const struct ast_function *function);

/* source_text.c */
const char *get_file_text(const struct proposer *proposer, const struct token *token);
/* Returns null unless tokens [first, end) are exactly one range of a file, with no part of a macro body. */
const char *get_source_text(const struct proposer *proposer, const struct token *first,
                            const struct token *end);
/* Returns the offset of `token`, or of the macros before it that are empty in this build. */
size_t get_start_offset(const struct proposer *proposer, const struct token *token);
/* Returns the type and name of `variable`, without `const`, `in` or `out`; or null. */
const char *print_declarator(const struct proposer *proposer, const struct ast_node *variable);
struct text_edit *create_edit(struct proposer *proposer, uint32_t file, size_t start, size_t end,
                              const char *text);
/* Returns null if tokens [first, end) have no source text, or it contains a comment or a directive. */
struct text_edit *edit_replace(struct proposer *proposer, const struct token *first, const struct token *end,
                               const char *text);
/* Appends `edit` to `proposal` and records it. Returns false, and does neither, if `edit` is null. */
bool submit_proposal(struct proposer *proposer, struct edit_proposal proposal, struct text_edit *edit);
void collect_identifiers(const struct sources *sources, struct map *names);
/* Returns `stem`, with a number appended if the name is in use, and reserves the result. */
const char *make_unused_name(struct proposer *proposer, const char *stem);
/* Appends the camel-case `suffix` to `base`, in the naming style of `base`. */
const char *add_name_suffix(struct arena *arena, const char *base, const char *suffix);

/* source_lines.c. LF separates the lines of the strings that these take and return. */
/* Like edit_replace with "", but also deletes the lines if they become empty. */
struct text_edit *edit_delete(struct proposer *proposer, const struct token *first, const struct token *end);
/* Returns an identity edit of the lines of [first, end); null if they have other code or a directive. */
struct text_edit *edit_whole_lines(struct proposer *proposer, const struct token *first,
                                   const struct token *end);
/* Inserts `lines` at the indentation of `before`. Returns null if `before` is inside a macro call. */
struct text_edit *edit_insert(struct proposer *proposer, const struct token *before, const char *lines);
/* Inserts `lines` after the last uniform that precedes `function`, or else just before `function`. */
struct text_edit *edit_insert_uniform(struct proposer *proposer, const struct ast_function *function,
                                      const char *lines);
/* Enables the GLSL `extension` at `proposal`, unless it is enabled already. Returns false on failure. */
bool require_extension(struct proposer *proposer, const char *extension, struct edit_proposal *proposal);
/* Removes the indentation of the first line from all `lines`, which come from edit_whole_lines. */
const char *unindent_lines(const struct proposer *proposer, const char *lines);
/* Likewise, but returns only the text that follows token `after`. */
const char *unindent_lines_after(const struct proposer *proposer, const struct text_edit *lines,
                                 const struct token *after);
/* Returns one level of indentation, as used near token `at` of a function. */
const char *get_indent_unit(const struct proposer *proposer, const struct token *at);
/* Returns `lines` with the indentation and line ends in effect at token `at`. */
const char *indent_lines(const struct proposer *proposer, const struct token *at, const char *lines);
/* Likewise, enclosed in braces after `head`. */
const char *enclose_lines(const struct proposer *proposer, const struct token *at, const char *head,
                          const char *lines);
struct directive_pair {
    const char *opening, *closing;
};
/* Returns the conditionals that enclose `inside` but not `outside`; nulls if a macro may change between. */
struct directive_pair get_conditionals(const struct proposer *proposer, const struct token *outside,
                                       const struct token *inside);

/* Appends `pointer` to a short `array`, unless it is there already. */
#define array_push_unique(arena, array, pointer) \
    do { \
        size_t index_ = 0; \
        while (index_ < (array)->count && (array)->items[index_] != (pointer)) \
            index_++; \
        if (index_ == (array)->count) \
            array_push(arena, array, pointer); \
    } while (0)

static inline void site_add_operand(struct edit_site *site, struct edit_operand operand)
{
    array_push(site->proposer->arena, &site->operands, operand);
}

static inline struct ast_node *site_get_original(const struct edit_site *site)
{
    return site->original ? site->original : site->node;
}

static inline const char *get_node_text(const struct proposer *proposer, const struct ast_node *node)
{
    return get_source_text(proposer, node->first, node->end);
}

static inline bool is_rewrite_with(const struct finding *finding, enum rule_flag flag)
{
    return finding->kind == FINDING_REWRITE && finding->rule->flags & flag;
}

#endif
