/* Zero-initializes the variables that ir_promote left in memory, unless a write precedes each read. */
#include "passes/ir/evaluate.h"
#include "passes/ir/internal.h"

#include <string.h>

enum {
    MAX_TRACKED_COMPONENTS = 4096,
    MAX_SIMULATED_VALUES = 1 << 16, /* for one variable; after that, loop counters are unknown */
    MAX_EXPRESSION_DEPTH = 6,
    MAX_UNROLLED_ELEMENTS = 4,
};

/* One bit for each scalar component of a variable. */
struct component_set {
    uint64_t words[MAX_TRACKED_COMPONENTS / 64];
};

/* A construct that contains the value being visited. */
struct write_scope {
    struct write_scope *outer;
    const ir_value *construct;
    const ir_value *counter; /* of a loop whose iterations are simulated */
    ir_scalar counter_value;
    struct component_set at_breaks, at_continues; /* written on every path to these jumps */
};

struct write_analysis {
    ir_module *module;
    const ir_variable *variable;
    const struct ir_accesses *accesses;
    struct write_scope *open;
    size_t visited_count;
    bool reads_uninitialized;
};

/* The components that an address may select. `is_exact` is set if it selects all of them. */
struct component_range {
    uint64_t first, count;
    bool is_exact;
};

static void intersect_set(struct component_set *set, const struct component_set *other)
{
    for (size_t i = 0; i < COUNT_OF(set->words); i++)
        set->words[i] &= other->words[i];
}

/* Returns false unless `value` is a scalar computed from constants and simulated loop counters. */
static bool evaluate_scalar(const struct write_analysis *analysis, const ir_value *value, int depth,
                            ir_scalar *result)
{
    if (value->type->components != 1)
        return false;
    if (value->op == IR_CONSTANT) {
        *result = value->constant[0];
        return true;
    }
    for (const struct write_scope *open = analysis->open; open; open = open->outer)
        if (open->counter == value) {
            *result = open->counter_value;
            return true;
        }
    ir_scalar operands[3];
    if (!depth || !is_arithmetic(value->op))
        return false;
    for (unsigned i = 0; i < value->operand_count; i++)
        if (!evaluate_scalar(analysis, value->operands[i], depth - 1, &operands[i]))
            return false;
    return evaluate_value(value, (const ir_scalar *[]){operands, operands + 1, operands + 2}, result);
}

static struct component_range get_addressed_components(const struct write_analysis *analysis,
                                                       const ir_value *address)
{
    const ir_type *type = address->variable->type;
    struct component_range range = {.count = ir_count_components(type)};
    for (unsigned i = 0; i < address->operand_count; i++) {
        ir_scalar index;
        if (!evaluate_scalar(analysis, address->operands[i], MAX_EXPRESSION_DEPTH, &index) ||
            (uint64_t)index.i >= ir_count_parts(type))
            return range;
        const ir_type *part = ir_get_part_type(analysis->module, type, (unsigned)index.i);
        range.count = ir_count_components(part);
        if (type->kind != IR_STRUCT)
            range.first += (uint64_t)index.i * range.count;
        for (unsigned member = 0; type->kind == IR_STRUCT && member < index.i; member++)
            range.first += ir_count_components(type->members[member].type);
        type = part;
    }
    range.is_exact = true;
    return range;
}

static bool dominates(const ir_value *earlier, const ir_value *later)
{
    return earlier->order < later->order && ir_block_contains(earlier->block, later->block);
}

/* Whether `store` ran for every value of the counter `written` before `load`, and the counter `read` takes
 * only those values. */
static bool covers_iterations(const ir_value *store, const ir_value *written, const ir_value *load,
                              const ir_value *read)
{
    struct ir_loop_info first, second;
    if (written->op != IR_LOOP_PHI || read->op != IR_LOOP_PHI || store->block != written->block ||
        !ir_analyze_loop(written->target, &first) || !ir_analyze_loop(read->target, &second))
        return false;
    const ir_value *loop = written->target;
    return loop->flow->breaks.count == 1 && loop->flow->continues.count == 1 &&
           store->block->jump->op == IR_CONTINUE && store->block->jump->order < load->order &&
           dominates(loop, load) && first.counter == written && second.counter == read &&
           first.start == second.start && first.limit == second.limit && first.compare == second.compare &&
           first.step == second.step;
}

