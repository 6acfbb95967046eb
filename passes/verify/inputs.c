#include "passes/verify/inputs.h"

#include "passes/ir/primitive.h"

#include <math.h>
#include <string.h>

double hash_to_unit(uint64_t hash, uint64_t salt)
{
    return (double)(hash_mix(hash_mix(hash, salt), 0x51ed270b) >> 11) * 0x1p-53;
}

unsigned get_texture_size(const struct fact *texture, unsigned axis)
{
    static const unsigned defaults[] = {64, 64, 4};
    axis = axis == AXIS_BOTH ? 0 : axis;
    return texture->size[axis] ? texture->size[axis] : defaults[axis];
}

double fit_to_range(const struct fact *fact, unsigned component, double number)
{
    double low = fact->low[component], high = fact->high[component];
    if (!(fact->ranged_components >> component & 1) || (number >= low && number <= high))
        return number;
    double span = fmin(high - low, fmax(4, fabs(number < low ? low : high)));
    double offset = isinf(number) ? 0 : span * (fabs(number) - floor(fabs(number)));
    return number < low ? low + offset : high - offset;
}

static uint64_t hash_name(enum fact_subject subject, const char *name)
{
    return hash_mix(hash_bytes(name, strlen(name)), subject);
}

struct input_record {
    size_t ordinal;
    bool has_target;
    uint64_t target_seed;
    struct input_target target;
};

/* Finds or adds the record of `name` without its array indices, which it hashes into `index_hash`. */
static struct input_record *find_record(struct map *registry, const char *name, uint64_t *index_hash)
{
    uint64_t key = 0;
    bool is_index = false;
    for (*index_hash = 0; *name; name++) {
        is_index = *name == '[' || (is_index && *name != ']');
        uint64_t *hash = is_index ? index_hash : &key;
        *hash = hash_mix(*hash, (unsigned char)*name);
    }
    struct input_record **record = (struct input_record **)map_get_slot(registry, &key, sizeof key);
    if (!*record) {
        *record = arena_new(registry->arena, struct input_record, 1);
        (*record)->ordinal = registry->count;
    }
    return *record;
}

void inputs_set_target(struct shader_inputs *inputs, const char *name, struct input_target target)
{
    uint64_t index_hash;
    struct input_record *record = find_record(inputs->registry, name, &index_hash);
    if (!record->has_target || record->target_seed != inputs->seed)
        *record = (struct input_record){record->ordinal, true, inputs->seed, target};
}

struct input_source find_input_source(const struct shader_inputs *inputs, enum fact_subject subject,
                                      const char *name)
{
    if (!inputs->registry)
        return (struct input_source){hash_name(subject, name), nullptr};
    uint64_t index_hash;
    const struct input_record *record = find_record(inputs->registry, name, &index_hash);
    bool has_target = record->has_target && record->target_seed == inputs->seed && !inputs->ignores_targets &&
                      strncmp(name, "gl_", 3) != 0;
    return (struct input_source){hash_mix(index_hash, record->ordinal),
                                 has_target ? &record->target : nullptr};
}

static double get_target_component(const struct input_target *target, const ir_type *type, unsigned component,
                                   double noise)
{
    unsigned row = component % type->rows, column = component / type->rows;
    bool is_translation = target->is_transposed ? row == type->rows - 1u : column == type->columns - 1u;
    if (type->columns == 1 || (is_translation && row != column && target->number != 1))
        return target->number + target->jitter * noise;
    return row == column && target->number != 0;
}

void inputs_override(struct shader_inputs *inputs, enum fact_subject subject, const char *name,
                     const ir_scalar *components, unsigned count)
{
    uint64_t key = hash_name(subject, name);
    ir_scalar *copy = arena_new(inputs->overrides.arena, ir_scalar, IR_MAX_COMPONENTS);
    *map_get_slot(&inputs->overrides, &key, sizeof(key)) =
        memcpy(copy, components, count * sizeof(*components));
}

const ir_scalar *inputs_get_override(const struct shader_inputs *inputs, enum fact_subject subject,
                                     const char *name)
{
    if (!inputs->overrides.count)
        return nullptr;
    uint64_t key = hash_name(subject, name);
    return map_get(&inputs->overrides, &key, sizeof(key));
}

static double get_random_component(enum input_style style, const ir_type *type, unsigned component,
                                   double noise)
{
    if (type->kind == IR_BOOL)
        return noise < 0.6;
    if (type->kind != IR_FLOAT)
        return style == INPUTS_SIGNED ? floor(4 * noise) : 1 + (noise < 0.3);
    if (style == INPUTS_SIGNED)
        return 4 * noise - 2;
    if (type->columns > 1)
        return (component / type->rows == component % type->rows) + 0.4 * (noise - 0.5);
    return 0.2 + 0.8 * noise;
}

