/* Makes samples that are whole texels apart share one coordinate, with constant offsets. */
#include "passes/fetches/rules.h"

#include "passes/support/text.h"

/* Many GPUs take the offset in a register, which costs a move unless it can be shared. */
constexpr double OFFSET_COST = 0.5;

/* Returns whether an offset would save computing the coordinate of `tap`. Every API allows -8 to 7. */
static bool can_use_offset(const struct tap *tap)
{
    int x = tap->cell[AXIS_X], y = tap->cell[AXIS_Y];
    return !tap->cell[AXIS_STEP] && x >= -8 && x <= 7 && y >= -8 && y <= 7 &&
           tap->coordinate != tap->grid->origin->coordinate && tap->coordinate->user_count <= 1 &&
           (x != tap->offset[AXIS_X] || y != tap->offset[AXIS_Y]);
}

static bool use_grid_offsets(struct grid_set *grids, const struct grid *grid)
{
    ir_module *module = grids->module;
    const ir_value *origin = grid->origin->fetch;
    /* Some overloads for shadow map arrays take no offset. */
    if (origin->texture.kind != IR_SAMPLE ||
        (ir_get_texture_part(origin, IR_COMPARE) &&
         ir_get_image_type(origin->operands[0]->type)->words[IR_IMAGE_ARRAYED]))
        return false;

    /* Count distinct coordinate components, since the taps of a row or column already share one. */
    struct map components = {.arena = module->arena};
    unsigned count = 0;
    array_each (item, &grid->taps) {
        const struct tap *tap = *item;
        if (!can_use_offset(tap))
            continue;
        count++;
        for (int axis = 0; axis < 2; axis++)
            if (tap->cell[axis] != tap->offset[axis])
                map_get_slot(&components, (int[]){axis, tap->cell[axis] - tap->offset[axis]},
                             2 * sizeof(int));
    }
    double saving = components.count - count * OFFSET_COST;
    if (count < 2 || saving <= 0 || grid->guess)
        return false;

    struct finding finding = {
        .rule = &fetch_rules[RULE_TEXEL_OFFSET],
        .message = arena_printf(module->arena, "%u fetches take constant offsets from one coordinate", count),
        .waits_for = grid_get_missing_facts(module, grid, 0),
        .saving = saving * origin->block->frequency,
    };
    array_each (item, &grid->taps) {
        struct tap *tap = *item;
        if (!can_use_offset(tap))
            continue;
        finding.before = tap->fetch;
        if (finding.waits_for)
            break;
        ir_builder b = ir_builder_at(module, tap->fetch);
        struct ir_texture texture = ir_unpack_texture(tap->fetch);
        texture.parts[IR_COORDINATE] = grid->origin->coordinate;
        ir_scalar offset[] = {{.i = tap->cell[AXIS_X]}, {.i = tap->cell[AXIS_Y]}};
        texture.parts[IR_CONST_OFFSET] =
            offset[0].i || offset[1].i ? ir_constant(module, ir_get_vector_type(module, IR_INT, 2), offset)
                                       : nullptr;
        finding.after = ir_texture(&b, tap->fetch->type, &texture);
        ir_replace(tap->fetch, finding.after);
    }
    return grid_report(grids, finding);
}

bool use_offsets(struct grid_set *grids)
{
    bool changed = false;
    if (!is_rule_enabled(grids->program, &fetch_rules[RULE_TEXEL_OFFSET]) ||
        !dialect_has_version(&grids->module->dialect, 130, 300, 40) || grids->module->dialect.may_be_model_2)
        return false;
    array_each (grid, &grids->list)
        changed |= use_grid_offsets(grids, *grid);
    return changed;
}
