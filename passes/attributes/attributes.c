/* Removes the attributes and components that a vertex shader never reads, and packs small ones together:
 *
 *     in vec2 uv0, uv1;   ->   in vec4 packed0;
 *
 * The shader does not show how an integer is stored. Most are bytes, which 32-bit components would widen, so
 * integers are packed only if a fact gives their range. */
#include "passes/attributes/attributes.h"

#include "passes/attributes/inputs.h"
#include "passes/ir/reserved_names.h"
#include "passes/program/stage_interface.h"
#include "passes/support/text.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_WEBGL_STRIDE = 255, GUARANTEED_ATTRIBUTES = 16, MAX_ATTRIBUTES = 64 };

const struct rule attribute_rules[ATTRIBUTE_RULE_COUNT] = {
    [RULE_UNUSED] = {"unused-attribute", "unused components need not be fetched", .flags = RULE_EXACT},
    [RULE_MERGE] = {"merge-attributes", "small attributes can share a slot and a fetch",
                    .flags = RULE_EXACT | RULE_MERGES_ATTRIBUTES},
    [RULE_COMPRESS] = {"compress-attribute", "the facts allow a smaller format"},
    [RULE_SHARED] = {"shared-packing", "a shared packing must contain every attribute in use",
                     .flags = RULE_EXACT},
};

static bool is_enabled(const struct packing *packing, enum attribute_rule rule)
{
    return is_rule_enabled(packing->program, &attribute_rules[rule]);
}

static void report_input(const struct packing *packing, const struct vertex_input *input,
                         enum finding_kind kind, enum attribute_rule rule, const char *message)
{
    struct finding finding = {.kind = kind, .rule = &attribute_rules[rule], .message = message};
    if (input && input->read)
        finding.source_location = input->read->source_location;
    program_report(packing->program, packing->module, finding);
}

static struct vertex_input *find_uses(ir_module *module)
{
    struct vertex_input *inputs = arena_new(module->arena, struct vertex_input, module->variables.count);
    ir_each (address, module) {
        if (address->op != IR_ADDRESS || address->variable->storage != SpvStorageClassInput)
            continue;
        struct vertex_input *input = &inputs[address->variable->id];
        const ir_type *type = address->variable->type;
        input->fixed |= address->operand_count || type->columns != 1 || type->bits != 32 ||
                        address->user_count != 1 || address->users[0]->op != IR_READ;
        input->read = address->users[0];
        input->live = input->read->live;
    }
    return inputs;
}

static struct vertex_source create_source(const struct packing *packing, const struct vertex_input *input)
{
    const ir_variable *variable = input->variable;
    bool is_ranged = !(input->live & ~input->fact->ranged_components);
    struct vertex_source source = {
        .name = variable->name,
        .kind = input->live ? variable->type->kind : IR_FLOAT,
        .components = input->live ? variable->type->components : 1,
        .step = input->fact->per_instance ? STEP_INSTANCE : STEP_VERTEX,
        .needs_own_slot =
            (variable->type->kind != IR_FLOAT && !is_ranged) || !is_enabled(packing, RULE_MERGE),
        .location = get_variable_location(variable),
        .semantic = get_semantic(packing->module, variable),
    };
    /* An unpacked attribute keeps its declaration, so only trailing components can be removed. */
    unsigned prefix = input->live ? (2u << (31 - __builtin_clz(input->live))) - 1 : 0;
    vertex_source_make_lossless(&source, source.needs_own_slot ? prefix : input->live);
    return source;
}

/* Orders inputs independently of their first use, which should not affect the buffer layout. */
static int compare_inputs(const void *first, const void *second)
{
    const struct vertex_input *a = first, *b = second;
    int order = a->fact->per_instance - b->fact->per_instance;
    order = order ? order : get_variable_location(a->variable) - get_variable_location(b->variable);
    return order ? order : strcmp(a->variable->name, b->variable->name);
}

static struct vertex_layout *collect_sources(struct packing *packing)
{
    struct program *program = packing->program;
    ir_module *module = packing->module;
    struct vertex_layout *layout = arena_new(program->arena, struct vertex_layout, 1);
    struct vertex_input *uses = find_uses(module);
    array_each (variable, &module->variables) {
        if ((*variable)->storage != SpvStorageClassInput || is_built_in(*variable))
            continue;
        struct vertex_input input = uses[(*variable)->id];
        input.variable = *variable;
        input.fact = facts_get_variable(program->options->facts, module, *variable);
        if (!is_enabled(packing, RULE_UNUSED) && input.live)
            input.live = ir_get_full_mask((*variable)->type);
        if (input.fixed || (!input.live && !is_enabled(packing, RULE_UNUSED)) || !(*variable)->name[0] ||
            ir_find_decoration(&(*variable)->decorations, IR_NO_MEMBER, SpvDecorationComponent)) {
            layout->reserved_locations |= (uint32_t)get_location_mask(*variable);
            layout->reserved_texcoords |= (uint32_t)get_texcoord_mask(module, *variable);
            continue;
        }
        array_push(program->arena, &packing->inputs, input);
    }
    if (packing->inputs.count)
        qsort(packing->inputs.items, packing->inputs.count, sizeof *packing->inputs.items, compare_inputs);
    array_each (input, &packing->inputs)
        array_push(program->arena, &layout->sources, create_source(packing, input));
    return layout;
}