/* Returns the size of the texture of which `component` is `measure`, or 0 if there is none. */
static double get_measured_size(const struct shader_inputs *inputs, const struct fact *fact,
                                unsigned component, enum fact_measure measure)
{
    if (component >= 4 || !fact->measures[measure][component].textures)
        return 0;
    for (unsigned stage = 0; inputs->stages && stage < STAGE_COUNT; stage++) {
        ir_module *module = inputs->stages[stage];
        for (size_t i = 0; module && i < module->variables.count; i++) {
            const ir_variable *variable = module->variables.items[i];
            int axis = facts_find_axis(fact, component, measure, variable->name);
            if (variable->type->kind == IR_HANDLE && axis >= 0)
                return get_texture_size(facts_get_variable(inputs->facts, module, variable), (unsigned)axis);
        }
    }
    return get_texture_size(&(struct fact){}, fact->measures[measure][component].axis);
}

static void apply_measures(const struct shader_inputs *inputs, const struct fact *fact, unsigned component,
                           unsigned neighbor, double *number)
{
    unsigned selector = (unsigned)inputs->seed + inputs->style;
    for (enum fact_measure measure = 0; measure < MEASURE_COUNT; measure++) {
        double extent = get_measured_size(inputs, fact, component, measure);
        if (extent == 0)
            continue;
        unsigned axis = fact->measures[measure][component].axis;
        if (measure == MEASURE_SIZE)
            *number = extent;
        else if (measure == MEASURE_TEXEL_SIZE)
            *number = 1 / extent;
        else if (measure == MEASURE_TEXEL_STEP)
            *number = axis != selector % 2 ? 0 : (selector & 2 ? -1 : 1) / extent;
        else
            *number =
                (floor(hash_to_unit(selector, axis) * (extent - 1)) + 0.5 + (neighbor == axis + 1)) / extent;
    }
}

static void apply_facts(const struct shader_inputs *inputs, const struct fact *fact, unsigned count,
                        unsigned neighbor, double *numbers)
{
    double square = 0;
    for (unsigned component = 0; component < count; component++) {
        if (fact->unit_components >> component & 1 &&
            ((numbers[component] == 0 && square == 0) || isinf(numbers[component])))
            numbers[component] = 0.5;
        numbers[component] = fit_to_range(fact, component, numbers[component]);
        apply_measures(inputs, fact, component, neighbor, &numbers[component]);
        square += fact->unit_components >> component & 1 ? numbers[component] * numbers[component] : 0;
    }
    ir_each_component (component, fact->unit_components)
        numbers[component] /= sqrt(square);
    unsigned axis_count = (unsigned)__builtin_popcount(fact->axis_components);
    unsigned skip = (unsigned)(inputs->seed + inputs->style) % MAX(axis_count, 1);
    ir_each_component (component, fact->axis_components)
        numbers[component] = skip-- ? 0 : numbers[component] < 0 ? -1 : 1;
}

void inputs_get(const struct shader_inputs *inputs, struct input_name name, const ir_type *type,
                unsigned invocation, ir_scalar *components)
{
    const ir_scalar *chosen = inputs_get_override(inputs, name.subject, name.name);
    if (chosen) {
        memcpy(components, chosen, type->components * sizeof(*components));
        return;
    }
    bool has_facts = inputs->facts && inputs->facts->lines.count;
    bool is_uniform = name.subject == FACT_UNIFORM, is_pixel = name.stage == STAGE_FRAGMENT;
    if (is_uniform ||
        (has_facts && facts_get_by_name(inputs->facts, name.stage, name.subject, name.name, type->components)
                          ->per_instance))
        invocation = 0;
    /* Typical values lie within the ranges of the built-ins. */
    enum input_style style = strncmp(name.name, "gl_", 3) == 0 ? INPUTS_TYPICAL : inputs->style;
    struct input_source source = find_input_source(inputs, name.subject, name.name);
    uint64_t hash = hash_mix(hash_mix(source.hash, inputs->seed), style);
    hash = hash_mix(hash, is_pixel ? 0 : invocation);
    bool is_zero = style == INPUTS_ZEROS && hash_to_unit(hash, IR_MAX_COMPONENTS) < 1 / 3.0;

    double numbers[IR_MAX_COMPONENTS] = {};
    for (unsigned component = 0; component < type->components && !is_zero; component++) {
        double noise = hash_to_unit(hash, component);
        if (is_pixel && invocation && type->kind == IR_FLOAT)
            noise += 0.02 * (hash_to_unit(hash + invocation, component) - noise);
        double number = source.target && type->kind == IR_FLOAT
                            ? get_target_component(source.target, type, component, noise)
                            : get_random_component(style, type, component, noise);
        double half = inputs->fits_half && type->kind == IR_FLOAT ? round_to_width(number, 16) : number;
        numbers[component] = isinf(half) ? number : half;
    }
    /* A pragma applies to one stage, but all stages must read the same value of a uniform. */
    for (enum stage stage = 0; has_facts && stage < STAGE_COUNT; stage++)
        if (is_uniform || stage == name.stage)
            apply_facts(inputs,
                        facts_get_by_name(inputs->facts, stage, name.subject, name.name, type->components),
                        type->components, is_pixel ? invocation : 0, numbers);
    for (unsigned component = 0; component < type->components; component++)
        components[component] = scalar_from_number(numbers[component], get_scalar_type(type));
}
