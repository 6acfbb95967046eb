/* Procedural textures with texels, filters and wrap modes, so that equivalent fetches agree. */
#include "passes/program/host_plan.h"
#include "passes/verify/interpreter_state.h"

#include <math.h>
#include <string.h>

/* One texture operation, with the state of its texture. */
struct texture_access {
    const ir_value *value;
    const ir_scalar *parts[IR_TEXTURE_PART_COUNT]; /* null where absent */
    const char *name;
    const struct fact *fact;
    const struct input_target *target;
    uint64_t hash;
    SpvDim dim;
    unsigned axes; /* that are filtered */
    bool arrayed, is_signed, is_integer;
    enum fact_filter filter;
    enum fact_wrap wrap;
    double level;
    double reference; /* of a depth comparison */
};

static double fract(double number)
{
    return number - floor(number);
}

/* Returns the texel index for `at`, or -1 for the border. */
static double wrap_texel(enum fact_wrap wrap, double at, double extent)
{
    if (at >= 0 && at < extent)
        return at;
    double period = at - 2 * extent * floor(at / (2 * extent));
    switch (wrap) {
    case WRAP_CLAMP: return at < 0 ? 0 : extent - 1;
    case WRAP_BORDER: return -1;
    case WRAP_MIRROR: return period < extent ? period : 2 * extent - 1 - period;
    default: return period < extent ? period : period - extent;
    }
}

/* Maps `number`, in [0, 1], to the value of `channel`. */
static double get_channel(const struct texture_access *tex, unsigned channel, double number)
{
    if (tex->parts[IR_COMPARE])
        return tex->reference <= number;
    if (tex->fact->format && channel >= tex->fact->format->channels)
        return channel == 3;
    number = tex->is_integer ? floor(3 * number) : tex->is_signed ? 2 * number - 1 : number;
    if (tex->target && !tex->is_integer && !tex->fact->format)
        number = tex->target->number + tex->target->jitter * number;
    return round_to_width(fit_to_range(tex->fact, channel, number), 32);
}

/* Returns a triangle wave plus noise, so that an error of one texel is detected. `at` is integral. */
static void read_texel(const struct texture_access *tex, const double at[3], double texel[4])
{
    uint64_t hash = tex->hash;
    double phase = hash_to_unit(tex->hash, 0) + 0.11 * tex->level;
    for (unsigned axis = 0; axis < 3; axis++) {
        double extent = get_texture_size(tex->fact, axis);
        double wrapped = axis < tex->axes ? wrap_texel(tex->wrap, at[axis], extent) : at[axis];
        wrapped = fabs(wrapped) < 0x1p31 ? wrapped : 0;
        phase += wrapped / extent;
        hash = hash_mix(hash, (uint64_t)(int64_t)wrapped);
        if (wrapped < 0 && axis < tex->axes) {
            hash = tex->hash;
            phase = 0;
            break;
        }
    }
    for (unsigned channel = 0; channel < 4; channel++) {
        unsigned source = tex->parts[IR_COMPARE] ? 0 : channel;
        double wave = fabs(2 * fract(phase + 0.19 * source) - 1);
        double number = 0.05 + 0.6 * wave + 0.3 * hash_to_unit(hash, source);
        texel[channel] = get_channel(tex, channel, number);
    }
}

/* `at` is in texels, with centers at half-integers. */
static void filter_texels(const struct texture_access *tex, const double at[3], double color[4])
{
    bool linear = tex->filter == FILTER_LINEAR && !tex->is_integer;
    for (unsigned corner = 0; corner < (linear ? 1u << tex->axes : 1); corner++) {
        double index[3] = {at[0], at[1], at[2]}, weight = 1, texel[4];
        for (unsigned axis = 0; axis < tex->axes; axis++) {
            double from = linear ? at[axis] - 0.5 : at[axis];
            bool is_upper = corner >> axis & 1;
            index[axis] = floor(from) + is_upper;
            weight *= !linear ? 1 : is_upper ? fract(from) : 1 - fract(from);
        }
        read_texel(tex, index, texel);
        for (unsigned channel = 0; channel < 4 && weight > 0; channel++)
            color[channel] += weight * texel[channel];
    }
}

