#include "passes/analysis/texel_position.h"

#include <math.h>

/* A term as coefficient * size^size_power * rest. */
struct factored_term {
    int size_power;
    bool has_direction;
    struct monomial_factor direction;
    struct monomial size, rest; /* `size` holds the factors behind size_power */
};

static ir_value *get_image(const ir_value *fetch)
{
    ir_value *image = ir_get_texture_part(fetch, IR_IMAGE);
    while (image->op == IR_OPAQUE_PURE && image->operand_count)
        image = ir_get_operand(image, 0);
    return image;
}

const char *get_texture_name(const ir_value *fetch)
{
    const ir_variable *variable = ir_get_variable(fetch);
    return variable ? variable->name : "";
}

static bool has_measure(const struct texture_axis *axis, const struct monomial_factor *factor,
                        enum fact_measure measure)
{
    if (factor->floored || factor->value->op != IR_READ || factor->component >= 4)
        return false;
    const struct fact *fact = facts_get(axis->facts, axis->module, factor->value);
    int measured_axis = facts_find_axis(fact, factor->component, measure, get_texture_name(axis->fetch));
    return measured_axis == (int)axis->axis || measured_axis == AXIS_BOTH;
}

static bool is_size_query(const struct texture_axis *axis, const struct monomial_factor *factor)
{
    const ir_value *query = factor->value;
    if (query->op != IR_TEXTURE || query->texture.kind != IR_TEXTURE_SIZE || factor->component != axis->axis)
        return false;
    ir_value *level = ir_get_texture_part(query, IR_LOD);
    return get_image(query) == get_image(axis->fetch) && level && ir_is_constant(level, 0);
}

static bool is_axis_component(const struct texture_axis *axis, const struct monomial_factor *factor)
{
    if (factor->power != 1 || factor->floored || factor->value->op != IR_READ)
        return false;
    return facts_get(axis->facts, axis->module, factor->value)->axis_components >> factor->component & 1;
}

static bool is_pixel_center(const struct texture_axis *axis, const struct monomial_factor *factor)
{
    const ir_module *module = axis->module;
    if (factor->power != 1 || factor->floored || factor->component > 1 || factor->value->op != IR_READ)
        return false;
    const struct ir_decoration *builtin =
        ir_find_address_decoration(ir_get_operand(factor->value, 0), SpvDecorationBuiltIn);
    if (!builtin || builtin->words[0] != SpvBuiltInFragCoord)
        return false;
    array_each (instruction, &module->preamble)
        if (instruction->opcode == SpvOpCapability && instruction->words[0] == SpvCapabilitySampleRateShading)
            return false;
    /* Direct3D 9 puts pixel centers at integer coordinates. */
    return !ir_find_execution_mode(module, SpvExecutionModePixelCenterInteger) &&
           (module->dialect.api != API_DIRECT3D || module->dialect.version >= 40);
}

static struct factored_term factor_term(const struct texture_axis *axis, const struct monomial *term)
{
    struct factored_term result = {.size = {.coefficient = 1}, .rest = {.coefficient = term->coefficient}};
    for (unsigned i = 0; i < term->count; i++) {
        const struct monomial_factor *factor = &term->factors[i];
        bool step = factor->power == 1 && has_measure(axis, factor, MEASURE_TEXEL_STEP);
        if (!result.has_direction && (step || is_axis_component(axis, factor))) {
            result.has_direction = true;
            result.direction = *factor;
            result.size_power -= step;
        } else if (is_size_query(axis, factor) || has_measure(axis, factor, MEASURE_SIZE)) {
            result.size_power += factor->power;
            result.size.factors[result.size.count++] = *factor;
        } else if (has_measure(axis, factor, MEASURE_TEXEL_SIZE)) {
            result.size_power -= factor->power;
            result.size.factors[result.size.count++] = *factor;
        } else {
            result.rest.factors[result.rest.count++] = *factor;
        }
    }
    return result;
}

/* Returns the offset of `texels` from a texel boundary, modulo 1, or NaN if it is unknown. */
static double get_texel_phase(const struct texture_axis *axis, const struct monomial *texels)
{
    /* The factors may be large, so the coefficient's tolerance is only its own rounding error. */
    if (fabs(texels->coefficient - round(texels->coefficient)) > 0x1p-22 * fabs(texels->coefficient))
        return NAN;
    double phase = 0;
    for (unsigned i = 0; i < texels->count; i++) {
        const struct monomial_factor *factor = &texels->factors[i];
        if (texels->count == 1 && is_pixel_center(axis, factor))
            phase = round(texels->coefficient) / 2;
        else if (factor->power < 0 || (!factor->floored && factor->value->type->kind == IR_FLOAT))
            return NAN;
    }
    return phase;
}

