#include "passes/hoist/record.h"

#include <string.h>

struct recorded_input {
    struct host_input input; /* its dimensions cover only the elements that are read */
    struct access_path path;
    uint32_t mark, plan_index;
};

static node *append_node(struct recorder *recorder, struct host_scope *scope, node pattern)
{
    struct host_step *step = &pattern.step;
    bool all_fold = step->action == HOST_PRIMITIVE;
    pattern.reads_uniform = step->action == HOST_INPUT && !recorder->inputs.items[step->slot].input.is_table;
    for (unsigned i = 0; i < 3 && pattern.operands[i]; i++, step->operand_count++) {
        pattern.reads_uniform |= pattern.operands[i]->reads_uniform;
        all_fold &= pattern.operands[i]->may_fold_to_zero;
    }
    pattern.may_fold_to_zero = all_fold || (scope->parent && !pattern.reads_uniform);
    pattern.scope = scope;
    pattern.id = (uint32_t)recorder->nodes.count;
    node *result = arena_copy(recorder->arena, &pattern, sizeof(pattern));
    array_push(recorder->arena, &recorder->nodes, result);
    array_push(recorder->arena, &scope->nodes, result);
    return result;
}

/* Returns the node that equals `pattern`. A new one goes into the innermost scope of its operands. */
static node *intern_node(struct recorder *recorder, node pattern)
{
    const struct host_step *step = &pattern.step;
    int64_t key[7] = {[3] = step->slot,
                      step->component,
                      step->constant.i,
                      step->action | step->primitive.op << 8 | step->primitive.to.kind << 16};
    struct host_scope *scope = &recorder->root;
    for (unsigned i = 0; i < 3 && pattern.operands[i]; i++) {
        key[i] = pattern.operands[i]->id;
        if (pattern.operands[i]->scope->depth > scope->depth)
            scope = pattern.operands[i]->scope;
    }
    void **slot = map_get_slot(&recorder->shared_nodes, key, sizeof(key));
    if (!*slot)
        *slot = append_node(recorder, scope, pattern);
    return *slot;
}

node *record_constant(struct recorder *recorder, enum ir_kind kind, ir_scalar number)
{
    struct host_step step = {
        .action = HOST_CONSTANT, .primitive.to = host_get_type(kind), .constant = number};
    return intern_node(recorder, (node){.step = step});
}

node *record_int(struct recorder *recorder, int64_t number)
{
    return record_constant(recorder, IR_INT, (ir_scalar){.i = number});
}

/* Returns the operand that a select, AND or OR reduces to, or null. Path conditions have many constants. */
static node *simplify_logic(struct primitive primitive, node *const *x)
{
    enum ir_op op = primitive.op;
    if (op == IR_SELECT && (get_node_constant(x[0]) || x[1] == x[2]))
        return x[0]->step.constant.i ? x[1] : x[2];
    for (unsigned i = 0; primitive.to.kind == IR_BOOL && (op == IR_AND || op == IR_OR) && i < 2; i++)
        if (get_node_constant(x[i]))
            return x[i]->step.constant.i == (op == IR_AND) ? x[!i] : x[i];
    return nullptr;
}

static node *record_primitive(struct recorder *recorder, struct primitive primitive, node *x, node *y,
                              node *z)
{
    enum ir_op op = primitive.op;
    primitive = (struct primitive){op, host_get_type(primitive.from.kind), host_get_type(primitive.to.kind)};
    /* The order of the operands of min and max decides the sign of a zero result. */
    bool swap = ir_op_has_trait(op, IR_TRAIT_COMMUTATIVE) && x->id > y->id && op != IR_MIN && op != IR_MAX;
    node *operands[3] = {swap ? y : x, swap ? x : y, z};
    node pattern = {.step = {.action = HOST_PRIMITIVE, .primitive = primitive}};
    ir_scalar numbers[3] = {};
    bool all_constant = true, defined = true;
    for (int i = 0; i < ir_ops[op].operand_count; i++) {
        pattern.operands[i] = operands[i];
        numbers[i] = operands[i]->step.constant;
        all_constant &= operands[i]->step.action == HOST_CONSTANT;
    }
    if (all_constant)
        return record_constant(recorder, primitive.to.kind,
                               evaluate_primitive(primitive, numbers[0], numbers[1], numbers[2], &defined));
    node *simplified = simplify_logic(primitive, operands);
    return simplified ? simplified : intern_node(recorder, pattern);
}

node *record_op(struct recorder *recorder, enum ir_op op, node *x, node *y)
{
    struct scalar_type from = x->step.primitive.to;
    struct scalar_type to = ir_op_has_trait(op, IR_TRAIT_PREDICATE) ? host_get_type(IR_BOOL) : from;
    return record_primitive(recorder, (struct primitive){op, from, to}, x, y, nullptr);
}

node *record_select(struct recorder *recorder, node *condition, node *x, node *y)
{
    struct scalar_type type = x->step.primitive.to;
    return record_primitive(recorder, (struct primitive){IR_SELECT, type, type}, condition, x, y);
}

