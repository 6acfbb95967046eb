/* Advice on filtering and mip levels. */
#include "passes/advice/adviser.h"

#include "passes/analysis/texel_position.h"

static bool is_centered(const struct adviser *adviser, struct map *polynomials, const ir_value *fetch)
{
    for (unsigned axis = 0; axis < 2; axis++) {
        struct texture_axis texture_axis = {adviser->program->options->facts, adviser->module, fetch, axis,
                                            nullptr};
        ir_value *coordinate = ir_get_texture_part(fetch, IR_COORDINATE);
        if (!get_texel_position(&texture_axis, get_polynomial(polynomials, coordinate, axis)).centered)
            return false;
    }
    return true;
}

/* Returns whether `fetch` forces level 0 at an interpolated coordinate whose derivatives are valid. */
static bool forces_level_zero(const struct adviser *adviser, const ir_value *fetch, const struct fact *fact)
{
    ir_value *level = ir_get_texture_part(fetch, IR_LOD),
             *coordinate = ir_get_texture_part(fetch, IR_COORDINATE);
    return level && ir_is_constant(level, 0) && !fact->single_level && !fetch->block->divergent &&
           !ir_get_texture_part(fetch, IR_COMPARE) && get_uniformity(coordinate) == UNIFORMITY_AFFINE &&
           get_sources(adviser, coordinate) == FROM_INPUT;
}

void check_textures(struct adviser *adviser)
{
    struct map polynomials = {.arena = adviser->program->arena};
    bool surface = adviser->module->stage == STAGE_FRAGMENT && !is_full_screen_pass(adviser);
    ir_each (value, adviser->module) {
        if (value->op != IR_TEXTURE || value->texture.kind != IR_SAMPLE || !ir_get_variable(value))
            continue;
        const ir_variable *texture = ir_get_variable(value);
        const struct fact *fact = facts_get(adviser->program->options->facts, adviser->module, value);
        if (is_grid_fetch(value) && fact->filter != FILTER_NEAREST &&
            !ir_get_texture_part(value, IR_COMPARE) &&
            dialect_has_version(&adviser->module->dialect, 130, 300, 40) &&
            is_centered(adviser, &polynomials, value)) {
            if (mark_variable(adviser, "point-fetch", texture))
                report_advice(adviser, "point-fetch", value, "%s is sampled on texel centers", texture->name);
        } else if (surface && forces_level_zero(adviser, value, fact) &&
                   mark_variable(adviser, "forced-level-zero", texture)) {
            report_advice(adviser, "forced-level-zero", value, "%s is always sampled at level 0",
                          texture->name);
        }
    }
}