static void gather_texels(const struct texture_access *tex, const double at[3], double color[4])
{
    const ir_scalar *offsets = tex->parts[IR_CONST_OFFSETS], *component = tex->parts[IR_COMPONENT];
    for (unsigned i = 0; i < 4; i++) {
        double x = offsets ? (double)offsets[2 * i].i : i == 1 || i == 2;
        double y = offsets ? (double)offsets[2 * i + 1].i : i < 2;
        double texel[4];
        read_texel(tex, (double[]){floor(at[0] - 0.5) + x, floor(at[1] - 0.5) + y, at[2]}, texel);
        color[i] = texel[component ? component->i & 3 : 0];
    }
}

static double get_operand(const struct texture_access *tex, enum ir_texture_part_kind part,
                          unsigned component)
{
    if (!tex->parts[part])
        return 0;
    const ir_type *type = ir_get_texture_part(tex->value, part)->type;
    return component < type->components ? scalar_to_number(tex->parts[part][component], get_scalar_type(type))
                                        : 0;
}

/* Sets `at` to the coordinate in texels. A cube map is modeled as a volume that its direction indexes. */
static void get_coordinate(const struct texture_access *tex, double divisor, double at[3])
{
    enum ir_texture_kind kind = tex->value->texture.kind;
    bool normalized = (kind == IR_SAMPLE || kind == IR_GATHER) && tex->dim != SpvDimRect;
    bool is_direction = normalized && tex->dim == SpvDimCube;
    for (unsigned axis = 0; axis < tex->axes; axis++)
        at[axis] = get_operand(tex, IR_COORDINATE, axis) / divisor;
    double longest = fmax(fmax(fabs(at[0]), fabs(at[1])), fabs(at[2]));
    for (unsigned axis = 0; axis < tex->axes; axis++) {
        at[axis] = is_direction ? 0.5 + 0.4 * at[axis] / longest : at[axis];
        at[axis] *= normalized ? get_texture_size(tex->fact, axis) : 1;
        at[axis] += get_operand(tex, IR_CONST_OFFSET, axis) + get_operand(tex, IR_OFFSET, axis);
    }
    if (tex->arrayed)
        at[2] += rint(get_operand(tex, IR_COORDINATE, tex->axes));
}

/* State that the facts leave open varies with the input style, so that a rewrite cannot rely on it. */
static void set_texture_state(struct texture_access *tex, const struct shader_inputs *inputs)
{
    const ir_type *image = ir_get_image_type(ir_get_texture_part(tex->value, IR_IMAGE)->type);
    const struct fact *fact = tex->fact;
    bool is_alternate = inputs->style == INPUTS_SIGNED;
    struct input_source source = find_input_source(inputs, FACT_TEXTURE, tex->name);
    tex->target = source.target;
    tex->hash = hash_mix(source.hash, inputs->seed);
    SpvDim dim = tex->dim = (SpvDim)image->words[IR_IMAGE_DIM];
    tex->axes = dim == SpvDim1D || dim == SpvDimBuffer ? 1 : dim == SpvDim3D || dim == SpvDimCube ? 3 : 2;
    tex->arrayed = image->words[IR_IMAGE_ARRAYED];
    tex->is_signed = is_alternate && !fact->format;
    tex->is_integer = tex->value->type->kind != IR_FLOAT;
    tex->filter = fact->filter ? fact->filter : is_alternate ? FILTER_NEAREST : FILTER_LINEAR;
    tex->wrap = fact->wrap ? fact->wrap : is_alternate ? WRAP_CLAMP : WRAP_REPEAT;
    /* Implicit levels and gradients all select level 0. */
    double level = get_operand(tex, IR_LOD, 0) + get_operand(tex, IR_BIAS, 0);
    tex->level = (fact->single_level ? 0 : fmax(level, 0)) + get_operand(tex, IR_SAMPLE_INDEX, 0);
}

static void query_size(const struct texture_access *tex, const ir_type *type, ir_scalar *result)
{
    unsigned axes = tex->dim == SpvDimCube ? 2 : tex->axes;
    for (unsigned component = 0; component < type->components; component++) {
        unsigned extent = get_texture_size(tex->fact, component < axes ? component : 2);
        result[component].i = MAX(extent >> (component < axes ? (unsigned)fmin(tex->level, 31) : 0), 1);
    }
}