node *record_convert(struct recorder *recorder, enum ir_kind kind, node *x)
{
    struct scalar_type from = x->step.primitive.to;
    if (from.kind == kind)
        return x;
    if (from.kind != IR_BOOL)
        return record_primitive(recorder, (struct primitive){IR_CONVERT, from, host_get_type(kind)}, x, x, x);
    node *one = record_constant(recorder, kind, scalar_from_number(1, host_get_type(kind)));
    return record_select(recorder, x, one, record_constant(recorder, kind, (ir_scalar){}));
}

/* Returns `product`, but 0 where `factor` is a zero that a driver would fold. Drivers fold 0 * x to 0, so
 * exp(-i * i / sigma) works at i = 0 even if sigma is 0, and the host must not give NaN there. */
static node *guard_zero_factor(struct recorder *recorder, node *factor, node *product)
{
    const ir_scalar *constant = get_node_constant(factor);
    if (constant ? constant->f != 0 : !factor->may_fold_to_zero || !product->reads_uniform)
        return product;
    node *zero = record_constant(recorder, IR_FLOAT, (ir_scalar){});
    node *result = record_select(recorder, record_op(recorder, IR_EQ, factor, zero), zero, product);
    result->may_fold_to_zero = !constant;
    return result;
}

static ir_scalar expand_primitive(struct expander *expander, struct primitive primitive, ir_scalar x,
                                  ir_scalar y, ir_scalar z)
{
    struct recorder *recorder = (struct recorder *)expander;
    node **nodes = recorder->nodes.items, *left = nodes[x.i], *right = nodes[y.i];
    node *result = record_primitive(recorder, primitive, left, right, nodes[z.i]);
    if (primitive.to.kind == IR_FLOAT && (primitive.op == IR_MUL || primitive.op == IR_DIV))
        result = guard_zero_factor(recorder, left, result);
    if (primitive.to.kind == IR_FLOAT && primitive.op == IR_MUL)
        result = guard_zero_factor(recorder, right, result);
    return (ir_scalar){.i = result->id};
}

static ir_scalar expand_constant(struct expander *expander, struct scalar_type type, ir_scalar number)
{
    return (ir_scalar){.i = record_constant((struct recorder *)expander, type.kind, number)->id};
}

/* Returns component `index` of `mix` as a select if its weight is 0 or 1 by its form (a step or a converted
 * bool), else `blend`. Drivers select there too, so an infinity in the other operand gives no NaN. */
static node *simplify_mix(struct recorder *recorder, const ir_value *mix, node **operands[], unsigned index,
                          node *blend)
{
    node *x[3];
    for (unsigned i = 0; i < 3; i++)
        x[i] = operands[i][mix->operands[i]->type->components > 1 ? index : 0];
    node **weight = x[2]->operands;
    if (x[2]->step.action != HOST_PRIMITIVE || x[2]->step.primitive.op != IR_SELECT)
        return blend;
    const ir_scalar *if_true = get_node_constant(weight[1]), *if_false = get_node_constant(weight[2]);
    if (!if_true || !if_false || MIN(if_true->f, if_false->f) != 0 || if_true->f + if_false->f != 1)
        return blend;
    return record_select(recorder, weight[0], x[if_true->f == 1], x[if_false->f == 1]);
}

void record_arithmetic(struct recorder *recorder, const ir_value *value, node **operands[], node **result)
{
    ir_scalar ids[IR_MAX_COMPONENTS][IR_MAX_COMPONENTS], result_ids[IR_MAX_COMPONENTS];
    const ir_scalar *operand_ids[IR_MAX_COMPONENTS];
    for (uint32_t i = 0; i < value->operand_count; i++) {
        operand_ids[i] = ids[i];
        for (unsigned j = 0; j < value->operands[i]->type->components; j++)
            ids[i][j].i = operands[i][j]->id;
    }
    expand_value(&recorder->expander, value, operand_ids, result_ids);
    for (unsigned i = 0; i < value->type->components; i++) {
        result[i] = recorder->nodes.items[result_ids[i].i];
        if (value->op == IR_MIX)
            result[i] = simplify_mix(recorder, value, operands, i, result[i]);
    }
}

struct recorder *create_recorder(struct arena *arena)
{
    struct recorder *recorder = arena_new(arena, struct recorder, 1);
    recorder->expander = (struct expander){expand_primitive, expand_constant};
    recorder->arena = arena;
    recorder->shared_nodes = recorder->input_slots = recorder->input_names = (struct map){.arena = arena};
    recorder->plan = arena_new(arena, struct host_plan, 1);
    recorder->false_node = record_constant(recorder, IR_BOOL, (ir_scalar){.i = 0});
    recorder->true_node = record_constant(recorder, IR_BOOL, (ir_scalar){.i = 1});
    return recorder;
}

