#include "driver/render/assumptions.h"

#include "driver/render/readback.h"
#include "driver/support/names.h"
#include "passes/program/facts/facts.h"

#include <math.h>

struct render_assumptions {
    struct facts *facts;
    bool stages[STAGE_COUNT];
    bool has_varying_facts, has_size_facts, needs_texel_centers, has_centered_textures;
    unsigned size[2];
};

/* Returns whether the fact on `line` is about a scalar. A scalar that gives the size of both axes requires a
 * square texture. */
static bool is_scalar_fact(struct arena *arena, const struct prepared_program *program, const char *line)
{
    const char *name = source_find_match(arena, line, "uniform[ \t]+([[:alnum:]_]+)");
    for (const struct prepared_stage *stage = program->stages; name && stage < program->stages + STAGE_COUNT;
         stage++)
        if (stage->lowered && source_has_word(stage->code, arena_printf(arena, "float %s", name)))
            return true;
    return source_find_match(arena, line, "\\.[xyzw][ \t]");
}

static struct facts *parse_facts(struct arena *arena, const struct prepared_program *program)
{
    struct facts *facts = facts_create(arena, path_get_file_name(program->source->stem));
    const struct render_options *options = program->options;
    for (size_t i = 0; i < options->fact_count; i++)
        facts_add_file(facts, options->facts[i].name, options->facts[i].bytes, options->facts[i].size);
    for (enum stage stage = 0; stage < STAGE_COUNT; stage++) {
        if (!program->stages[stage].lowered)
            continue;
        array_each (pragma, &program->stages[stage].lowered->unit.pragmas)
            facts_add_pragma(facts, stage, pragma->source_location.file, pragma->source_location.line,
                             pragma->text);
    }
    if (facts->errors.count)
        arena_fail(arena, "%s:%u: %s", facts->errors.items->file, facts->errors.items->line,
                   facts->errors.items->message);
    return facts;
}

const struct render_assumptions *assumptions_read_facts(struct arena *arena,
                                                        const struct prepared_program *program,
                                                        unsigned width, unsigned height)
{
    struct render_assumptions *assumptions = arena_new(arena, struct render_assumptions, 1);
    *assumptions = (struct render_assumptions){parse_facts(arena, program), .size = {width, height}};
    for (int stage = 0; stage < STAGE_COUNT; stage++)
        assumptions->stages[stage] = program->stages[stage].lowered;
    array_each (line, &assumptions->facts->lines) {
        assumptions->has_varying_facts |= line->stages && source_has_word(line->text, "varying");
        assumptions->has_size_facts |=
            line->stages && (strstr(line->text, "-of") || strstr(line->text, "centred"));
        assumptions->has_centered_textures |= line->stages && source_has_word(line->text, "centred");
        assumptions->needs_texel_centers |= line->stages && strstr(line->text, "centre");
        if (line->stages && strstr(line->text, "size-of") && is_scalar_fact(arena, program, line->text))
            assumptions->size[1] = width;
    }
    return assumptions->facts->lines.count ? assumptions : nullptr;
}

bool assumptions_constrain_varyings(const struct render_assumptions *assumptions)
{
    return assumptions && assumptions->has_varying_facts;
}

bool assumptions_need_texel_centers(const struct render_assumptions *assumptions)
{
    return assumptions && assumptions->needs_texel_centers;
}

static bool has_constraints(const struct fact *fact)
{
    bool measured = false;
    for (int i = 0; i < 4 * MEASURE_COUNT; i++)
        measured |= fact->measures[i / 4][i % 4].textures != nullptr;
    return measured || fact->ranged_components || fact->unit_components || fact->axis_components ||
           fact->format || fact->size[0] || fact->filter || fact->wrap || fact->single_level;
}

/* Returns the first non-empty fact about `name` in any stage, or an empty fact. A pragma belongs to one
 * stage, but an input has the same value in all stages. */
