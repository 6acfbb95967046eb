/* The ranges of a shader's inputs: constants, tables, built-in variables, facts and linked outputs. */
#include "passes/analysis/range/cache.h"
#include "passes/program/facts/facts.h"
#include "passes/program/stage_interface.h"

#include <string.h>

enum { MAX_TEXTURE_SIZE = 1 << 16, MAX_TABLE_SIZE = 1024 };

static struct range get_constant_range(const ir_value *constant, unsigned component)
{
    double number = scalar_to_number(constant->constant[component], get_scalar_type(constant->type));
    return isfinite(number) && constant->type->bits < 64 ? make_range(number, number)
                                                         : get_type_range(get_scalar_type(constant->type));
}

static void narrow_components(struct range_entry *entry, const ir_type *type, struct range range)
{
    for (unsigned i = 0; i < type->components; i++)
        entry->components[i] = range_meet(entry->components[i], range);
}

/* Rounds `range` to the float width of `value`, since a mediump variable may be stored rounded. */
static struct range round_stored(struct ranges *ranges, const ir_value *value, struct range range)
{
    return value->type->kind == IR_FLOAT
               ? range_apply(IR_CONVERT, range, range, get_float_bits(ranges, value))
               : range;
}

static void apply_fact(struct ranges *ranges, const ir_value *value, const struct fact *fact,
                       struct range_entry *entry)
{
    for (unsigned i = 0; i < value->type->components; i++) {
        struct range range = entry->components[i];
        if (fact->ranged_components & 1u << i) {
            struct range stated = make_range(fact->low[i], fact->high[i]);
            stated.maybe_infinite = isinf(get_max_abs(stated));
            range = range_meet(range, round_stored(ranges, value, stated));
        }
        if (fact->unit_components & 1u << i)
            range = range_meet(range, range_add_ulps(make_range(-1, 1), 4, get_float_bits(ranges, value)));
        if (i < 4 && fact->measures[MEASURE_SIZE][i].textures)
            range = range_meet(range, make_range(1, MAX_TEXTURE_SIZE));
        if (i < 4 && fact->measures[MEASURE_TEXEL_SIZE][i].textures)
            range = range_meet(range, round_stored(ranges, value, make_range(1.0 / MAX_TEXTURE_SIZE, 1)));
        if (i < 4 && fact->measures[MEASURE_TEXEL_STEP][i].textures)
            range = range_meet(range, make_range(-1, 1));
        entry->components[i] = range;
    }
    entry->unit_components = fact->unit_components;
}

static void bound_fetch(struct ranges *ranges, ir_value *value, struct range_entry *entry)
{
    const struct fact *fact = facts_get(ranges->program->options->facts, ranges->module, value);
    enum ir_texture_kind kind = value->texture.kind;
    if (kind == IR_TEXTURE_SIZE) {
        narrow_components(entry, value->type, make_range(0, INT32_MAX));
        return;
    }
    if (ir_get_texture_part(value, IR_COMPARE)) {
        narrow_components(entry, value->type, make_range(0, 1));
        return;
    }
    struct range all = make_range(fact->low[0], fact->high[0]);
    for (unsigned component = 1; component < 4; component++)
        all = range_join(all, make_range(fact->low[component], fact->high[component]));
    if (kind != IR_GATHER)
        apply_fact(ranges, value, fact, entry);
    else if (fact->ranged_components == 0xf && isfinite(get_max_abs(all)))
        narrow_components(entry, value->type, round_stored(ranges, value, all));
    if (ranges->trusts_qualifiers && fact->format && fact->format->bits <= 16)
        narrow_components(entry, value->type,
                          make_range(fact->format->kind == TEXEL_UNSIGNED_FLOAT ? 0 : -HALF_MAX, HALF_MAX));
}

/* Joins the elements of the constant `table` that `address` may select into `components`. Returns false if
 * they are unknown or too many. */
static bool join_table_elements(struct ranges *ranges, ir_value *table, const ir_value *address,
                                unsigned depth, struct range *components, unsigned *visited)
{
    if (depth == address->operand_count) {
        for (unsigned i = 0; table->op == IR_CONSTANT && i < table->type->components; i++)
            components[i] = range_join(*visited ? components[i] : get_constant_range(table, i),
                                       get_constant_range(table, i));
        return table->op == IR_CONSTANT && ++*visited <= MAX_TABLE_SIZE;
    }
    if (table->op != IR_AGGREGATE)
        return false;
    struct index_span span =
        get_index_span(get_range(ranges, address->operands[depth], nullptr), table->operand_count);
    for (uint32_t i = span.first; i <= span.last; i++)
        if (!join_table_elements(ranges, ir_get_operand(table, i), address, depth + 1, components, visited))
            return false;
    return true;
}

static void bound_built_in(ir_value *value, SpvBuiltIn built_in, struct range_entry *entry)
{
    if (built_in == SpvBuiltInFragCoord && value->type->components == 4)
        entry->components[0] = entry->components[1] = make_range(0, MAX_TEXTURE_SIZE);
    else if (built_in == SpvBuiltInSamplePosition)
        narrow_components(entry, value->type, make_range(0, 1));
    else if (built_in == SpvBuiltInSampleId)
        narrow_components(entry, value->type, make_range(0, 63));
}

