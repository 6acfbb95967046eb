/* Only the reads change here; ir_cleanup then folds the arithmetic, branches and loop bounds. */
#include "passes/specialize/specialize.h"

#include "passes/analysis/uniformity.h"
#include "passes/ir/evaluate.h"
#include "passes/program/facts/facts.h"

#include <string.h>

enum { MAX_TABLE_LENGTH = 256, MAX_INDICES = 8 };
enum { CONSTANT_UNIFORM, CONSTANT_ARRAY };

static const struct rule rules[] = {
    [CONSTANT_UNIFORM] = {"constant-uniform", "a fact declares this uniform constant", .flags = RULE_EXACT},
    [CONSTANT_ARRAY] = {"constant-array", "facts give every element of this uniform array",
                        .flags = RULE_EXACT},
};

struct specializer {
    struct program *program;
    ir_module *module;
    const struct fact **facts; /* by id, for the reads with constant components */
    uint8_t *exact_uses;       /* by id: the enum ir_exactness of what folding would round differently */
    struct map tables;
};

static bool is_read(const ir_value *value)
{
    return (value->op == IR_READ || value->op == IR_MEMBER) && value->type->components;
}

static unsigned get_exactness(const struct program *program, const ir_value *value)
{
    if (value->precise || program->options->exact)
        return IR_FEEDS_INVARIANT;
    return value_is_pinned(program, value) ? value->exact : 0;
}

/* A compiler and a GPU round sin(2.0) or 1.0 / 3.0 differently, which changes a hash or a position. */
static void find_exact_uses(struct specializer *specializer)
{
    ir_module *module = specializer->module;
    bool *folds = arena_new(module->arena, bool, module->value_count);
    ir_each (value, module) {
        bool has_fact = specializer->facts[value->id];
        folds[value->id] = has_fact || value->op == IR_CONSTANT || is_arithmetic(value->op) ||
                           value->op == IR_AGGREGATE || value->op == IR_MEMBER || value->op == IR_OPAQUE_PURE;
        for (unsigned i = 0; !has_fact && i < value->operand_count; i++)
            folds[value->id] &= folds[value->operands[i]->id];
    }
    ir_each_reverse (value, module) {
        if (!folds[value->id])
            continue;
        if (ir_has_trait(value, IR_TRAIT_COMPUTES) && value->op != IR_CONVERT &&
            value->type->kind == IR_FLOAT && !ir_has_trait(value, IR_TRAIT_DETERMINISTIC))
            specializer->exact_uses[value->id] |= get_exactness(specializer->program, value);
        for (unsigned i = 0; i < value->operand_count; i++)
            specializer->exact_uses[value->operands[i]->id] |= specializer->exact_uses[value->id];
    }
}

static ir_value *build_constant(ir_module *module, const ir_type *type, const struct fact *fact)
{
    ir_scalar components[IR_MAX_COMPONENTS] = {};
    ir_each_component (component, fact->constant_components & ir_get_full_mask(type))
        components[component] = scalar_from_number(fact->low[component], get_scalar_type(type));
    return ir_constant(module, type, components);
}

/* Makes the swizzles of `read` take its `constant_mask` components from `constant`. */
static bool replace_swizzles(ir_module *module, ir_value *read, ir_value *constant, unsigned constant_mask)
{
    bool changed = false;
    for (unsigned i = 0; i < read->user_count; i++) {
        ir_value *user = ir_resolve(read->users[i]);
        struct ir_component components[IR_MAX_COMPONENTS];
        bool reads_constant = false;
        for (unsigned k = 0; user->op == IR_COMPOSE && k < user->type->components; k++) {
            ir_value *source = ir_get_operand(user, user->swizzle[k].operand);
            unsigned index = user->swizzle[k].component;
            bool is_constant = source == read && constant_mask >> index & 1;
            components[k] = (struct ir_component){is_constant ? constant : source, index};
            reads_constant |= is_constant;
        }
        if (!reads_constant)
            continue;
        ir_builder b = ir_builder_at(module, user);
        ir_replace(user, ir_compose(&b, user->type, components));
        changed = true;
    }
    return changed;
}

static bool specialize_read(struct specializer *specializer, ir_value *read)
{
    const struct fact *fact = specializer->facts[read->id];
    struct finding finding = {.rule = &rules[CONSTANT_UNIFORM],
                              .before = read,
                              .after = build_constant(specializer->module, read->type, fact)};
    if (specializer->exact_uses[read->id]) {
        bool position_only = specializer->exact_uses[read->id] == IR_FEEDS_POSITION;
        finding.kind = position_only ? FINDING_WITHHELD : FINDING_NOTE;
        finding.waits_for = position_only ? "--reorder-position" : nullptr;
        finding.message =
            "this constant uniform is still read, since folding it would round an exact value differently";
        program_report(specializer->program, specializer->module, finding);
        return false;
    }
    if (read->live & ~fact->constant_components) {
        if (!replace_swizzles(specializer->module, read, finding.after, fact->constant_components))
            return false;
        finding.after = nullptr;
    }
    program_report(specializer->program, specializer->module, finding);
    if (finding.after)
        ir_replace(read, finding.after);
    return true;
}

