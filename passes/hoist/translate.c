#include "passes/hoist/translate.h"

struct host_loop_phi {
    ir_value *phi;
    node **variables, **next_values;
};

struct host_loop {
    struct host_scope body;
    ARRAY(struct host_loop_phi) phis; /* those translated so far */
    node *counter, *iteration;        /* of a table's loop: a variable, and its current value */
};

/* For one execution of `construct`, the condition under which each of its jumps is taken. */
struct jump_conditions {
    const ir_value *construct;
    struct jump_conditions *outer;
    node **breaks, **continues;
};

struct host_translator *create_host_translator(struct recorder *recorder,
                                               const struct hoist_selection *selection)
{
    uint32_t count = selection->module->value_count;
    struct host_translator translator = {recorder, selection->module, selection->dependence,
                                         arena_new(recorder->arena, node **, count),
                                         arena_new(recorder->arena, struct host_loop *, count)};
    return arena_copy(recorder->arena, &translator, sizeof(translator));
}

static node *record_any(struct recorder *recorder, node **conditions, size_t count)
{
    node *any = recorder->false_node;
    for (size_t i = 0; i < count; i++)
        any = record_op(recorder, IR_OR, any, conditions[i]);
    return any;
}

/* Returns whether the host can compute `value` in `block`, given the loops that are open now. */
static bool is_available(const struct host_translator *translator, const ir_value *value,
                         const ir_block *block)
{
    uint32_t flags = translator->dependence.flags[value->id];
    for (ir_value *loop = ir_find_loop(block); loop; loop = ir_find_loop(loop->block))
        if (translator->open_loops[loop->id])
            flags &= ~(get_loop_flag(loop) & NEEDS_ANY_LOOP);
    return !(flags & (NEEDS_GPU | NEEDS_ANY_LOOP));
}

/* Returns the condition under which the if or switch `construct` runs `block`, which is not its last. */
static node *translate_condition(struct host_translator *translator, const ir_value *construct,
                                 const ir_block *block)
{
    struct recorder *recorder = translator->recorder;
    node *selector = translate_value(translator, construct->operands[0])[0], *matches = recorder->false_node;
    if (construct->op == IR_IF)
        return selector;
    struct scalar_type type = get_scalar_type(construct->operands[0]->type);
    array_each (label, &block->cases) {
        node *constant = record_constant(recorder, type.kind, (ir_scalar){.i = wrap_to_width(*label, type)});
        matches = record_op(recorder, IR_OR, matches, record_op(recorder, IR_EQ, selector, constant));
    }
    return matches;
}

/* Returns the jump conditions of `construct`, and sets those of its jumps to the constructs in `outer`. It
 * runs if `entered` is true, or always if that is null. */
static struct jump_conditions translate_jumps(struct host_translator *translator, const ir_value *construct,
                                              node *entered, struct jump_conditions *outer)
{
    struct recorder *recorder = translator->recorder;
    const struct ir_flow *flow = construct->flow;
    struct jump_conditions jumps = {construct, outer, arena_new(recorder->arena, node *, flow->breaks.count),
                                    arena_new(recorder->arena, node *, flow->continues.count)};
    entered = entered ? entered : recorder->true_node;
    for (uint32_t i = 0; i < flow->block_count; i++) {
        const ir_block *block = flow->blocks[i];
        node *condition = i + 1 < flow->block_count ? translate_condition(translator, construct, block)
                                                    : recorder->true_node;
        node *reached = record_op(recorder, IR_AND, entered, condition);
        ir_each_in (value, block)
            if (translator->dependence.escapes[value->id])
                reached = record_any(recorder, translate_jumps(translator, value, reached, &jumps).breaks,
                                     value->flow->breaks.count);
        const ir_value *jump = block->jump;
        for (auto target = &jumps; target && (jump->op == IR_BREAK || jump->op == IR_CONTINUE);
             target = target->outer)
            if (target->construct == jump->target)
                (jump->op == IR_BREAK ? target->breaks : target->continues)[jump->index] = reached;
        entered = record_op(recorder, IR_AND, entered, record_op(recorder, IR_NOT, condition, nullptr));
    }
    return jumps;
}

/* Returns the components of an IR_CONSTANT, or zeros for any other `value`. */
static node **translate_constant(struct recorder *recorder, const ir_value *value)
{
    node **result = arena_new(recorder->arena, node *, value->type->components);
    for (unsigned i = 0; i < value->type->components; i++)
        result[i] = record_constant(recorder, value->type->kind,
                                    value->op == IR_CONSTANT ? value->constant[i] : (ir_scalar){});
    return result;
}