/* Whether `term` is available in every block. A size query is not available to a fetch that precedes it. */
static bool is_always_available(const struct monomial *term)
{
    for (unsigned i = 0; i < term->count; i++)
        if (term->factors[i].value->op != IR_READ)
            return false;
    return true;
}

struct texel_position get_texel_position(const struct texture_axis *axis, const struct polynomial *coordinate)
{
    bool normalized = axis->fetch->texture.kind != IR_FETCH;
    const struct fact *fact = facts_get(axis->facts, axis->module, axis->fetch);
    unsigned size = fact->size[axis->axis];
    struct texel_position position = {.texel.coefficient = size ? 1.0 / size : 0,
                                      .has_texel_size = size || !normalized};
    double phase = normalized ? 0 : 0.5;

    for (unsigned i = 0; i < coordinate->count; i++) {
        const struct monomial *term = &coordinate->terms[i];
        if (axis->assumed_texel && !monomial_compare(term, axis->assumed_texel)) {
            position.texels += term->coefficient / axis->assumed_texel->coefficient;
            continue;
        }
        struct factored_term part = factor_term(axis, term);
        if (part.size_power == -1 && !part.has_direction && !size && is_always_available(&part.size))
            position.texel = part.size;
        int power = part.size_power + normalized;
        bool in_texels = !power || size;
        part.rest.coefficient *= size ? pow(size, power) : 1;
        position.has_texel_size |= in_texels;

        bool constant = in_texels && !part.rest.count;
        if (constant && !part.has_direction) {
            position.texels += part.rest.coefficient;
        } else if (constant && normalized && position.steps == 0 && is_always_available(term)) {
            position.steps = part.rest.coefficient;
            position.direction = part.direction;
            position.step = *term;
            position.step.coefficient /= position.steps;
        } else {
            polynomial_add(&position.base, term, 1);
            if (normalized && term->count == 1 && term->coefficient == 1 && term->factors[0].power == 1 &&
                has_measure(axis, &term->factors[0], MEASURE_TEXEL_CENTER))
                phase += 0.5;
            else
                phase += in_texels && !part.has_direction ? get_texel_phase(axis, &part.rest) : NAN;
        }
    }
    if (fact->centered)
        phase = 0.5 - position.texels;
    position.centered = fabs(remainder(phase + position.texels - 0.5, 1)) <= TEXEL_TOLERANCE &&
                        fabs(remainder(position.steps, 1)) <= TEXEL_TOLERANCE;
    return position;
}

bool is_last_texel(const struct texture_axis *axis, const struct polynomial *index)
{
    unsigned size = facts_get(axis->facts, axis->module, axis->fetch)->size[axis->axis];
    if (index->count == 1)
        return size && !index->terms[0].count && index->terms[0].coefficient == size - 1;
    if (index->count != 2 || index->terms[0].count || index->terms[0].coefficient != -1)
        return false;
    struct factored_term part = factor_term(axis, &index->terms[1]);
    return part.size_power == 1 && !part.has_direction && !part.rest.count && part.rest.coefficient == 1;
}

bool is_grid_fetch(const ir_value *value)
{
    if (value->op != IR_TEXTURE || (value->texture.kind != IR_SAMPLE && value->texture.kind != IR_FETCH))
        return false;
    const unsigned unsupported = 1 << IR_OFFSET | 1 << IR_SAMPLE_INDEX | 1 << IR_MIN_LOD;
    ir_value *image = ir_get_texture_part(value, IR_IMAGE),
             *coordinate = ir_get_texture_part(value, IR_COORDINATE);
    double divisor;
    if (value->texture.parts & unsupported ||
        ir_get_image_type(image->type)->words[IR_IMAGE_DIM] != SpvDim2D || coordinate->type->bits != 32 ||
        value->nonuniform || !ir_get_variable(value))
        return false;
    if (value->texture.projective && !(ir_get_constant(coordinate, 2, &divisor) && divisor == 1))
        return false;
    return value->texture.kind == IR_SAMPLE ||
           (image->op == IR_OPAQUE_PURE && image->opaque->opcode == SpvOpImage);
}