/* Returns a prefix for packed attributes that collides with no name in `program`. */
static const char *find_free_prefix(const struct program *program)
{
    for (const char *prefix = "packed", *previous = nullptr;; previous = prefix) {
        for (enum stage stage = 0; stage < STAGE_COUNT; stage++)
            if (program->stages[stage].module)
                array_each (variable, &program->stages[stage].module->variables)
                    prefix = make_prefix_unique(program->arena, prefix, (*variable)->name);
        for (unsigned number = 0; number < MAX_ATTRIBUTES; number++) {
            const char *name = arena_printf(program->arena, "%s%u", prefix, number);
            if (!is_global_name_free(&program->stages[STAGE_VERTEX].module->dialect, name))
                prefix = make_prefix_unique(program->arena, prefix, name);
        }
        if (prefix == previous)
            return prefix;
    }
}

/* Returns a message if `layout` exceeds a limit that the original attributes need not, else null. */
static const char *find_exceeded_limit(const struct packing *packing, const struct vertex_layout *layout)
{
    const struct dialect *dialect = &packing->module->dialect;
    unsigned stride = MAX(layout->strides[STEP_VERTEX], layout->strides[STEP_INSTANCE]);
    if ((dialect->api == API_GLES || dialect->unversioned) && stride > MAX_WEBGL_STRIDE)
        return arena_printf(packing->program->arena, "a stride of %u bytes exceeds the %d that WebGL allows",
                            stride, MAX_WEBGL_STRIDE);
    int location_count = MAX(GUARANTEED_ATTRIBUTES, (int)packing->inputs.count);
    array_each (source, &layout->sources)
        location_count = MAX(location_count, source->location + 1);
    array_each (attribute, &layout->attributes)
        if (attribute->location >= location_count)
            return arena_printf(packing->program->arena,
                                "location %d exceeds the %d attributes that a device must have",
                                attribute->location, GUARANTEED_ATTRIBUTES);
    return nullptr;
}

/* Returns why `shared` cannot replace this program's `layout`, or null. May set `culprit` to an input. */
static const char *check_shared_layout(const struct packing *packing, const struct vertex_layout *layout,
                                       const struct vertex_layout *shared,
                                       const struct vertex_input **culprit)
{
    ir_module *module = packing->module;
    array_each (source, &layout->sources) {
        int index = vertex_find_source(shared, source->name);
        const struct vertex_source *stored = index < 0 ? nullptr : &shared->sources.items[index];
        bool is_missing = !stored || source->used & ~vertex_get_decoded_mask(stored);
        if (!source->used || (!is_missing && stored->kind == source->kind))
            continue;
        *culprit = &packing->inputs.items[source - layout->sources.items];
        const char *problem = !is_missing              ? "has another type for"
                              : stored && stored->used ? "lacks components of"
                                                       : "lacks";
        return arena_printf(module->arena, "the shared packing %s the attribute '%s'", problem, source->name);
    }
    array_each (attribute, &shared->attributes)
        if (get_slot_mask(attribute->location, 1) & layout->reserved_locations ||
            get_slot_mask(get_texcoord_index(attribute->semantic), 1) & layout->reserved_texcoords ||
            (attribute->packed && (find_variable(module, attribute->name) ||
                                   !is_global_name_free(&module->dialect, attribute->name))))
            return arena_printf(module->arena,
                                "the shared packing's '%s' has a name or location that is in use",
                                attribute->name);
    if (!charge_error(packing, shared))
        return "the shared packing has formats that this program's facts and error budget do not allow";
    return nullptr;
}

static ir_variable *declare_attribute(const struct packing *packing, const struct vertex_attribute *attribute,
                                      enum ir_kind kind)
{
    ir_module *module = packing->module;
    ir_variable *variable = find_variable(module, attribute->name);
    if (variable)
        return variable;
    variable = ir_new_variable(module, attribute->name, ir_get_vector_type(module, kind, attribute->count),
                               SpvStorageClassInput);
    variable->added = variable->read_only = true;
    if (attribute->location >= 0)
        ir_set_decoration(module, &variable->decorations, IR_NO_MEMBER, SpvDecorationLocation,
                          attribute->location);
    if (attribute->semantic)
        set_semantic(module, variable, attribute->semantic);
    return variable;
}