/* Returns the operand of `phi` whose jump is `taken`, as selects. `taken` is unused if there is one jump. */
static node **translate_incoming(struct host_translator *translator, const ir_value *phi, node **taken)
{
    struct recorder *recorder = translator->recorder;
    uint32_t first = phi->op == IR_LOOP_PHI;
    if (phi->operand_count == first)
        return translate_constant(recorder, phi);
    node **result = arena_new(recorder->arena, node *, phi->type->components);
    for (uint32_t i = phi->operand_count; i-- > first;) {
        node **operand = translate_value(translator, phi->operands[i]);
        for (unsigned j = 0; j < phi->type->components; j++)
            result[j] = taken && result[j] ? record_select(recorder, taken[i - first], operand[j], result[j])
                                           : operand[j];
    }
    return result;
}

static struct host_loop *open_loop(struct host_translator *translator, const ir_value *construct)
{
    const ir_value *outer = ir_find_loop(construct->block);
    while (outer && !translator->open_loops[outer->id])
        outer = ir_find_loop(outer->block);
    struct host_scope *parent =
        outer ? &translator->open_loops[outer->id]->body : &translator->recorder->root;
    struct host_loop *loop = arena_new(translator->recorder->arena, struct host_loop, 1);
    loop->body = (struct host_scope){.parent = parent, .depth = parent->depth + 1};
    return translator->open_loops[construct->id] = loop;
}

static node **translate_loop_phi(struct host_translator *translator, ir_value *phi)
{
    struct recorder *recorder = translator->recorder;
    struct host_loop *loop = translator->open_loops[phi->target->id];
    node **initial = translate_value(translator, phi->operands[0]);
    if (!loop)
        return initial;
    node **variables = arena_new(recorder->arena, node *, phi->type->components);
    node **result = arena_new(recorder->arena, node *, phi->type->components);
    for (unsigned i = 0; i < phi->type->components; i++) {
        variables[i] = record_step(recorder, loop->body.parent, HOST_VARIABLE, initial[i], nullptr);
        result[i] = record_step(recorder, &loop->body, HOST_COPY, variables[i], nullptr);
    }
    array_push(recorder->arena, &loop->phis, (struct host_loop_phi){.phi = phi, .variables = variables});
    return result;
}

/* Translating a next value may add more phis, and no variable may be assigned until all have been read. */
static void assign_loop_phis(struct host_translator *translator, const ir_value *construct)
{
    struct host_loop *loop = translator->open_loops[construct->id];
    node **taken = nullptr;
    if (loop->phis.count && construct->flow->continues.count > 1)
        taken = translate_jumps(translator, construct, nullptr, nullptr).continues;
    for (size_t i = 0; i < loop->phis.count; i++) {
        node **next_values = translate_incoming(translator, loop->phis.items[i].phi, taken);
        loop->phis.items[i].next_values = next_values;
    }
    array_each (entry, &loop->phis)
        for (unsigned i = 0; i < entry->phi->type->components; i++)
            record_step(translator->recorder, &loop->body, HOST_ASSIGN, entry->variables[i],
                        entry->next_values[i]);
}

/* Returns the condition of the branches around `loop`, which may not terminate for uniforms that skip it. */
static node *translate_guard(struct host_translator *translator, const ir_value *loop)
{
    struct recorder *recorder = translator->recorder;
    node *guard = recorder->true_node;
    for (const ir_block *block = loop->block; block->owner; block = block->parent) {
        const ir_value *branch = block->owner;
        if (branch->op != IR_IF || !is_available(translator, branch->operands[0], branch->block))
            continue;
        node *condition = translate_value(translator, branch->operands[0])[0];
        if (block != branch->flow->blocks[0])
            condition = record_op(recorder, IR_NOT, condition, nullptr);
        guard = record_op(recorder, IR_AND, guard, condition);
    }
    return guard;
}

/* Translates every merge phi of `construct` that the host can compute, so that the loop runs once for all. */
static void translate_loop(struct host_translator *translator, const ir_value *construct)
{
    struct recorder *recorder = translator->recorder;
    node *guard = translate_guard(translator, construct);
    struct host_scope *body = &open_loop(translator, construct)->body;
    struct jump_conditions jumps = translate_jumps(translator, construct, nullptr, nullptr);
    ir_values phis = {};
    array_each (phi, &construct->flow->merge_phis) {
        if (!is_available(translator, *phi, construct->block))
            continue;
        array_push(recorder->arena, &phis, *phi);
        translator->components[(*phi)->id] = translate_incoming(translator, *phi, jumps.breaks);
    }
    node *repeats = record_any(recorder, jumps.continues, construct->flow->continues.count);
    repeats = record_op(recorder, IR_AND, guard, repeats);
    assign_loop_phis(translator, construct);
    array_each (phi, &phis) {
        node **result = translator->components[(*phi)->id], **zeros = translate_constant(recorder, *phi);
        for (unsigned i = 0; i < (*phi)->type->components; i++) {
            node *variable = record_step(recorder, body->parent, HOST_VARIABLE, zeros[i], nullptr);
            record_step(recorder, body, HOST_ASSIGN, variable, result[i]);
            result[i] = variable;
        }
    }
    close_host_scope(recorder, body, repeats);
    translator->open_loops[construct->id] = nullptr;
}