/* Whether `store` precedes `load` and writes what it reads, whatever the values of their indices. */
static bool covers_load(const ir_value *store, const ir_value *load)
{
    const ir_value *written = store->operands[0], *read = load->operands[0];
    if (store->op != IR_STORE || load->op != IR_LOAD || written->operand_count > read->operand_count)
        return false;
    unsigned differing_count = 0;
    for (unsigned i = 0; i < written->operand_count; i++)
        if (written->operands[i] != read->operands[i] &&
            (differing_count++ || !covers_iterations(store, written->operands[i], load, read->operands[i])))
            return false;
    return differing_count || dominates(store, load);
}

static void visit_access(struct write_analysis *analysis, const ir_value *access, const ir_value *address,
                         struct component_set *written)
{
    struct component_range range = get_addressed_components(analysis, address);
    bool is_tracked = range.count && range.first + range.count <= MAX_TRACKED_COMPONENTS;
    bool is_write = ir_writes_memory(access), is_initialized = is_tracked;
    for (uint64_t i = range.first; is_tracked && i < range.first + range.count; i++) {
        written->words[i / 64] |= (uint64_t)(is_write && range.is_exact) << i % 64;
        is_initialized &= written->words[i / 64] >> i % 64 & 1;
    }
    if (is_write || is_initialized)
        return;
    array_each (store, &analysis->accesses->writes)
        if (covers_load(*store, access))
            return;
    analysis->reads_uninitialized = true;
}

static void visit_block(struct write_analysis *analysis, const ir_block *block, struct component_set written);

static void visit_loop(struct write_analysis *analysis, struct write_scope *open,
                       struct component_set written)
{
    const ir_block *body = open->construct->flow->blocks[0];
    struct ir_loop_info counted;
    if (ir_analyze_loop(open->construct, &counted) && counted.trip_count >= 0 &&
        counted.counter->type->kind != IR_FLOAT) {
        open->counter = counted.counter;
        open->counter_value = counted.start->constant[0];
        /* In the last iteration, the loop's test fails. */
        for (int64_t i = 0; analysis->visited_count < MAX_SIMULATED_VALUES; i++) {
            memset(&open->at_continues, 0xff, sizeof open->at_continues);
            visit_block(analysis, body, written);
            if (i == counted.trip_count)
                return;
            written = open->at_continues;
            open->counter_value.i += (int64_t)counted.step;
        }
        open->counter = nullptr;
    }
    visit_block(analysis, body, written);
}

static void visit_construct(struct write_analysis *analysis, const ir_value *construct,
                            struct component_set *written)
{
    struct write_scope open = {.outer = analysis->open, .construct = construct};
    memset(&open.at_breaks, 0xff, sizeof open.at_breaks);
    analysis->open = &open;
    ir_scalar condition;
    if (construct->op == IR_LOOP)
        visit_loop(analysis, &open, *written);
    else if (construct->op == IR_IF &&
             evaluate_scalar(analysis, construct->operands[0], MAX_EXPRESSION_DEPTH, &condition))
        visit_block(analysis, construct->flow->blocks[!condition.i], *written);
    else
        for (unsigned i = 0; i < ir_count_blocks(construct); i++)
            visit_block(analysis, construct->flow->blocks[i], *written);
    analysis->open = open.outer;
    *written = open.at_breaks;
}