static const struct fact *find_fact(const struct render_assumptions *assumptions, enum fact_subject subject,
                                    const char *name, unsigned components)
{
    static const struct fact empty_fact;
    for (int stage = 0; assumptions && stage < STAGE_COUNT; stage++) {
        const struct fact *fact =
            facts_get_by_name(assumptions->facts, (enum stage)stage, subject, name, components);
        if (assumptions->stages[stage] && has_constraints(fact))
            return fact;
    }
    return &empty_fact;
}

/* Returns the size in texels, along `axis`, of the first texture in the comma-separated list `textures`. */
static double get_texture_extent(const struct render_assumptions *assumptions, const char *textures,
                                 unsigned axis)
{
    const char *first = arena_copy(assumptions->facts->arena, textures, strcspn(textures, ","));
    unsigned stated_size = find_fact(assumptions, FACT_TEXTURE, first, 4)->size[axis % AXIS_BOTH];
    return stated_size ? stated_size : assumptions->size[axis == 1];
}

/* Maps `fraction` from [0, 1] to the range of `component`. A bound that is infinite, or is only the limit of
 * a float format, is replaced by a small one. */
static double map_to_range(const struct fact *fact, unsigned component, double fraction)
{
    double low = fact->low[component], high = fact->high[component];
    low = low > -65000 ? low : fmin(high, 0) - 2;
    high = high < 65000 ? high : fmax(low, 0) + 4;
    return low + (high - low) * fmin(fmax(fraction, 0), 1);
}

static unsigned apply_range_and_length(const struct fact *fact, unsigned components, uint64_t hash,
                                       double *values)
{
    double squares = 0;
    for (unsigned component = 0; component < components; component++) {
        /* The interval is widened and clamped, so that some values equal the bounds. */
        if (fact->ranged_components >> component & 1)
            values[component] =
                map_to_range(fact, component, 1.2 * scene_hash_to_fraction(hash, component) - 0.1);
        else if (fact->unit_components >> component & 1)
            values[component] = 2 * scene_hash_to_fraction(hash, component) - 0.9;
        values[component] =
            fact->constant_components >> component & 1 ? fact->low[component] : values[component];
        squares += fact->unit_components >> component & 1 ? values[component] * values[component] : 0;
    }
    for (unsigned component = 0; component < components && squares > 0; component++)
        values[component] /= fact->unit_components >> component & 1 ? sqrt(squares) : 1;
    int nonzero_index = (int)(scene_hash_to_fraction(hash, 30) * __builtin_popcount(fact->axis_components));
    for (unsigned component = 0; component < components; component++)
        if (fact->axis_components >> component & 1)
            values[component] = nonzero_index-- != 0                                                  ? 0
                                : fact->low[component] >= 0 || scene_hash_to_fraction(hash, 31) < 0.7 ? 1
                                                                                                      : -1;
    return fact->ranged_components | fact->unit_components | fact->axis_components;
}

unsigned assumptions_constrain_uniform(const struct render_assumptions *assumptions, const char *name,
                                       struct render_shape shape, uint64_t hash,
                                       double values[MAX_SHAPE_COMPONENTS])
{
    if (!assumptions)
        return 0;
    unsigned components = shape.rows * shape.columns;
    const struct fact *fact = find_fact(assumptions, FACT_UNIFORM, name, components);
    unsigned constrained_mask = apply_range_and_length(fact, components, hash, values);
    for (unsigned component = 0; component < MIN(components, 4); component++)
        for (int measure = 0; measure < MEASURE_TEXEL_CENTER; measure++) {
            const char *textures = fact->measures[measure][component].textures;
            unsigned axis = fact->measures[measure][component].axis;
            if (!textures)
                continue;
            double size = get_texture_extent(assumptions, textures, axis);
            values[component] = measure == MEASURE_SIZE ? size : 1 / size;
            if (measure == MEASURE_TEXEL_STEP)
                values[component] *= axis != (scene_hash_to_fraction(hash, 20) < 0.5) ? 0
                                     : scene_hash_to_fraction(hash, 21) < 0.7         ? 1
                                                                                      : -1;
            constrained_mask |= 1u << component;
        }
    return constrained_mask;
}