/* Returns false unless the texture is a lookup table of `plan`. */
static bool sample_lookup_texture(const struct host_plan *plan, const struct texture_access *tex,
                                  ir_scalar *result)
{
    for (size_t i = 0; plan && i < plan->textures.count; i++) {
        const struct host_texture *table = &plan->textures.items[i];
        if (strcmp(table->name, tex->name) != 0)
            continue;
        double at = fmin(fmax(get_operand(tex, IR_COORDINATE, 0) * table->width - 0.5, 0), table->width - 1);
        for (unsigned component = 0; component < tex->value->type->components; component++) {
            double left = round_to_width(table->texels[(size_t)at][component], 16),
                   right = round_to_width(table->texels[(size_t)ceil(at)][component], 16);
            result[component].f = round_to_width(left + (right - left) * fract(at), 32);
        }
        return true;
    }
    return false;
}

static bool satisfies_facts(const struct texture_access *tex, enum ir_texture_kind kind, const double at[3])
{
    for (unsigned axis = 0; axis < tex->axes; axis++) {
        if (kind == IR_SAMPLE && tex->fact->centered && fabs(fract(at[axis]) - 0.5) > 1e-4)
            return false;
        if (kind == IR_FETCH && tex->fact->in_bounds &&
            !(at[axis] >= 0 && at[axis] < get_texture_size(tex->fact, axis)))
            return false;
    }
    return true;
}

/* Returns whether the coordinate satisfies the facts. */
static bool access_texture(struct texture_access *tex, const struct shader_inputs *inputs, ir_scalar *result)
{
    const ir_value *value = tex->value;
    enum ir_texture_kind kind = value->texture.kind;
    if (kind == IR_TEXTURE_SIZE) {
        query_size(tex, value->type, result);
        return true;
    }
    if (sample_lookup_texture(inputs->host, tex, result))
        return true;
    const ir_scalar *override = inputs_get_override(inputs, FACT_TEXTURE, tex->name);
    if (override) {
        unsigned gathered = tex->parts[IR_COMPONENT] ? tex->parts[IR_COMPONENT]->i & 3 : 0;
        for (unsigned component = 0; component < value->type->components; component++)
            result[component] = override[kind == IR_GATHER ? gathered : component];
        return true;
    }
    double divisor = value->texture.projective ? get_operand(tex, IR_COORDINATE, tex->axes) : 1;
    tex->reference = get_operand(tex, IR_COMPARE, 0) / divisor;

    double at[3] = {}, color[4] = {};
    get_coordinate(tex, divisor, at);
    /* A GPU reads some texel, whatever the coordinate. */
    if (!isfinite(at[0] + at[1] + at[2] + tex->level))
        at[0] = at[1] = at[2] = tex->level = 0;
    (kind == IR_GATHER ? gather_texels : kind == IR_SAMPLE ? filter_texels : read_texel)(tex, at, color);
    for (unsigned component = 0; component < value->type->components; component++)
        result[component] = tex->is_integer
                                ? scalar_from_number(color[component], get_scalar_type(value->type))
                                : (ir_scalar){.f = color[component]};
    return satisfies_facts(tex, kind, at);
}

void run_texture(struct interpreter *vm, const ir_value *value)
{
    const struct shader_inputs *inputs = vm->invocation->inputs;
    struct texture_access tex = {.value = value,
                                 .name = vm->handles.items[vm->scalars[value->operands[0]->id]->i],
                                 .fact = facts_get(inputs->facts, vm->module, value)};
    unsigned operand = 0;
    ir_each_component (part, value->texture.parts)
        tex.parts[part] = vm->scalars[value->operands[operand++]->id];
    /* A sampler rounds when it scales the coordinate to texels. */
    ir_scalar perturbed[4], *result = vm->scalars[value->id];
    const ir_value *coordinate = ir_get_texture_part(value, IR_COORDINATE);
    if (vm->invocation->perturbs_rounding && coordinate && coordinate->type->kind == IR_FLOAT) {
        for (unsigned i = 0; i < coordinate->type->components; i++)
            perturbed[i].f = vm->scalars[coordinate->id][i].f * (1 + 0x1p-23 * draw_noise(vm));
        tex.parts[IR_COORDINATE] = perturbed;
    }
    set_texture_state(&tex, inputs);
    vm->outcome.violates_facts |= !access_texture(&tex, inputs, result);
    /* A filtered texel is rounded, and its rounding varies with the coordinate. */
    unsigned bits = get_evaluation_bits(vm, value, value->type->bits);
    for (unsigned i = 0; value->type->kind == IR_FLOAT && i < value->type->components; i++)
        result[i].f = round_with_noise(vm, result[i].f, bits);
}