static void visit_block(struct write_analysis *analysis, const ir_block *block, struct component_set written)
{
    ir_each_in (value, block) {
        analysis->visited_count++;
        for (unsigned i = 0; i < value->operand_count; i++)
            if (value->operands[i]->op == IR_ADDRESS && value->operands[i]->variable == analysis->variable)
                visit_access(analysis, value, value->operands[i], &written);
        if (ir_has_trait(value, IR_TRAIT_CONSTRUCT))
            visit_construct(analysis, value, &written);
    }
    for (struct write_scope *open = analysis->open; open; open = open->outer)
        if (open->construct == block->jump->target)
            intersect_set(block->jump->op == IR_BREAK ? &open->at_breaks : &open->at_continues, &written);
}

static void store_zeros(ir_builder *b, ir_value *address);

/* Builds `for (int i = 0; i < length; i++) address[i] = 0`, which is legal in every dialect. */
static void store_zeros_in_loop(ir_builder *b, ir_value *address)
{
    ir_module *module = b->module;
    const ir_type *array = address->type;
    ir_value *length = array->spec_length ? array->spec_length : ir_int(module, array->length);
    ir_value *loop = ir_loop(b);
    ir_builder body = ir_builder_at_end(module, loop->flow->blocks[0]);
    /* ES 100 may lack highp, and every mediump integer can count to 1023. */
    body.precision = array->length && array->length < 1024 ? IR_MEDIUM : IR_HIGH;
    ir_value *counter = ir_phi(&body, IR_LOOP_PHI, loop, length->type);
    counter->operands[0] = ir_splat(module, length->type, 0);
    counter->operands[1] = ir_op2(&body, IR_ADD, counter, ir_splat(module, length->type, 1));
    ir_value *test = ir_if(&body, ir_op2(&body, IR_LT, counter, length));
    ir_set_jump(module, test->flow->blocks[1], IR_BREAK, loop);
    store_zeros(&body, ir_address_index(&body, address, counter));
}

static void store_zeros(ir_builder *b, ir_value *address)
{
    const ir_type *type = address->type;
    if (type->components)
        ir_store(b, address, ir_splat(b->module, type, 0));
    else if (type->kind == IR_ARRAY && (type->spec_length || type->length > MAX_UNROLLED_ELEMENTS))
        store_zeros_in_loop(b, address);
    else
        for (unsigned i = 0; i < type->length; i++)
            store_zeros(b, ir_address_index(b, address, ir_int(b->module, i)));
}

/* Returns the innermost block around `scope` that runs once for each lifetime of `variable`. */
static ir_block *find_lifetime_block(const ir_variable *variable, ir_block *scope)
{
    uint32_t loop_depth = variable->scope ? ir_resolve_block(variable->scope)->loop_depth : 0;
    while (scope->loop_depth > loop_depth)
        scope = scope->parent;
    return scope;
}

/* Returns the first position in `block` after the phis and the loop test, which must stay first. */
static ir_value *find_insertion_point(const ir_block *block)
{
    const ir_value *test =
        block->owner && block->owner->op == IR_LOOP ? ir_find_loop_test(block->owner) : nullptr;
    ir_value *first = test ? test->next : block->first;
    while (ir_is_phi(first))
        first = first->next;
    return first;
}

void ir_initialize_variables(ir_module *module)
{
    const struct ir_accesses *by_variable = ir_find_accesses(module);
    ARRAY(ir_variable *) uninitialized = {};
    array_each (variable, &module->variables) {
        const struct ir_accesses *accesses = &by_variable[(*variable)->id];
        if (!(*variable)->declared || !accesses->reads.count || !ir_is_local(*variable))
            continue;
        struct write_analysis analysis = {.module = module, .variable = *variable, .accesses = accesses};
        visit_block(&analysis, find_lifetime_block(*variable, accesses->scope), (struct component_set){});
        if (analysis.reads_uninitialized)
            array_push(module->arena, &uninitialized, *variable);
    }
    array_each (variable, &uninitialized) {
        ir_block *block = find_lifetime_block(*variable, by_variable[(*variable)->id].scope);
        ir_builder b = ir_builder_at(module, find_insertion_point(block));
        b.precise = false;
        store_zeros(&b, ir_address(&b, *variable, nullptr, 0));
    }
    if (uninitialized.count)
        ir_cleanup(module);
}
