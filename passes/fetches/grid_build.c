#include "passes/fetches/grid.h"

#include "passes/analysis/conversions.h"
#include "passes/analysis/cost.h"
#include "passes/support/text.h"

bool grid_has_texel(const ir_module *module, const struct grid *grid, unsigned axis)
{
    /* In HLSL a size query is a separate statement, which costs more than the fetches that it would save. */
    return axis == AXIS_STEP || grid->texel[axis].coefficient != 0 || grid->guess ||
           dialect_has_version(&module->dialect, 130, 300, 0);
}

double grid_get_saving(const struct target *target, const struct grid *grid, unsigned taps, unsigned samples)
{
    bool has_size = grid->queried || grid->guess || grid->direction.value ||
                    grid->texel[0].coefficient != 0 || grid->texel[1].coefficient != 0;
    return taps * get_fetch_cost(target, grid->origin->fetch->texture.kind) -
           samples * get_fetch_cost(target, IR_SAMPLE) -
           (has_size ? 0 : get_fetch_cost(target, IR_TEXTURE_SIZE));
}

static ir_value *get_sampled_image(const struct grid *grid)
{
    ir_value *image = ir_get_texture_part(grid->origin->fetch, IR_IMAGE);
    return grid->origin->fetch->texture.kind == IR_FETCH ? ir_get_operand(image, 0) : image;
}

static ir_value *build_size_query(ir_builder *b, const struct grid *grid, unsigned axis)
{
    static const struct ir_opaque op_image = {.opcode = SpvOpImage};
    ir_module *module = b->module;
    ir_value *sampled = get_sampled_image(grid);
    const ir_type *image_type = ir_get_image_type(sampled->type);
    struct ir_texture query = {IR_TEXTURE_SIZE, .parts[IR_LOD] = ir_int(module, 0)};
    query.parts[IR_IMAGE] = ir_opaque(b, IR_OPAQUE_PURE, image_type, &op_image, &sampled, 1);
    ir_value *size = ir_component(
        b, ir_texture(b, ir_get_vector_type(module, IR_INT, 2 + image_type->words[IR_IMAGE_ARRAYED]), &query),
        axis);
    return ir_build(b, IR_CONVERT, ir_get_vector_type(module, IR_FLOAT, 1), &size, 1);
}

/* Returns the texel size on `axis` raised to `power`, which is 1 or -1. */
static ir_value *build_texel_power(ir_builder *b, const struct grid *grid, unsigned axis, int power)
{
    struct monomial term = {.coefficient = 1};
    if (grid->texel[axis].coefficient != 0 && monomial_multiply(&term, &grid->texel[axis], power))
        return monomial_build(b, ir_get_vector_type(b->module, IR_FLOAT, 1), &term);
    ir_value *size = build_size_query(b, grid, axis);
    return power < 0 ? size : ir_op2(b, IR_DIV, ir_float(b->module, 1), size);
}

static ir_value *build_origin(ir_builder *b, const struct grid *grid, unsigned component)
{
    ir_value *value = ir_component(b, grid->origin->coordinate, component);
    const ir_type *type = ir_get_vector_type(b->module, IR_FLOAT, 1);
    return value->type == type ? value : ir_build(b, IR_CONVERT, type, &value, 1);
}

ir_value *grid_build_texel_origin(ir_builder *b, const struct grid *grid, unsigned axis)
{
    ir_value *origin = build_origin(b, grid, axis);
    if (grid->origin->fetch->texture.kind == IR_FETCH)
        return ir_op2(b, IR_ADD, origin, ir_float(b->module, 0.5));
    return ir_op2(b, IR_MUL, origin, build_texel_power(b, grid, axis, -1));
}

