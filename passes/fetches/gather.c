/* Replaces the point samples of a 2x2 footprint by one gather for each channel in use. */
#include "passes/fetches/rules.h"

#include "passes/support/text.h"

#include <stdlib.h>

/* The cost of moving the coordinate to a texel corner, and again of rounding it down first. */
constexpr double CORNER_COST = 2.0;

struct footprint {
    int x, y;
    struct tap *taps[4]; /* by component of the gather */
    ir_value *first;
    unsigned count;
    uint16_t channels;
};

static const int component_cells[4][2] = {{0, 1}, {1, 1}, {1, 0}, {0, 0}};

static int count_saved_fetches(const struct footprint *footprint)
{
    return (int)footprint->count - __builtin_popcount(footprint->channels);
}

static struct footprint get_footprint(const struct map *free_taps, int x, int y)
{
    struct footprint footprint = {.x = x, .y = y};
    for (unsigned component = 0; component < 4; component++) {
        int cell[AXIS_COUNT] = {x + component_cells[component][0], y + component_cells[component][1]};
        struct tap *tap = map_get(free_taps, cell, sizeof cell);
        if (!tap || __builtin_popcount(tap->fetch->live) > 2)
            continue;
        footprint.taps[component] = tap;
        footprint.count++;
        footprint.channels |= tap->fetch->live;
        if (!footprint.first || tap->fetch->order < footprint.first->order)
            footprint.first = tap->fetch;
    }
    return footprint;
}

static int compare_row_major(const void *left, const void *right)
{
    const struct tap *a = *(struct tap *const *)left, *b = *(struct tap *const *)right;
    int order = a->cell[AXIS_Y] - b->cell[AXIS_Y];
    order = order ? order : a->cell[AXIS_X] - b->cell[AXIS_X];
    return order ? order : (int)(a->fetch->order - b->fetch->order);
}

/* Returns the shift from the origin to the corner after cell `texels`. GPUs agree on the footprint of a
 * gather at a texel corner, but not at a center. */
static ir_value *build_corner_shift(ir_builder *b, const struct grid *grid, unsigned axis, int texels)
{
    if (grid->centered[axis])
        return ir_float(b->module, texels + 0.5);
    ir_value *fraction = ir_op1(b, IR_FRACT, grid_build_texel_origin(b, grid, axis));
    return ir_op2(b, IR_SUB, ir_float(b->module, texels + 1), fraction);
}

/* The coordinate selects the footprint, since Vulkan and ES guarantee no range for a gather's offset. */
static ir_value *build_gathers(ir_module *module, const struct grid *grid, const struct footprint *footprint)
{
    ir_builder b = ir_builder_at(module, footprint->first);
    b.precision = IR_HIGH;
    ir_value *shift[AXIS_COUNT] = {build_corner_shift(&b, grid, AXIS_X, footprint->x),
                                   build_corner_shift(&b, grid, AXIS_Y, footprint->y)};
    struct ir_texture sample = grid_build_sample(&b, grid, shift), gather = {.kind = IR_GATHER};
    unsigned dimensions = 2 + ir_get_image_type(sample.parts[IR_IMAGE]->type)->words[IR_IMAGE_ARRAYED];
    gather.parts[IR_IMAGE] = sample.parts[IR_IMAGE];
    gather.parts[IR_COORDINATE] = ir_slice(&b, sample.parts[IR_COORDINATE], 0, dimensions);
    gather.parts[IR_COMPARE] = sample.parts[IR_COMPARE];

    b.precision = footprint->first->precision;
    ir_value *channels[4] = {}, *last = nullptr;
    ir_each_component (channel, footprint->channels) {
        gather.parts[IR_COMPONENT] = gather.parts[IR_COMPARE] ? nullptr : ir_int(module, channel);
        last = channels[channel] = ir_texture(&b, ir_resize_type(module, footprint->first->type, 4), &gather);
    }
    for (unsigned component = 0; component < 4; component++) {
        struct tap *tap = footprint->taps[component];
        if (!tap)
            continue;
        struct ir_component components[4];
        for (unsigned channel = 0; channel < 4; channel++)
            components[channel] =
                (struct ir_component){channels[channel] ? channels[channel] : last, component};
        ir_replace(tap->fetch, ir_compose(&b, tap->fetch->type, components));
        tap->rewritten = true;
    }
    return last;
}

static bool gather_grid(struct grid_set *grids, const struct grid *grid)
{
    ir_module *module = grids->module;
    struct map free_taps = {.arena = module->arena};
    struct tap **taps = arena_copy(module->arena, grid->taps.items, grid->taps.count * sizeof *taps);
    qsort(taps, grid->taps.count, sizeof *taps, compare_row_major);
    for (size_t i = 0; i < grid->taps.count; i++)
        if (!taps[i]->rewritten)
            *map_get_slot(&free_taps, taps[i]->cell, sizeof taps[i]->cell) = taps[i];

    ARRAY(struct footprint) footprints = {};
    int saved = 0, replaced = 0;
    for (size_t i = 0; i < grid->taps.count; i++) {
        const int *cell = taps[i]->cell;
        if (cell[AXIS_STEP] || map_get(&free_taps, cell, sizeof taps[i]->cell) != taps[i])
            continue;
        struct footprint right = get_footprint(&free_taps, cell[AXIS_X], cell[AXIS_Y]);
        struct footprint left = get_footprint(&free_taps, cell[AXIS_X] - 1, cell[AXIS_Y]);
        const struct footprint *best =
            count_saved_fetches(&left) > count_saved_fetches(&right) ? &left : &right;
        bool is_red_only = best->channels == 1 && !ir_get_texture_part(grid->origin->fetch, IR_COMPARE);
        if (count_saved_fetches(best) <= 0 ||
            !dialect_has_version(&module->dialect, 400, 310, is_red_only ? 41 : 50))
            continue;
        for (unsigned component = 0; component < 4; component++)
            if (best->taps[component])
                *map_get_slot(&free_taps, best->taps[component]->cell, sizeof taps[i]->cell) = nullptr;
        array_push(module->arena, &footprints, *best);
        saved += count_saved_fetches(best);
        replaced += best->count;
    }

    double saving = grid_get_saving(grids->program->options->target, grid, replaced, replaced - saved) -
                    CORNER_COST * ((double)footprints.count + (grid->centered[AXIS_STEP] ? 0 : 2));
    if (saved < 2 || saving <= 0)
        return false;
    struct finding finding = {
        .rule = &fetch_rules[RULE_GATHER],
        .before = footprints.items[0].first,
        .message =
            arena_printf(module->arena, "%d fetches become %d by gathering", replaced, replaced - saved),
        .waits_for = grid_get_missing_facts(module, grid, NEED_POINT),
        .saving = saving * grid->origin->fetch->block->frequency,
    };
    array_each (footprint, &footprints)
        if (!finding.waits_for)
            finding.after = build_gathers(module, grid, footprint);
    return grid_report(grids, finding);
}

bool gather_taps(struct grid_set *grids)
{
    bool changed = false;
    if (!is_rule_enabled(grids->program, &fetch_rules[RULE_GATHER]))
        return false;
    array_each (grid, &grids->list)
        if (grid_has_texel(grids->module, *grid, AXIS_X) && grid_has_texel(grids->module, *grid, AXIS_Y))
            changed |= gather_grid(grids, *grid);
    return changed;
}