/* If the only dynamic index of `address` is a loop counter into an array, returns its operand index and sets
 * `length` to that of the array. Otherwise returns -1. */
static int find_counter_index(ir_module *module, const ir_value *address, uint32_t *length)
{
    const ir_type *type = address->variable->type;
    int position = -1;
    for (unsigned i = 0; i < address->operand_count; i++) {
        double index = 0;
        if (!ir_get_constant(ir_get_operand(address, i), 0, &index)) {
            if (position >= 0 || type->kind != IR_ARRAY || !is_uniform(address->operands[i]) ||
                address->operands[i]->depends < IR_ON_LOOP)
                return -1;
            position = (int)i;
            *length = type->length;
        }
        type = ir_get_part_type(module, type, (unsigned)index);
    }
    return position;
}

static ir_variable *build_table(struct specializer *specializer, ir_builder *b, ir_value *read,
                                unsigned position, uint32_t length)
{
    ir_module *module = specializer->module;
    ir_value *address = ir_get_operand(read, 0), *indices[MAX_INDICES];
    ir_value **elements = arena_new(module->arena, ir_value *, length);
    for (uint32_t element = 0; element < length; element++) {
        for (unsigned i = 0; i < address->operand_count; i++)
            indices[i] = i == position ? ir_int(module, element) : ir_get_operand(address, i);
        const struct fact *fact =
            facts_get(specializer->program->options->facts, module,
                      ir_address(b, address->variable, indices, address->operand_count));
        if (fact->constant_components != ir_get_full_mask(read->type))
            return nullptr;
        elements[element] = build_constant(module, read->type, fact);
    }
    ir_type *type = ir_new_type(module, IR_ARRAY);
    type->element = read->type;
    type->length = length;
    ir_variable *table = ir_new_variable(module, "table", type, SpvStorageClassPrivate);
    table->initializer = ir_build(b, IR_AGGREGATE, type, elements, length);
    table->precision = read->precision;
    table->read_only = true;
    return table;
}

/* Redirects `read` to a constant table, whose elements a driver sees once it unrolls the loop. */
static bool specialize_array(struct specializer *specializer, ir_value *read)
{
    ir_module *module = specializer->module;
    ir_value *address = ir_get_operand(read, 0);
    if (address->op != IR_ADDRESS || address->operand_count > MAX_INDICES ||
        get_exactness(specializer->program, read) || module->dialect.unversioned ||
        !dialect_has_version(&module->dialect, 120, 300, 40))
        return false;
    uint32_t length = 0;
    int position = find_counter_index(module, address, &length);
    if (position < 0 || length == 0 || length > MAX_TABLE_LENGTH)
        return false;
    ir_builder b = ir_builder_at(module, read);
    const char *name = ir_get_address_name(module, address);
    void **table = map_get_slot(&specializer->tables, name, strlen(name));
    if (!*table)
        *table = build_table(specializer, &b, read, (unsigned)position, length);
    if (!*table)
        return false;
    ir_value *element = ir_load(&b, ir_address(&b, *table, &address->operands[position], 1));
    program_report(specializer->program, module,
                   (struct finding){.rule = &rules[CONSTANT_ARRAY], .before = read, .after = element});
    ir_replace(read, element);
    return true;
}

static bool specialize_stage(struct program *program, ir_module *module)
{
    const struct facts *facts = program->options->facts;
    if (!facts || !facts->lines.count)
        return false;
    struct specializer specializer = {program, module, .tables = {.arena = module->arena}};
    specializer.facts = arena_new(module->arena, const struct fact *, module->value_count);
    specializer.exact_uses = arena_new(module->arena, uint8_t, module->value_count);
    ir_each (value, module) {
        const struct fact *fact = is_read(value) ? facts_get(facts, module, value) : nullptr;
        if (fact && fact->constant_components & value->live)
            specializer.facts[value->id] = fact;
    }
    find_exact_uses(&specializer);
    bool changed = false;
    ir_each (value, module) {
        if (specializer.facts[value->id])
            changed |=
                is_rule_enabled(program, &rules[CONSTANT_UNIFORM]) && specialize_read(&specializer, value);
        else if (value->op == IR_READ && is_read(value) && is_rule_enabled(program, &rules[CONSTANT_ARRAY]))
            changed |= specialize_array(&specializer, value);
    }
    /* A constant enables driver optimizations that the cost model does not count, such as unrolling. */
    program->stages[module->stage].must_emit |= changed;
    return changed;
}

const struct pass specialize_pass = {"specialize", .run_stage = specialize_stage, .rules = rules,
                                     .rule_count = COUNT_OF(rules)};