static ir_value *build_shifted(ir_builder *b, const struct grid *grid, ir_value *const *shift, unsigned axis)
{
    ir_value *component = build_origin(b, grid, axis);
    if (grid->origin->fetch->texture.kind == IR_FETCH) {
        ir_value *center = ir_float(b->module, 0.5);
        component =
            ir_op2(b, IR_ADD, component, shift[axis] ? ir_op2(b, IR_ADD, shift[axis], center) : center);
        return ir_op2(b, IR_MUL, component, build_texel_power(b, grid, axis, 1));
    }
    if (shift[axis] && !ir_is_constant(shift[axis], 0))
        component =
            ir_op2(b, IR_ADD, component, ir_op2(b, IR_MUL, shift[axis], build_texel_power(b, grid, axis, 1)));
    if (shift[AXIS_STEP] && !ir_is_constant(shift[AXIS_STEP], 0)) {
        ir_value *step = monomial_build(b, component->type, &grid->step[axis]);
        component = ir_op2(b, IR_ADD, component, ir_op2(b, IR_MUL, shift[AXIS_STEP], step));
    }
    return component;
}

struct ir_texture grid_build_sample(ir_builder *b, const struct grid *grid, ir_value *const shift[AXIS_COUNT])
{
    struct ir_texture texture = ir_unpack_texture(grid->origin->fetch);
    ir_value *components[4];
    unsigned count = grid->origin->coordinate->type->components;
    for (unsigned component = 0; component < count; component++)
        components[component] =
            component < 2 ? build_shifted(b, grid, shift, component) : build_origin(b, grid, component);
    texture.parts[IR_COORDINATE] =
        ir_concat(b, ir_get_vector_type(b->module, IR_FLOAT, count), components, count);
    texture.parts[IR_IMAGE] = get_sampled_image(grid);
    texture.parts[IR_CONST_OFFSET] = nullptr;
    if (texture.kind == IR_FETCH)
        texture.parts[IR_LOD] = ir_float(b->module, 0);
    texture.kind = IR_SAMPLE;
    return texture;
}

/* Returns whether a coordinate is fp16. It can be off by half a texel, which a rewrite would change. */
static bool has_half_coordinates(const ir_module *module, const struct grid *grid)
{
    array_each (tap, &grid->taps)
        if ((*tap)->coordinate->type->kind == IR_FLOAT && runs_at_half(module, (*tap)->coordinate))
            return true;
    return false;
}

const char *grid_get_missing_facts(ir_module *module, const struct grid *grid, unsigned needs)
{
    const char *name = get_texture_name(grid->origin->fetch);
    const struct fact *fact = grid->fact;
    bool centered = grid->centered[AXIS_STEP];
    struct text properties = {.arena = module->arena}, lines = properties;
    if (needs & NEED_LINEAR && fact->filter != FILTER_LINEAR)
        text_add(&properties, " filter linear");
    if (needs & NEED_POINT && fact->filter == FILTER_UNKNOWN && !centered)
        text_add(&properties, " filter nearest");
    if (needs & NEED_CENTERS || (needs & NEED_POINT && fact->filter == FILTER_LINEAR && !centered))
        text_add(&properties, " centred");
    if (!grid->level_zero)
        text_add(&properties, " single-level");
    if (!grid->in_bounds)
        text_add(&properties, " in-bounds");
    if (needs & NEED_RANGE)
        text_add(&properties, " range LOW HIGH");

    if (properties.size)
        text_printf(&lines, "; texture %s%s", name, text_get_string(&properties));
    if (grid->guess)
        text_printf(&lines, "; %s", grid->guess);
    if (has_half_coordinates(module, grid))
        text_printf(&lines, "; full precision in the coordinates of %s%s", name,
                    module->dialect.unversioned ? ", or --api gl" : "");
    return lines.size ? text_get_string(&lines) + 2 : nullptr;
}

bool grid_report(const struct grid_set *grids, struct finding finding)
{
    finding.kind = finding.waits_for ? FINDING_WITHHELD : FINDING_REWRITE;
    program_report(grids->program, grids->module, finding);
    return !finding.waits_for;
}
