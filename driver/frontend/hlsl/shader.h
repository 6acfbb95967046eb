/* The state of one HLSL entry point, which the front end fills and the back end reads. */
#ifndef SHADERHONE_HLSL_SHADER_H
#define SHADERHONE_HLSL_SHADER_H

#include "driver/frontend/hlsl/hlsl.h"
#include "driver/frontend/source/syntax.h"
#include "passes/support/text.h"

#define ORDERED_VIEW "RasterizerOrdered"

/* A declaration at global scope. */
struct hlsl_global {
    const struct token *first, *end;
    const struct token *function;       /* the name, if it declares a function */
    const struct token *body;           /* a function's opening brace; null for a prototype */
    const struct hlsl_global *overload; /* the previous function of the same name */
};

struct hlsl_shader {
    struct lowered lowered; /* first, so that hlsl_get_shader can cast */
    struct arena *arena;
    struct lower_request request;
    struct compiler_options compiler;
    struct syntax syntax;
    size_t symbol_count;
    ARRAY(struct hlsl_global) globals;
    struct map global_names;              /* at global scope or in a constant buffer, outside initializers */
    const struct hlsl_global **functions; /* by symbol: the last overload */
    const struct token **typedefs;        /* by symbol: the underlying type */
    uint8_t *symbol_kinds;                /* by symbol: the TYPE_KINDS of all its declarations */
    const struct hlsl_global *entry;
    const char *compiler_macro; /* the first compiler-specific macro that the source tests */
    const struct token *unrepaired_assignment;
    const char *unroll_count; /* the `(N)` of the file's [unroll(N)] */
};

static inline const struct hlsl_shader *hlsl_get_shader(const struct lowered *lowered)
{
    return (const struct hlsl_shader *)lowered;
}

/* globals.c, which accepts any tokens, valid HLSL or not. */
void hlsl_parse_globals(struct hlsl_shader *shader);
struct hlsl_global hlsl_parse_global(const struct token *first);
bool hlsl_has_global(const struct hlsl_shader *shader, const char *name);
/* Sets `reached`, by symbol, for each name in `global` and in every function that it may call. */
void hlsl_mark_reached(const struct hlsl_shader *shader, const struct hlsl_global *global, bool *reached);
/* Returns whether `token` calls one of the space-separated `names`, and the source does not declare it. */
bool hlsl_calls_intrinsic(const struct hlsl_shader *shader, const struct token *token, const char *names);
/* Returns the call of an intrinsic whose name is `token`, or null. */
const struct ast_node *hlsl_get_intrinsic_call(const struct hlsl_shader *shader, const struct token *token);

/* tokens.c */
/* Returns the next comma at the nesting level of `first`, or `end`. */
const struct token *hlsl_find_comma(const struct token *first, const struct token *end);
/* Returns the number of arguments in the call that starts at `name`. */
int hlsl_count_arguments(const struct token *name);
/* Appends the tokens from `first` to `end` with their original line breaks, indented by nesting. */
void hlsl_print_tokens(struct text *text, const struct token *first, const struct token *end);
void hlsl_prepend_text(struct arena *arena, struct token *token, const char *text);
/* Rewrites the call at `name` in its `copy`. The null-terminated `replacements` replace the name, each comma
 * and the closing parenthesis. Does nothing if their number does not match. */
void hlsl_rewrite_call(const struct token *name, struct token *copy, const char *const *replacements);

/* dialect.c */
/* Sets lowered.dialect to the lowest shader model that the source allows. */
void hlsl_infer_dialect(struct hlsl_shader *shader);
/* Returns `name`, with a numeric suffix if the source contains that identifier. */
const char *hlsl_make_unused_name(const struct hlsl_shader *shader, const char *name);

/* types.c. An inferred type is a set of these bits, each of which means "may be"; 0 is a float scalar. */
enum hlsl_type {
    TYPE_BOOL = 1 << 0,
    TYPE_INT = 1 << 1,
    TYPE_UINT = 1 << 2,
    TYPE_DOUBLE = 1 << 3,
    TYPE_VECTOR = 1 << 4, /* set for a matrix too */
    TYPE_MATRIX = 1 << 5,
    TYPE_STRUCT = 1 << 6,
    TYPE_ARRAY = 1 << 7, /* the other bits describe the elements */
    TYPE_INTEGER = TYPE_BOOL | TYPE_INT | TYPE_UINT,
    TYPE_KINDS = TYPE_INTEGER | TYPE_DOUBLE,
    TYPE_UNKNOWN_SHAPE = TYPE_VECTOR | TYPE_MATRIX | TYPE_STRUCT | TYPE_ARRAY,
};

