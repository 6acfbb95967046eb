/* Chooses smaller vertex formats. Each needs a fact that bounds the attribute, and a bound on the resulting
 * pixel error. So a lossy format needs the fragment stage, which is known only under --link.
 *
 * Fetching a slot costs more than its bytes do, and a slot has one format. So the sources of a slot change
 * together, and no change may add a slot. */
#include "passes/analysis/error/propagation.h"
#include "passes/attributes/inputs.h"
#include "passes/program/stage_boundary.h"
#include "passes/support/text.h"

#include <float.h>

/* An octahedral error of e moves a vector of length at least 1 / sqrt(3) by at most e * sqrt(6). */
constexpr double OCTAHEDRAL_GAIN = 4.25;

enum coding_method { DIRECT, SCALED, OCTAHEDRAL };

struct coding {
    enum vertex_format format;
    enum coding_method method; /* the most complex one that a source may use */
};

/* In order of decoding cost; the first wins a tie. */
static const struct coding codings[] = {
    {FORMAT_UNORM8, DIRECT},  {FORMAT_SNORM8, DIRECT},  {FORMAT_UNORM8, SCALED},
    {FORMAT_UNORM10, SCALED}, {FORMAT_UNORM16, DIRECT}, {FORMAT_SNORM16, DIRECT},
    {FORMAT_FLOAT16, DIRECT}, {FORMAT_UNORM16, SCALED}, {FORMAT_UNORM16, OCTAHEDRAL},
    {FORMAT_UINT8, DIRECT},   {FORMAT_SINT8, DIRECT},   {FORMAT_UINT16, DIRECT},
    {FORMAT_SINT16, DIRECT},
};

static struct range get_bounds(const struct vertex_input *input)
{
    const struct fact *fact = input->fact;
    struct range all = {.low = INFINITY, .high = -INFINITY};
    ir_each_component (component, input->live) {
        double limit = fact->unit_components >> component & 1 ? 1 : INFINITY;
        bool ranged = fact->ranged_components >> component & 1;
        all.low = fmin(all.low, ranged ? fmax(fact->low[component], -limit) : -limit);
        all.high = fmax(all.high, ranged ? fmin(fact->high[component], limit) : limit);
    }
    return all;
}

static bool supports_format(const struct dialect *dialect, enum vertex_format format)
{
    if (dialect->api == API_VULKAN)
        return true;
    switch (format) {
    case FORMAT_SNORM8:
    case FORMAT_SNORM16: /* older GL converts these to floats differently */
        return dialect_has_version(dialect, 420, 300, 40);
    case FORMAT_UNORM10: return dialect_has_version(dialect, 330, 300, 40);
    case FORMAT_FLOAT16: return dialect_has_version(dialect, 130, 300, 40);
    default: /* optional in Direct3D 9 */
        return dialect->api != API_DIRECT3D || dialect_has_version(dialect, 0, 0, 40);
    }
}

/* Returns a bound on the error of encoding and decoding a component, or infinity if it may not fit. */
static double get_storage_error(const struct vertex_input *input, const struct vertex_source *source)
{
    const struct format_info *format = &vertex_formats[source->format];
    struct range bounds = get_bounds(input);
    double size = fmax(-bounds.low, bounds.high), largest = format_get_max(source->format, 0);
    if (format->bits == 32)
        return 0;
    if (format->kind == CLASS_INTEGER)
        return bounds.low >= (format->is_signed ? -largest - 1 : 0) && bounds.high <= largest ? 0 : INFINITY;
    if (format->kind == CLASS_FLOAT)
        return size <= HALF_MAX ? fmax(size, HALF_MIN_NORMAL) * 0x1p-11 : INFINITY;
    double half_step = source->scale / largest / 2;
    if (source->octahedral)
        return input->fact->unit_components == 7 ? half_step * OCTAHEDRAL_GAIN : INFINITY;
    double low = source->bias - (format->is_signed ? source->scale : 0),
           high = (double)source->bias + source->scale;
    return half_step + fmax(0, fmax(low - bounds.low, bounds.high - high)) + size * 2 * FLT_EPSILON;
}

/* Returns a bound on the pixel error that `attribute_errors`, by id, cause. */
static double get_pixel_error(const struct packing *packing, const double *attribute_errors)
{
    struct program *program = packing->program;
    if (!program->options->link || find_next_stage(program, STAGE_VERTEX) != STAGE_FRAGMENT)
        return INFINITY;
    double *stored = arena_new(program->arena, double, packing->module->value_count);
    struct error_sources sources = {.added = attribute_errors, .stored = stored};
    struct ranges *ranges = analyze_ranges(program, packing->module);
    double untracked = predict_error(program, packing->module, ranges, sources).error;
    const struct stage_boundary *boundary = find_boundary(program, STAGE_VERTEX);
    ir_module *fragment = boundary->consumer;
    double *added = arena_new(program->arena, double, fragment->value_count);
    array_each (varying, &boundary->varyings) {
        bool is_tracked = varying_is_free(varying) && !boundary->aliased;
        array_each (store, &varying->stores)
            untracked += is_tracked ? 0 : stored[(*store)->id];
        array_each (part, &varying->parts)
            if ((*part)->read)
                added[(*part)->read->id] = stored[(*part)->store->id];
    }
    if (untracked > 0)
        return INFINITY;
    sources = (struct error_sources){.added = added};
    return predict_error(program, fragment, analyze_ranges(program, fragment), sources).error;
}

