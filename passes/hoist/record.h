/* Builds a host plan from scalar steps. Equal steps are shared, each step goes into the outermost loop that
 * its operands allow, and steps that reach no output are dropped. */
#ifndef SHADERHONE_HOIST_RECORD_H
#define SHADERHONE_HOIST_RECORD_H

#include "passes/hoist/access_path.h"
#include "passes/ir/evaluate.h"

typedef struct host_node node;
typedef ARRAY(node *) node_list;

/* The body of a loop, or the top level. */
struct host_scope {
    struct host_scope *parent;
    unsigned depth;
    node *repeat; /* its HOST_END_LOOP; null until the loop is closed */
    node_list nodes;
};

struct host_node {
    struct host_step step; /* finish_recording sets its operands */
    node *operands[3];     /* unused ones are null */
    struct host_scope *scope;
    struct host_scope *body; /* of a HOST_LOOP */
    node *assignment;        /* of a HOST_VARIABLE */
    uint32_t id, plan_index;
    uint32_t mark; /* of the last value that depends on it; 0 if it is dead */
    bool reads_uniform;
    bool may_fold_to_zero; /* in a driver that unrolls the loop */
};

struct recorder {
    struct expander expander; /* its scalars hold node ids, in `i` */
    struct arena *arena;
    struct host_plan *plan; /* the caller adds the outputs */
    struct host_scope root;
    node *false_node, *true_node;
    node_list nodes;
    ARRAY(struct recorded_input) inputs;
    struct map shared_nodes, input_slots, input_names;
};

static inline const ir_scalar *get_node_constant(const node *x)
{
    return x->step.action == HOST_CONSTANT ? &x->step.constant : nullptr;
}

struct recorder *create_recorder(struct arena *arena);
node *record_constant(struct recorder *recorder, enum ir_kind kind, ir_scalar number);
node *record_int(struct recorder *recorder, int64_t number);
/* `x` and `y` have the same type. `y` is null if `op` is unary. */
node *record_op(struct recorder *recorder, enum ir_op op, node *x, node *y);
node *record_select(struct recorder *recorder, node *condition, node *x, node *y);
node *record_convert(struct recorder *recorder, enum ir_kind kind, node *x);
/* Sets `result` to the components of the arithmetic `value`, given those of its `operands`. */
void record_arithmetic(struct recorder *recorder, const ir_value *value, node **operands[], node **result);
/* Sets `result` to the components of a read. `indices` has one node for each array in `path`. */
void record_input(struct recorder *recorder, ir_module *module, const struct access_path *path,
                  const ir_type *type, node **indices, node **result);

/* Appends an unshared step to `scope`; `y` may be null. A HOST_VARIABLE goes into the parent of its loop, and
 * holds its last value afterwards. Each HOST_COPY must precede the loop's first HOST_ASSIGN. */
node *record_step(struct recorder *recorder, struct host_scope *scope, enum host_action action, node *x,
                  node *y);
/* Ends the loop whose body is `scope`. It repeats while `condition` is true. */
void close_host_scope(struct recorder *recorder, struct host_scope *scope, node *condition);

/* Adds `value` to the plan, and marks the steps that its HOST_OUTPUT nodes, `worklist`, depend on. */
void record_value(struct recorder *recorder, struct host_value value, node_list worklist);
/* Writes the marked steps and inputs to the plan. */
void finish_recording(struct recorder *recorder);

#endif