/* Returns the index of `input` in recorder->inputs, and adds it if it is new. */
static uint32_t intern_input(struct recorder *recorder, ir_module *module, const struct access_path *path,
                             struct host_input input)
{
    size_t size = strlen(input.name);
    uint64_t key[] = {hash_bytes(input.name, size), hash_input_storage(module, path->variable, &input)};
    void **slot = map_get_slot(&recorder->input_slots, key, sizeof(key));
    if (!*slot) {
        void **is_name_used = map_get_slot(&recorder->input_names, input.name, size);
        input.stage = *is_name_used && !input.is_table ? host_stage_names[module->stage] : nullptr;
        *is_name_used = recorder;
        memset(input.dimensions, 0, sizeof(input.dimensions));
        *slot = arena_copy(recorder->arena, &recorder->inputs.count, sizeof(size_t));
        array_push(recorder->arena, &recorder->inputs,
                   (struct recorded_input){.input = input, .path = *path});
    }
    return (uint32_t)*(size_t *)*slot;
}

void record_input(struct recorder *recorder, ir_module *module, const struct access_path *path,
                  const ir_type *type, node **indices, node **result)
{
    struct host_input declared = describe_host_input(module, path, type);
    uint32_t slot = intern_input(recorder, module, path, declared);
    struct host_input *input = &recorder->inputs.items[slot].input;
    node pattern = {.step = {.action = HOST_INPUT, .primitive.to = host_get_type(type->kind), .slot = slot}};
    for (unsigned i = 0; i < declared.dimension_count; i++) {
        pattern.operands[i] = record_convert(recorder, IR_INT, indices[i]);
        const ir_scalar *index = get_node_constant(pattern.operands[i]);
        uint32_t length =
            index ? host_clamp_index(*index, declared.dimensions[i]) + 1 : declared.dimensions[i];
        input->dimensions[i] = MAX(input->dimensions[i], length);
    }
    for (unsigned i = 0; i < type->components; i++) {
        pattern.step.component = host_map_component(input, i);
        result[i] = intern_node(recorder, pattern);
    }
}

node *record_step(struct recorder *recorder, struct host_scope *scope, enum host_action action, node *x,
                  node *y)
{
    node *result = append_node(recorder, scope, (node){.step.action = action, .operands = {x, y}});
    if (x && !y)
        result->step.primitive.to = x->step.primitive.to;
    if (action == HOST_ASSIGN)
        x->assignment = result;
    return result;
}

void close_host_scope(struct recorder *recorder, struct host_scope *scope, node *condition)
{
    scope->repeat = record_step(recorder, scope, HOST_END_LOOP, condition, nullptr);
    append_node(recorder, scope->parent, (node){.step.action = HOST_LOOP, .body = scope});
}

void record_value(struct recorder *recorder, struct host_value value, node_list worklist)
{
    uint32_t mark = (uint32_t)recorder->plan->values.count + 1;
    while (worklist.count) {
        node *next = worklist.items[--worklist.count];
        if (!next || next->mark == mark)
            continue;
        next->mark = mark;
        for (uint32_t i = next->step.operand_count; i-- > 0;)
            array_push(recorder->arena, &worklist, next->operands[i]);
        const struct host_scope *loop =
            next->step.action == HOST_END_LOOP ? next->scope->parent : next->scope;
        array_push(recorder->arena, &worklist, next->assignment);
        array_push(recorder->arena, &worklist, loop->repeat);
        if (next->step.action != HOST_INPUT)
            continue;
        struct recorded_input *recorded = &recorder->inputs.items[next->step.slot];
        if (recorded->mark != mark && !recorded->input.is_table)
            array_push(recorder->arena, &value.sources, next->step.slot);
        recorded->mark = mark;
    }
    array_push(recorder->arena, &recorder->plan->values, value);
}

static void emit_steps(struct recorder *recorder, const struct host_scope *scope)
{
    for (size_t i = 0; i < scope->nodes.count; i++) {
        node *next = scope->nodes.items[i];
        if (!(next->body ? next->body->repeat : next)->mark)
            continue;
        for (uint32_t j = 0; j < next->step.operand_count; j++)
            next->step.operands[j] = next->operands[j]->plan_index;
        if (next->step.action == HOST_INPUT)
            next->step.slot = recorder->inputs.items[next->step.slot].plan_index;
        next->plan_index = (uint32_t)recorder->plan->steps.count;
        array_push(recorder->arena, &recorder->plan->steps, next->step);
        if (next->body)
            emit_steps(recorder, next->body);
    }
}

void finish_recording(struct recorder *recorder)
{
    struct host_plan *plan = recorder->plan;
    array_each (recorded, &recorder->inputs) {
        if (!recorded->mark)
            continue;
        recorded->plan_index = (uint32_t)plan->inputs.count;
        recorded->input.initial = get_input_initializer(recorder->arena, &recorded->path, &recorded->input);
        array_push(recorder->arena, &plan->inputs, recorded->input);
    }
    array_each (value, &plan->values)
        array_each (source, &value->sources)
            *source = recorder->inputs.items[*source].plan_index;
    emit_steps(recorder, &recorder->root);
}