static double get_layout_error(const struct packing *packing, const struct vertex_layout *layout)
{
    double *errors = arena_new(packing->program->arena, double, packing->module->value_count), max_error = 0;
    array_each (input, &packing->inputs) {
        if (!input->live)
            continue;
        int index = vertex_find_source(layout, input->variable->name);
        errors[input->read->id] = get_storage_error(input, &layout->sources.items[index]);
        max_error = fmax(max_error, errors[input->read->id]);
    }
    if (max_error == 0)
        return 0;
    return isfinite(max_error) && !packing->program->options->exact ? get_pixel_error(packing, errors)
                                                                    : INFINITY;
}

static bool fits_budget(const struct program *program, double error)
{
    return error == 0 || error <= get_error_budget(program) - program->used_error_budget;
}

bool charge_error(const struct packing *packing, const struct vertex_layout *layout)
{
    double error = get_layout_error(packing, layout);
    if (!fits_budget(packing->program, error))
        return false;
    packing->program->used_error_budget += error;
    return true;
}

static bool is_bounded(const struct vertex_input *input)
{
    return isfinite(get_max_abs(get_bounds(input)));
}

/* Applies `coding` to `source`. Returns false if it cannot represent `input`. */
static bool set_coding(const struct vertex_input *input, struct vertex_source *source, struct coding coding)
{
    const struct format_info *format = &vertex_formats[coding.format];
    if (!is_bounded(input) || source->kind != format_get_kind(coding.format) ||
        (format->bits == 10 && input->live != 7))
        return false;
    struct range bounds = get_bounds(input);
    vertex_source_make_lossless(source, vertex_get_decoded_mask(source));
    source->format = coding.format;
    if (coding.method == OCTAHEDRAL && input->live == 7 && input->fact->unit_components == 7) {
        source->octahedral = true;
        source->used = 3;
        bounds = (struct range){.low = -1, .high = 1};
    }
    if (format->kind != CLASS_NORMALIZED || (bounds.high <= 1 && bounds.low >= (format->is_signed ? -1 : 0)))
        return true;
    source->bias = (float)bounds.low;
    source->scale = (float)(bounds.high - bounds.low);
    return coding.method != DIRECT && isnormal(source->scale) && isfinite(source->bias);
}

static unsigned sum_strides(const struct vertex_layout *layout)
{
    return layout->strides[STEP_VERTEX] + layout->strides[STEP_INSTANCE];
}

/* Gives the sources of `components` the coding that saves the most bytes, if any saves. */
static void compress_slot(const struct packing *packing, struct vertex_layout *layout,
                          const struct vertex_component *components, unsigned count)
{
    struct arena *arena = packing->program->arena;
    for (size_t c = 0; c < COUNT_OF(codings); c++) {
        struct vertex_layout candidate = *layout;
        candidate.sources.items =
            arena_copy(arena, layout->sources.items, layout->sources.count * sizeof *layout->sources.items);
        bool is_valid = supports_format(&packing->module->dialect, codings[c].format);
        for (unsigned i = 0; i < count && is_valid; i++)
            is_valid = set_coding(&packing->inputs.items[components[i].source],
                                  &candidate.sources.items[components[i].source], codings[c]);
        if (!is_valid)
            continue;
        vertex_plan_layout(arena, &candidate, packing->prefix);
        if (candidate.attributes.count <= layout->attributes.count &&
            sum_strides(&candidate) < sum_strides(layout) &&
            fits_budget(packing->program, get_layout_error(packing, &candidate)))
            *layout = candidate;
    }
}

static void report_format(const struct packing *packing, const struct vertex_input *input,
                          const struct vertex_source *source)
{
    struct program *program = packing->program;
    struct finding finding = {.rule = &attribute_rules[RULE_COMPRESS],
                              .source_location = input->read->source_location};
    if (vertex_formats[source->format].bits < 32) {
        finding.message =
            arena_printf(program->arena, "%s is stored as %s%s", source->name,
                         source->octahedral ? "octahedral " : "", vertex_formats[source->format].name);
    } else if (source->kind == IR_FLOAT && !program->options->link) {
        finding.kind = FINDING_WITHHELD;
        finding.waits_for = "--link";
        finding.message = arena_printf(
            program->arena, "%s may fit a smaller format, if the fragment stage is known", source->name);
    } else {
        return;
    }
    program_report(program, packing->module, finding);
}

void compress_sources(const struct packing *packing, struct vertex_layout *layout)
{
    const struct vertex_layout lossless = *layout;
    array_each (slot, &lossless.attributes)
        compress_slot(packing, layout, slot->components, slot->count);
    /* A source that its slot's other sources blocked may fit into another slot. */
    for (size_t i = 0; i < packing->inputs.count; i++)
        compress_slot(packing, layout, &(struct vertex_component){.source = (uint16_t)i}, 1);
    for (size_t i = 0; i < packing->inputs.count; i++)
        if (is_bounded(&packing->inputs.items[i]))
            report_format(packing, &packing->inputs.items[i], &layout->sources.items[i]);
    charge_error(packing, layout);
}