static void translate_read(struct host_translator *translator, const ir_value *read, node **result)
{
    struct access_path path;
    node *indices[HOST_MAX_DIMENSIONS] = {};
    find_access_path(translator->module, read, &path);
    for (unsigned i = 0, count = 0; i < path.depth; i++) {
        const struct access_step *step = &path.steps[i];
        if (step->type->kind == IR_ARRAY)
            indices[count++] = step->dynamic_index ? translate_value(translator, step->dynamic_index)[0]
                                                   : record_int(translator->recorder, step->index);
    }
    record_input(translator->recorder, translator->module, &path, read->type, indices, result);
}

static node **translate_uncached(struct host_translator *translator, ir_value *value)
{
    if (value->op == IR_LOOP_PHI)
        return translate_loop_phi(translator, value);
    if (value->op == IR_MERGE_PHI && is_repeating_loop(value->target)) {
        translate_loop(translator, value->target);
        return translator->components[value->id];
    }
    if (value->op == IR_MERGE_PHI) {
        node **taken = value->operand_count > 1
                           ? translate_jumps(translator, value->target, nullptr, nullptr).breaks
                           : nullptr;
        return translate_incoming(translator, value, taken);
    }
    if (value->op == IR_CONSTANT || ir_is_undefined(value))
        return translate_constant(translator->recorder, value);
    node **result = arena_new(translator->recorder->arena, node *, value->type->components);
    if (is_arithmetic(value->op)) {
        node **operands[IR_MAX_COMPONENTS];
        for (uint32_t i = 0; i < value->operand_count; i++)
            operands[i] = translate_value(translator, value->operands[i]);
        record_arithmetic(translator->recorder, value, operands, result);
    } else {
        translate_read(translator, value, result);
    }
    return result;
}

node **translate_value(struct host_translator *translator, ir_value *value)
{
    node **cached = translator->components[value->id];
    /* The nodes of a closed loop are out of scope. */
    for (unsigned i = 0; cached && i < value->type->components; i++)
        if (cached[i]->scope->repeat)
            cached = nullptr;
    return translator->components[value->id] = cached ? cached : translate_uncached(translator, value);
}

struct host_scope *open_table(struct host_translator *translator, const struct loop_table *table, node **row)
{
    struct recorder *recorder = translator->recorder;
    struct host_loop *loop = nullptr;
    for (unsigned i = 0; i < table->loop_count; i++) {
        loop = open_loop(translator, table->loops[i].construct);
        loop->counter =
            record_step(recorder, loop->body.parent, HOST_VARIABLE, record_int(recorder, 0), nullptr);
        loop->iteration = record_step(recorder, &loop->body, HOST_COPY, loop->counter, nullptr);
        node *base =
            i ? record_op(recorder, IR_MUL, *row, record_int(recorder, table->loops[i].row_count)) : nullptr;
        *row = base ? record_op(recorder, IR_ADD, base, loop->iteration) : loop->iteration;
    }
    return &loop->body;
}

void close_table(struct host_translator *translator, const struct loop_table *table)
{
    struct recorder *recorder = translator->recorder;
    for (unsigned i = table->loop_count; i-- > 0;) {
        const ir_value *construct = table->loops[i].construct;
        struct host_loop *loop = translator->open_loops[construct->id];
        node *next = record_op(recorder, IR_ADD, loop->iteration, record_int(recorder, 1));
        node *repeats = record_op(recorder, IR_LT, next, record_int(recorder, table->loops[i].row_count));
        /* An exit test on floats might stop the host one row before the GPU. */
        if (!(translator->dependence.flags[construct->id] & NEEDS_FLOAT_MATH) &&
            is_available(translator, construct, construct->flow->blocks[0])) {
            node **taken = translate_jumps(translator, construct, nullptr, nullptr).continues;
            repeats = record_op(recorder, IR_AND, repeats,
                                record_any(recorder, taken, construct->flow->continues.count));
        }
        assign_loop_phis(translator, construct);
        record_step(recorder, &loop->body, HOST_ASSIGN, loop->counter, next);
        close_host_scope(recorder, &loop->body, repeats);
        translator->open_loops[construct->id] = nullptr;
    }
}