/* Unfolds the lower half of the octahedron, and normalizes the result. */
static ir_value *decode_octahedral(ir_builder *b, ir_value *square)
{
    ir_value *zero = ir_float(b->module, 0), *size = ir_op1(b, IR_ABS, square);
    ir_value *z = ir_op2(b, IR_SUB, ir_op2(b, IR_SUB, ir_float(b->module, 1), ir_component(b, size, 0)),
                         ir_component(b, size, 1));
    ir_value *fold = ir_op2(b, IR_MAX, ir_op1(b, IR_NEG, z), zero), *parts[3] = {[2] = z};
    for (unsigned i = 0; i < 2; i++) {
        ir_value *component = ir_component(b, square, i);
        parts[i] =
            ir_op2(b, IR_ADD, component,
                   ir_op3(b, IR_SELECT, ir_op2(b, IR_LT, component, zero), fold, ir_op1(b, IR_NEG, fold)));
    }
    return ir_op1(b, IR_NORMALIZE, ir_concat(b, ir_get_vector_type(b->module, IR_FLOAT, 3), parts, 3));
}

/* Replaces `read` by the decoded components of `attribute` from index `first` on. */
static void replace_read(const struct packing *packing, ir_value *read, const struct vertex_source *source,
                         const struct vertex_attribute *attribute, unsigned first)
{
    ir_builder b = ir_builder_at(packing->module, read);
    b.precision = IR_HIGH;
    ir_value *slot =
        ir_load(&b, ir_address(&b, declare_attribute(packing, attribute, source->kind), nullptr, 0));
    ir_value *value = ir_slice(&b, slot, first, (unsigned)__builtin_popcount(source->used));
    if (source->scale != 1)
        value = ir_op2(&b, IR_MUL, value, ir_float(b.module, source->scale));
    if (source->bias != 0)
        value = ir_op2(&b, IR_ADD, value, ir_float(b.module, source->bias));
    if (source->octahedral)
        value = decode_octahedral(&b, value);
    struct ir_component components[4];
    unsigned next = 0;
    ir_each_component (component, vertex_get_decoded_mask(source))
        components[component] = (struct ir_component){value, next++};
    substitute_components(&b, read, read->live, components);
}

/* Rewrites `input` for `layout`. Returns whether its declaration or storage changes. */
static bool rewrite_input(const struct packing *packing, const struct vertex_layout *layout,
                          const struct vertex_input *input)
{
    struct arena *arena = packing->program->arena;
    ir_variable *variable = input->variable;
    if (!input->live) {
        const char *message = arena_printf(arena, "%s is never read", variable->name);
        report_input(packing, input, FINDING_REWRITE, RULE_UNUSED, message);
        remove_variable(variable);
        return true;
    }
    int index = vertex_find_source(layout, variable->name);
    const struct vertex_source *source = &layout->sources.items[index];
    bool narrower = ir_get_full_mask(variable->type) & ~vertex_get_decoded_mask(source);
    if (narrower)
        report_input(packing, input, FINDING_REWRITE, RULE_UNUSED,
                     arena_printf(arena, "%s: only %d of %u components are read", variable->name,
                                  __builtin_popcount(input->live), variable->type->components));
    array_each (attribute, &layout->attributes)
        for (unsigned first = 0; first < attribute->count; first++) {
            if (attribute->components[first].source != index)
                continue;
            if (!attribute->packed &&
                (attribute->location < 0 || attribute->location == get_variable_location(variable)))
                return narrower || vertex_formats[source->format].bits < 32;
            if (attribute->count > (unsigned)__builtin_popcount(source->used))
                report_input(packing, input, FINDING_REWRITE, RULE_MERGE,
                             arena_printf(arena, "%s is part of %s", variable->name, attribute->name));
            remove_variable(variable);
            replace_read(packing, input->read, source, attribute, first);
            return true;
        }
    return narrower;
}

static bool run_attributes(struct program *program)
{
    const struct pass_options *options = program->options;
    ir_module *module = program->stages[STAGE_VERTEX].module;
    program->attributes = nullptr;
    if (!options->host || !options->pack_attributes || !module || module->dialect.fixed_output)
        return false;

    struct packing packing = {.program = program, .module = module, .prefix = find_free_prefix(program)};
    struct vertex_layout *layout = collect_sources(&packing);
    const struct vertex_input *culprit = nullptr;
    if (options->shared_layout) {
        const char *error = check_shared_layout(&packing, layout, options->shared_layout, &culprit);
        if (error) {
            report_input(&packing, culprit, FINDING_ERROR, RULE_SHARED, error);
            return false;
        }
        *layout = *options->shared_layout;
    } else {
        vertex_plan_layout(program->arena, layout, packing.prefix);
        if (is_enabled(&packing, RULE_COMPRESS))
            compress_sources(&packing, layout);
    }
    const char *limit = find_exceeded_limit(&packing, layout);
    if (limit) {
        report_input(&packing, nullptr, options->shared_layout ? FINDING_ERROR : FINDING_NOTE, RULE_MERGE,
                     arena_printf(program->arena, "attributes are not packed: %s", limit));
        return false;
    }
    program->attributes = layout;
    bool changed = false;
    array_each (input, &packing.inputs)
        changed |= rewrite_input(&packing, layout, input);
    program->stages[STAGE_VERTEX].must_emit |= changed;
    return changed;
}

const struct pass attributes_pass = {"pack-attributes", .run_program = run_attributes,
                                     .rules = attribute_rules, .rule_count = ATTRIBUTE_RULE_COUNT};