/* Fills `symbol_kinds`, which hlsl_infer_type needs. */
void hlsl_find_symbol_kinds(struct hlsl_shader *shader);
unsigned hlsl_infer_type(const struct hlsl_shader *shader, const struct ast_node *expression);
/* Returns the type to which the children of `node` are promoted. Those before `first` add only a shape. */
unsigned hlsl_infer_promoted_type(const struct hlsl_shader *shader, const struct ast_node *node,
                                  size_t first);
/* Returns the type that the name `type` denotes, which is unknown unless it is numeric. */
unsigned hlsl_parse_type(const struct hlsl_shader *shader, const struct token *type);
/* Returns `type` with typedefs resolved; for `vector<T, 2>` and `matrix<T, 2, 2>` it returns T. */
const struct token *hlsl_resolve_element_type(const struct hlsl_shader *shader, const struct token *type);
bool hlsl_is_matrix_type(const struct token *type);
bool hlsl_is_float_type(const struct token *type);
bool hlsl_is_narrow_type(const struct token *type);
bool hlsl_is_predicate(const struct ast_node *node);

/* adapt.c. These return a copy of the source in which the syntax that glslang rejects is replaced. */
struct token *hlsl_adapt_tokens(const struct hlsl_shader *shader, const token_array *original);
const char *hlsl_adapt_text(const struct hlsl_shader *shader, const char *source);
const struct token *hlsl_find_ordered_view(const struct lowered *lowered);

/* The repairs change `copies` of the shader's tokens, or its SPIR-V, where glslang differs from Direct3D.
 * Those that return a string return the helper functions that the changed tokens call. */
enum hlsl_repair_level {
    REPAIR_ALL,
    REPAIR_KEEPING_CONSTANTS, /* for source that needs a plain `const` or a remainder to be a constant */
    REPAIR_NOTHING,
};

const char *hlsl_repair_tokens(struct hlsl_shader *shader, struct token *copies,
                               enum hlsl_repair_level level);
const char *hlsl_repair_overloads(const struct hlsl_shader *shader, struct token *copies);
void hlsl_repair_assignments(struct hlsl_shader *shader, struct token *copies);
/* Repairs the constant expression at `token`, if there is one; `copy` is the copy of that token. */
void hlsl_repair_folding(const struct hlsl_shader *shader, const struct token *token, struct token *copy);
/* Must be the last change to `copies`. */
void hlsl_repair_initializers(const struct hlsl_shader *shader, const token_array *original,
                              struct token *copies);
void hlsl_repair_spirv(struct lowered *lowered);
bool hlsl_may_be_folded(const struct syntax *syntax, const struct ast_node *node);
/* Returns whether `opcode` has a type and a result, and is not a constant, a variable or a call. */
bool hlsl_computes_value(SpvOp opcode);

/* unsupported.c */
/* Sets LOWER_PASS_THROUGH with a formatted cause at `token`, unless that is null or the status is not OK. */
[[gnu::format(printf, 3, 4)]]
void hlsl_mark_unsupported(struct hlsl_shader *shader, const struct token *token, const char *format, ...);
void hlsl_check_supported(struct hlsl_shader *shader);
/* Returns whether the declaration at `type` initializes an array of non-scalars from a list with a scalar. */
bool hlsl_has_flat_initializer(const struct hlsl_shader *shader, const struct token *type);

/* coverage.c and versions.c. Each returns the first such token, or null. `reached` selects functions by
 * symbol; null selects all. */
const struct token *hlsl_find_repeated_effect(const struct hlsl_shader *shader);
const struct token *hlsl_find_dropped_code(const struct hlsl_shader *shader);
const struct token *hlsl_find_skipped_effect(const struct hlsl_shader *shader, const bool *reached);
const struct token *hlsl_find_escaped_counter(const struct hlsl_shader *shader, const bool *reached);

/* compile_errors.c. If glslang's error may be a limitation of glslang, passes the shader through and keeps
 * only the first `diagnostic_count` diagnostics. */
void hlsl_classify_compile_error(struct hlsl_shader *shader, size_t diagnostic_count);

#endif