unsigned assumptions_constrain_vertex(const struct render_assumptions *assumptions, const char *name,
                                      struct render_shape shape, uint64_t hash, unsigned point,
                                      double values[MAX_SHAPE_COMPONENTS])
{
    if (!assumptions)
        return 0;
    unsigned components = shape.rows * shape.columns;
    bool attribute = assumptions->stages[STAGE_VERTEX];
    const struct fact *fact =
        find_fact(assumptions, attribute ? FACT_ATTRIBUTE : FACT_VARYING, name, components);
    /* Interpolation preserves unit length only if the varying is the same at every vertex. */
    bool constant = !attribute && fact->unit_components;
    unsigned constrained_mask =
        apply_range_and_length(fact, components, constant ? hash : hash_mix(hash, point + 1), values);
    for (unsigned component = 0; component < MIN(components, 4); component++) {
        /* No fact can state that an attribute lies on texel centers. If a varying must, every attribute is
         * treated as the texture coordinate of a full-screen pass. */
        bool implied = (attribute ? assumptions->needs_texel_centers : assumptions->has_centered_textures) &&
                       component < 2 && !fact->unit_components;
        const char *textures = implied ? "*" : fact->measures[MEASURE_TEXEL_CENTER][component].textures;
        unsigned axis = implied ? component : fact->measures[MEASURE_TEXEL_CENTER][component].axis;
        if (!textures || shape.kind != NUMBER_FLOAT)
            continue;
        unsigned step = axis ? point / MESH_SIDE : point % MESH_SIDE;
        values[component] = (double)step * RENDER_TARGET_SIZE / (MESH_SIDE - 1) /
                            get_texture_extent(assumptions, textures, axis);
        constrained_mask |= 1u << component;
    }
    return constrained_mask;
}

void assumptions_constrain_texture(const struct render_assumptions *assumptions,
                                   struct scene_texture *texture)
{
    const struct fact *fact = find_fact(assumptions, FACT_TEXTURE, texture->name, 4);
    if (fact->size[0] || (assumptions && assumptions->has_size_facts)) {
        texture->width = fact->size[0] ? fact->size[0] : assumptions->size[0];
        texture->height = fact->size[1] ? fact->size[1] : assumptions->size[1];
    }
    if (fact->single_level)
        texture->levels = 1;
    texture->nearest = fact->filter == FILTER_NEAREST;
    switch (fact->wrap) {
    case WRAP_CLAMP: texture->wrap = TEXTURE_CLAMP; break;
    case WRAP_REPEAT: texture->wrap = TEXTURE_REPEAT; break;
    case WRAP_MIRROR: texture->wrap = TEXTURE_MIRROR; break;
    case WRAP_BORDER: texture->wrap = TEXTURE_BORDER; break;
    case WRAP_UNKNOWN: break;
    }
}

bool assumptions_constrain_texels(const struct render_assumptions *assumptions, const char *name,
                                  float *texels, size_t count)
{
    const struct fact *fact = find_fact(assumptions, FACT_TEXTURE, name, 4);
    const struct texel_format *format = fact->format;
    double steps = format && format->kind == TEXEL_UNORM ? ldexp(1, format->bits) - 1 : 0;
    for (size_t i = 0; i < 4 * count && (format || fact->ranged_components); i++) {
        unsigned component = i % 4;
        double value = fact->ranged_components >> component & 1
                           ? map_to_range(fact, component, 1.3 * texels[i] - 0.15)
                           : texels[i];
        if (format && !format->depth && component >= format->channels)
            value = component == 3;
        texels[i] = (float)(steps > 0 ? round(value * steps) / steps : value);
    }
    return format || fact->ranged_components;
}
