/* Maps source expressions and variables to their IR values, in each inlined copy of a function. A time is an
 * index into ir_module.origins. */
#ifndef SHADERHONE_TRACE_H
#define SHADERHONE_TRACE_H

#include "driver/frontend/source/lowered.h"
#include "driver/frontend/source/syntax.h"
#include "passes/ir/build.h"

/* Advances `index` to the first position below `count` at which `is_before` is false, by binary search.
 * `is_before` is an expression in `middle`. */
#define find_lower_bound(index, count, is_before) \
    for (size_t high_ = (count), middle; middle = ((index) + high_) / 2, (index) < high_;) \
    (is_before) ? ((index) = middle + 1) : (high_ = middle)

/* Returns the record that `map` has for `key`. The first call allocates it, with `size` zero bytes. */
void *intern_record(struct map *map, const void *key, size_t key_size, size_t size);

struct node_evaluation {
    ir_value *value;              /* before the passes; null if unknown */
    uint32_t time;                /* the end of its full expression; 0 if that never runs */
    uint32_t start;               /* the start of its full expression */
    struct call_instance *callee; /* of a call */
};

/* One inlined copy of a function. */
struct call_instance {
    struct ast_function *function; /* null if glslang generated it */
    struct call_instance *caller;
    struct ast_node *call;
    struct node_evaluation *nodes; /* by node index */
    ARRAY(uint32_t) origins;
    ARRAY(const ir_variable *) parameters; /* null for one that is passed by value */
    ir_values arguments;                   /* null for one that is not known as a whole */
};

/* A load or store, at which a variable or a part of it is known to have `value`. */
struct trace_event {
    uint32_t time;
    bool is_store;
    struct call_instance *instance;
    struct ast_node *node;       /* a nearby node, or the parameter if that is passed by value */
    const ir_variable *variable; /* null for such a parameter */
    const char *path;            /* the members and constant indices after the variable's name */
    const ir_type *type;         /* at the end of the path; null if an index is computed */
    unsigned first_component;
    ir_value *value;
};

typedef ARRAY(struct trace_event *) event_array;

/* A loop in one inlined copy of its function, before the passes. */
struct traced_loop {
    struct ir_source_location source_location;
    int64_t trip_count; /* -1 if unknown; the remaining fields are then not set */
    enum ir_kind kind;
    double start, limit, step;
};

struct source_trace {
    struct arena *arena;
    const struct lowered *lowered;
    struct syntax syntax;
    ir_module *module;
    bool hlsl;
    event_array events;
    event_array *stores;     /* by variable, in order of time */
    bool *is_written_global; /* by symbol */
    uint32_t value_count;    /* ids from this one on belong to values that passes created */
    ARRAY(struct traced_loop) loops;
    const ir_block **blocks; /* by value id: its block before the passes */
};

/* `module` must have been read with `trace` set, and no pass may have run on it. */
struct source_trace *trace_build(const struct lowered *lowered, ir_module *module);
struct symbol *trace_find_symbol(const struct source_trace *trace, const char *name);
/* Returns the local, parameter or global constant that `name` denotes at token `at`, or null. */
struct ast_node *trace_find_variable(const struct source_trace *trace, const char *name,
                                     const struct token *at);
/* Returns the innermost node around the token that SPIR-V line `line` names, or null. */
struct ast_node *trace_find_node(const struct source_trace *trace, uint32_t line);
/* Returns the local or parameter that `event` accesses; null for a global. Its instance needs a function. */
struct ast_node *get_event_variable(const struct source_trace *trace, const struct trace_event *event);
const char *get_event_name(const struct source_trace *trace, const struct trace_event *event);
size_t count_events_before(const event_array *events, uint32_t time);
/* Returns the source name of the uniform or input that `value` reads, or "". */
const char *get_global_name(const ir_value *value);
/* Returns the mask of components that every replacement of `value` preserved: the live ones. */
unsigned get_preserved_components(const ir_value *value);
/* Follows `component` of `value` through replacements, swizzles and constructors. */
struct ir_component resolve_component(ir_value *value, unsigned component);
/* Returns the outermost loop that contains `node` but not `token`, or null. */
const struct ast_node *find_outermost_loop(const struct ast_node *node, const struct token *token);
/* Returns whether `variable` is written inside `node`, or anywhere if `node` is null. */
bool is_written_in(const struct syntax *syntax, const struct ast_node *variable, const struct ast_node *node);

/* match.c: fills in `instance->nodes`. `instances` maps each struct ir_call to its instance. */
void match_instance(struct source_trace *trace, struct call_instance *instance, const struct map *instances);

static inline ir_value *get_node_value(const struct call_instance *instance, const struct ast_node *node)
{
    return instance->nodes[node->index].value;
}

static inline const char *get_node_name(const struct ast_node *node)
{
    return node->token->symbol->name;
}

static inline bool is_same_component(struct ir_component a, struct ir_component b)
{
    return a.value == b.value && a.component == b.component;
}

#endif