/* Returns the value that `vertex` stores to the output for `input`, or null unless there is exactly one. */
static ir_value *find_linked_output(const struct program *program, ir_module *vertex,
                                    const ir_variable *input)
{
    for (int stage = STAGE_TESS_CONTROL; stage < STAGE_FRAGMENT; stage++)
        if (program->stages[stage].module)
            return nullptr;
    /* Outputs are stored whole just before the one exit, unless they are indexed by a variable. */
    for (ir_value *store = vertex->body->last; store && !ir_has_trait(store, IR_TRAIT_CONSTRUCT);
         store = store->previous) {
        const ir_variable *stored =
            store->op == IR_STORE && !store->removed ? ir_get_variable(store) : nullptr;
        if (!stored || stored->storage != SpvStorageClassOutput || stored->type != input->type ||
            !is_connected(vertex, stored, input))
            continue;
        return ir_get_operand(store, 1)->type == input->type ? ir_get_operand(store, 1) : nullptr;
    }
    return nullptr;
}

static void bound_linked_input(struct ranges *ranges, ir_value *value, const ir_variable *input,
                               struct range_entry *entry)
{
    struct program *program = ranges->program;
    bool is_flat = ir_find_decoration(&input->decorations, IR_NO_MEMBER, SpvDecorationFlat);
    bool never_extrapolated =
        is_flat || ir_find_decoration(&input->decorations, IR_NO_MEMBER, SpvDecorationCentroid);
    if (!program->options->link || !program->stages[STAGE_VERTEX].module || value->type != input->type ||
        !(never_extrapolated || ranges->trusts_qualifiers))
        return;
    /* An original fragment shader links with the original vertex shader. */
    const struct program_stage *producer = &program->stages[STAGE_VERTEX];
    ir_module *vertex =
        ranges->module == program->stages[STAGE_FRAGMENT].original ? producer->original : producer->module;
    ir_value *output = find_linked_output(program, vertex, input);
    if (!output)
        return;
    if (!ranges->vertex) {
        ranges->vertex = analyze_ranges(program, vertex);
        ranges->vertex->trusts_qualifiers = ranges->trusts_qualifiers;
    }
    for (unsigned i = 0; i < value->type->components; i++) {
        struct range range = get_component_range(ranges->vertex, output, i, nullptr);
        range = range_add_error(range, is_flat ? 0 : get_max_abs(range) * 0x1p-20);
        entry->components[i] = range_meet(entry->components[i], round_stored(ranges, value, range));
    }
    struct range length =
        range_add_ulps(get_length_range(ranges->vertex, output), 8, get_float_bits(ranges, value));
    if (!is_flat)
        length.low = length.outer_low = 0;
    entry->length = length;
}

static void bound_read(struct ranges *ranges, ir_value *value, struct range_entry *entry)
{
    ir_value *address = ir_get_operand(value, 0);
    const ir_variable *variable = address->op == IR_ADDRESS ? address->variable : nullptr;
    if (!variable)
        return;
    SpvStorageClass storage = variable->storage;
    if (storage == SpvStorageClassPrivate || storage == SpvStorageClassFunction) {
        struct range components[IR_MAX_COMPONENTS] = {};
        unsigned visited = 0;
        if (variable->initializer &&
            join_table_elements(ranges, ir_resolve(variable->initializer), address, 0, components,
                                &visited) &&
            visited)
            for (unsigned i = 0; i < value->type->components; i++)
                entry->components[i] = round_stored(ranges, value, components[i]);
        return;
    }
    const struct ir_decoration *built_in = ir_find_address_decoration(address, SpvDecorationBuiltIn);
    bool is_input = storage == SpvStorageClassInput;
    bool is_varying = is_input && !built_in && ranges->module->stage != STAGE_VERTEX;
    /* A variable that a pass added may hold any result of arithmetic. Interpolating an infinity gives NaN. */
    if (!ir_is_storage_buffer(variable) && !variable->added)
        narrow_components(entry, value->type,
                          (struct range){-INFINITY, INFINITY, is_varying, !is_input, -INFINITY, INFINITY});
    if (variable->added && !is_input && ranges->trusts_qualifiers)
        bound_derived_uniform(ranges, value, entry);
    if (built_in)
        bound_built_in(value, (SpvBuiltIn)built_in->words[0], entry);
    else if (is_input && ranges->module->stage == STAGE_FRAGMENT)
        bound_linked_input(ranges, value, variable, entry);
}

void bound_source(struct ranges *ranges, ir_value *value, struct range_entry *entry)
{
    if (value->op == IR_CONSTANT) {
        for (unsigned i = 0; i < value->type->components; i++)
            entry->components[i] = get_constant_range(value, i);
    } else if (value->op == IR_TEXTURE) {
        bound_fetch(ranges, value, entry);
    } else {
        if (value->op == IR_READ)
            bound_read(ranges, value, entry);
        apply_fact(ranges, value, facts_get(ranges->program->options->facts, ranges->module, value), entry);
    }
    if (ranges->is_optimistic && value->op != IR_CONSTANT && value->type->kind == IR_FLOAT &&
        facts_print_subject(ranges->module, value))
        for (unsigned i = 0; i < value->type->components; i++)
            if (get_max_abs(entry->components[i]) >= HALF_MAX)
                entry->components[i] = make_range(0, 1);
}
