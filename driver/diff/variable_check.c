/* Verifies that each source variable takes only values that it took before the edits. The self-check compares
 * only outputs, where the effect of a wrong edit in a long shader can be within the tolerance. */
#include "driver/diff/selection.h"

#include "passes/verify/interpret.h"

#include <math.h>
#include <stdlib.h>

/* A variable in a loop takes many values, and only the first ones are checked. */
enum { MAX_RECORDS = 64 };

/* All values of all components of the variables with one name in one function. */
typedef ARRAY(double) value_history;

struct watchpoint {
    value_history *history;
    struct watchpoint *next;
    unsigned records;
};

struct variable_check {
    struct arena *arena;
    struct map histories;
    ARRAY(value_history *) all;
    struct watchpoint **by_value;
    double tolerance;
    bool is_edited, differs;
};

static int compare_numbers(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

static void observe_value(void *data, const ir_value *value, const ir_scalar *components)
{
    struct variable_check *check = data;
    for (struct watchpoint *point = check->by_value[value->id]; point; point = point->next) {
        value_history *history = point->history;
        /* An edit may skip iterations, so all values of the original are recorded. */
        if (check->is_edited && (point->records++ >= MAX_RECORDS || !history->count))
            continue;
        ir_each_component (component, value->live & ir_get_full_mask(value->type)) {
            double number = components[component].f;
            if (!isfinite(number))
                continue;
            if (!check->is_edited) {
                if (!history->count)
                    array_push(check->arena, &check->all, history);
                array_push(check->arena, history, number);
                continue;
            }
            double margin = check->tolerance * fmax(1, fabs(number));
            size_t index = 0;
            find_lower_bound(index, history->count, history->items[middle] < number - margin);
            check->differs |= index == history->count || history->items[index] > number + margin;
        }
    }
}

/* Returns a key for the variable that `origin` stores to, or the function that it calls; else null. */
static const char *get_history_key(const ir_module *module, const struct ir_origin *origin)
{
    const char *function = origin->source_location.call ? origin->source_location.call->function : "";
    /* The callee's instructions precede the call. */
    if (origin->opcode == SpvOpFunctionCall)
        return origin > module->origins.items && origin[-1].source_location.call
                   ? origin[-1].source_location.call->function
                   : nullptr;
    return origin->opcode == SpvOpStore && origin->variable && origin->variable->name
               ? arena_printf(module->arena, "%s %s", function, origin->variable->name)
               : nullptr;
}

static void run_with_watchpoints(struct variable_check *check, ir_module *module,
                                 const struct shader_inputs *inputs)
{
    check->by_value = arena_new(check->arena, struct watchpoint *, module->value_count);
    array_each (origin, &module->origins) {
        ir_value *value = origin->value ? ir_resolve(origin->value) : nullptr;
        const char *key = value && value->type->kind == IR_FLOAT && ir_is_listed(module, value)
                              ? get_history_key(module, origin)
                              : nullptr;
        if (!key)
            continue;
        value_history *history = intern_record(&check->histories, key, strlen(key), sizeof *history);
        struct watchpoint point = {history, .next = check->by_value[value->id]};
        check->by_value[value->id] = arena_copy(check->arena, &point, sizeof point);
    }
    interpreter_run(interpreter_create(module),
                    &(struct invocation){.inputs = inputs, .watch = observe_value, .data = check});
}

bool are_variables_preserved(const struct pass_options *options, ir_module *original, ir_module *edited)
{
    struct arena *arena = edited->arena;
    ir_module *stages[STAGE_COUNT] = {};
    stages[original->stage] = original;
    struct shader_inputs inputs = {.facts = options->facts, .stages = stages, .overrides.arena = arena};
    struct variable_check check = {arena, {.arena = arena}, .tolerance = fmax(options->max_error, 1 / 255.0)};
    run_with_watchpoints(&check, original, &inputs);
    array_each (history, &check.all)
        qsort((*history)->items, (*history)->count, sizeof(double), compare_numbers);
    check.is_edited = true;
    run_with_watchpoints(&check, edited, &inputs);
    return !check.differs;
}
