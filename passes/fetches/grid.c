#include "passes/fetches/grid.h"

#include "passes/analysis/motion.h"
#include "passes/analysis/uniformity.h"
#include "passes/ir/match.h"
#include "passes/support/text.h"

#include <math.h>
#include <string.h>

/* Each unaligned tap starts a new grid, so the search among grids with one base needs a limit. */
enum { MAX_GRIDS_PER_BASE = 16, MAX_DISTANCE = 4096 };

/* The probable texel size of a texture, which is used unless facts or the code have `measured` it. */
struct texture_guess {
    struct monomial texel[2];
    bool measured, queried;
};

struct grid_bucket {
    unsigned count;
    struct grid *grids[MAX_GRIDS_PER_BASE];
};

/* An external image has no offsets, gathers or mip levels, and its YUV conversion is not linear. If the
 * shader has one, every struct is assumed to contain one. */
static bool is_external_texture(const ir_module *module, const ir_variable *variable)
{
    const struct map *names = module->dialect.source ? module->dialect.source->external_samplers : nullptr;
    return names && (ir_strip_arrays(variable->type)->kind == IR_STRUCT ||
                     map_get(names, variable->name, strlen(variable->name)));
}

/* Returns the coordinate of `fetch` without a clamp(p, 0, size - 1) that its sampler would also apply. */
static ir_value *strip_edge_clamp(struct grid_set *grids, const ir_value *fetch)
{
    const struct facts *facts = grids->program->options->facts;
    ir_value *coordinate = ir_get_texture_part(fetch, IR_COORDINATE), *inner, *limit;
    if (fetch->texture.kind != IR_FETCH || facts_get(facts, grids->module, fetch)->wrap != WRAP_CLAMP ||
        !ir_match(coordinate, m_op(IR_CLAMP, m_any(&inner), m_constant(0), m_any(&limit))) ||
        inner->type != coordinate->type || inner->type->components != 2 ||
        ir_get_texture_part(fetch, IR_CONST_OFFSET))
        return coordinate;
    for (unsigned axis = 0; axis < 2; axis++) {
        struct texture_axis texture_axis = {facts, grids->module, fetch, axis, nullptr};
        if (!is_last_texel(&texture_axis, get_polynomial(&grids->polynomials, limit, axis)))
            return coordinate;
    }
    return inner;
}

static bool is_per_draw(const struct monomial *term)
{
    for (unsigned i = 0; i < term->count; i++)
        if (term->factors[i].value->op != IR_READ ||
            get_uniformity(term->factors[i].value) != UNIFORMITY_DRAW)
            return false;
    return true;
}

/* Updates `guess` to the smallest per-draw term of `coordinate`, which is probably one texel. */
static void update_guess(struct monomial *guess, const struct polynomial *coordinate)
{
    for (unsigned i = 0; i < coordinate->count; i++) {
        struct monomial term = coordinate->terms[i];
        term.coefficient = fabs(term.coefficient);
        bool plausible = term.count ? term.coefficient == 1 : term.coefficient < 1.0 / 32;
        if (plausible && term.count <= 2 && is_per_draw(&term) &&
            (guess->coefficient == 0 || (!guess->count && term.coefficient < guess->coefficient)))
            *guess = term;
    }
}

static const char *describe_guess(ir_module *module, const struct grid *grid,
                                  const struct texture_guess *guess, bool along_step)
{
    const char *texture = get_texture_name(grid->origin->fetch);
    const struct monomial *texel = &guess->texel[guess->texel[0].coefficient == 0];
    if (!texel->count) {
        const char *sizes[] = {"WIDTH", "HEIGHT"};
        for (unsigned axis = 0; axis < 2; axis++)
            if (guess->texel[axis].coefficient != 0 && !guess->texel[axis].count)
                sizes[axis] = arena_printf(module->arena, "%.0f", 1 / guess->texel[axis].coefficient);
        return arena_printf(module->arena, "texture %s size %s %s", texture, sizes[0], sizes[1]);
    }
    const char *first = ir_get_address_name(module, ir_get_operand(texel->factors[0].value, 0));
    if (texel->count == 2)
        return arena_printf(module->arena,
                            "texel-size-of %s for one of the uniforms %s and %s, axis for the other", texture,
                            first, ir_get_address_name(module, ir_get_operand(texel->factors[1].value, 0)));
    const char *measure = texel->factors[0].value->type->components > 1 ? "size"
                          : texel == guess->texel                       ? "width"
                                                                        : "height";
    return arena_printf(module->arena, "uniform %s %s%s-of %s", first,
                        texel->factors[0].power > 0 ? "texel-" : "", along_step ? "step" : measure, texture);
}

static void add_word(struct text *key, uint64_t word)
{
    text_add_bytes(key, &word, sizeof word);
}

static void add_polynomial(struct text *key, const struct polynomial *polynomial)
{
    add_word(key, polynomial->count);
    for (unsigned i = 0; i < polynomial->count; i++) {
        const struct monomial *term = &polynomial->terms[i];
        text_add_bytes(key, &term->coefficient, sizeof term->coefficient);
        add_word(key, term->count);
        for (const struct monomial_factor *factor = term->factors; factor < term->factors + term->count;
             factor++)
            add_word(key, (uint64_t)factor->value->id << 32 | factor->component << 24 |
                              factor->floored << 16 | (uint16_t)factor->power);
    }
}

/* Sets `key` to the properties that `tap` must share with the other taps of a grid. */
static void write_key(struct grid_set *grids, struct text *key, const struct tap *tap)
{
    struct ir_texture texture = ir_unpack_texture(tap->fetch);
    key->size = 0;
    add_word(key, tap->fetch->block->id);
    add_word(key, tap->fetch->type->id);
    add_word(key,
             texture.kind << 2 | texture.projective << 1 | (tap->coordinate != texture.parts[IR_COORDINATE]));
    for (unsigned part = 0; part < IR_TEXTURE_PART_COUNT; part++) {
        ir_value *operand = texture.parts[part];
        if (part == IR_COORDINATE || part == IR_CONST_OFFSET)
            continue;
        add_word(key, !operand ? 0 : operand->type->components == 1 ? 1 : operand->id + 2);
        if (operand && operand->type->components == 1)
            add_polynomial(key, get_polynomial(&grids->polynomials, operand, 0));
    }
    if (ir_get_image_type(texture.parts[IR_IMAGE]->type)->words[IR_IMAGE_ARRAYED])
        add_polynomial(key, get_polynomial(&grids->polynomials, tap->coordinate, 2));
    add_polynomial(key, &tap->position[0].base);
    add_polynomial(key, &tap->position[1].base);
}

static bool is_integral(double texels)
{
    return fabs(texels) < MAX_DISTANCE && fabs(remainder(texels, 1)) <= TEXEL_TOLERANCE;
}

static bool fits_grid(const struct grid *grid, const struct tap *tap)
{
    const struct texel_position *x = &tap->position[0], *y = &tap->position[1],
                                *first = grid->taps.items[0]->position;
    if (x->steps != 0 && grid->direction.value &&
        (x->direction.value != grid->direction.value || x->direction.component != grid->direction.component))
        return false;
    return is_integral(x->texels - first[0].texels) && is_integral(y->texels - first[1].texels) &&
           is_integral(x->steps - first[0].steps);
}

static void add_to_grid(struct grid_set *grids, struct grid_bucket *bucket, struct tap *tap)
{
    struct arena *arena = grids->module->arena;
    const struct texel_position *x = &tap->position[0], *y = &tap->position[1];
    if (fabs(x->steps - y->steps) > TEXEL_TOLERANCE ||
        (x->steps != 0 &&
         (x->direction.value != y->direction.value || x->direction.component == y->direction.component)))
        return;
    unsigned i = 0;
    while (i < bucket->count && !fits_grid(bucket->grids[i], tap))
        i++;
    if (i == MAX_GRIDS_PER_BASE)
        return;
    if (i == bucket->count)
        bucket->grids[bucket->count++] = arena_new(arena, struct grid, 1);

    struct grid *grid = bucket->grids[i];
    array_push(arena, &grid->taps, tap);
    if (grid->taps.count == 2) {
        grid->id = grids->list.count;
        array_push(arena, &grids->list, grid);
    }
    for (unsigned axis = 0; axis < 2; axis++) {
        if (tap->position[axis].texel.coefficient != 0)
            grid->texel[axis] = tap->position[axis].texel;
        if (x->steps != 0)
            grid->step[axis] = tap->position[axis].step;
    }
    if (x->steps != 0)
        grid->direction = x->direction;
}

static double get_base_distance(const struct tap *tap)
{
    return fabs(tap->position[0].texels) + fabs(tap->position[1].texels) + fabs(tap->position[0].steps);
}

static void finish_grid(struct grid_set *grids, struct grid *grid, const uint32_t *ready,
                        const struct texture_guess *guess)
{
    const struct tap *first = grid->taps.items[0], *origin = first;
    array_each (tap, &grid->taps) {
        struct ir_texture texture = ir_unpack_texture((*tap)->fetch);
        bool is_ready = true;
        for (unsigned part = 0; part < IR_TEXTURE_PART_COUNT; part++)
            is_ready &= !texture.parts[part] || ready[texture.parts[part]->id] < first->fetch->order;
        if (is_ready && get_base_distance(*tap) < get_base_distance(origin))
            origin = *tap;
    }
    grid->origin = origin;
    grid->fact = facts_get(grids->program->options->facts, grids->module, origin->fetch);

    bool diagonal = true;
    array_each (item, &grid->taps) {
        struct tap *tap = *item;
        tap->grid = grid;
        grids->taps[tap->fetch->id] = tap;
        for (unsigned axis = 0; axis < 2; axis++)
            tap->cell[axis] =
                lround(tap->position[axis].texels - origin->position[axis].texels) + tap->offset[axis];
        tap->cell[AXIS_STEP] = lround(tap->position[0].steps - origin->position[0].steps);
        diagonal &= tap->cell[AXIS_X] == tap->cell[AXIS_Y];
    }
    if (!guess->measured && (guess->texel[0].coefficient != 0 || guess->texel[1].coefficient != 0)) {
        grid->guess = describe_guess(grids->module, grid, guess, diagonal);
        array_each (tap, &grid->taps)
            if (diagonal)
                memcpy((*tap)->cell, (int[]){0, 0, (*tap)->cell[AXIS_X]}, sizeof((*tap)->cell));
    }

    grid->queried = guess->queried;
    ir_value *level = ir_get_texture_part(origin->fetch, IR_LOD);
    bool is_sample = origin->fetch->texture.kind == IR_SAMPLE;
    grid->level_zero = (level && ir_is_constant(level, 0)) || (is_sample && grid->fact->single_level);
    grid->in_bounds = is_sample || grid->fact->in_bounds ||
                      origin->coordinate != ir_get_texture_part(origin->fetch, IR_COORDINATE);
    for (unsigned axis = 0; axis < 2; axis++)
        grid->centered[axis] = origin->position[axis].centered;
    grid->centered[AXIS_STEP] = grid->centered[AXIS_X] && grid->centered[AXIS_Y];
}

static void measure_tap(struct grid_set *grids, struct tap *tap, struct texture_guess *guess, bool uses_guess)
{
    for (unsigned axis = 0; axis < 2; axis++) {
        struct texture_axis texture_axis = {grids->program->options->facts, grids->module, tap->fetch, axis,
                                            nullptr};
        const struct polynomial *coordinate = get_polynomial(&grids->polynomials, tap->coordinate, axis);
        if (uses_guess && guess->texel[axis].coefficient != 0)
            texture_axis.assumed_texel = &guess->texel[axis];
        tap->position[axis] = get_texel_position(&texture_axis, coordinate);
        if (!uses_guess) {
            guess->measured |= tap->position[axis].has_texel_size;
            update_guess(&guess->texel[axis], coordinate);
        }
    }
}

static struct tap *create_tap(struct grid_set *grids, ir_value *fetch)
{
    struct tap *tap = arena_new(grids->module->arena, struct tap, 1);
    ir_value *offset = ir_get_texture_part(fetch, IR_CONST_OFFSET);
    tap->fetch = fetch;
    tap->coordinate = strip_edge_clamp(grids, fetch);
    for (unsigned axis = 0; offset && axis < 2; axis++) {
        double texels;
        if (!ir_get_constant(offset, axis, &texels))
            return nullptr;
        tap->offset[axis] = (int)texels;
    }
    return tap;
}

struct grid_set find_grids(struct program *program, ir_module *module)
{
    struct arena *arena = module->arena;
    struct grid_set grids = {program, module, .polynomials = {.arena = arena}};
    ir_values fetches = {};
    unsigned *counts = arena_new(arena, unsigned, module->variables.count);
    struct texture_guess *guesses = arena_new(arena, struct texture_guess, module->variables.count);
    ir_each (value, module) {
        if (value->op == IR_TEXTURE && value->texture.kind == IR_TEXTURE_SIZE && ir_get_variable(value))
            guesses[ir_get_variable(value)->id].queried = true;
        if (is_grid_fetch(value) && !value_is_exact(value) &&
            !is_external_texture(module, ir_get_variable(value))) {
            array_push(arena, &fetches, value);
            counts[ir_get_variable(value)->id]++;
        }
    }

    ARRAY(struct tap *) taps = {};
    array_each (fetch, &fetches) {
        uint32_t texture = ir_get_variable(*fetch)->id;
        struct tap *tap = counts[texture] > 1 ? create_tap(&grids, *fetch) : nullptr;
        if (tap) {
            measure_tap(&grids, tap, &guesses[texture], false);
            array_push(arena, &taps, tap);
        }
    }

    struct map buckets = {.arena = arena};
    struct text key = {.arena = arena};
    array_each (tap, &taps) {
        struct texture_guess *guess = &guesses[ir_get_variable((*tap)->fetch)->id];
        if (!guess->measured)
            measure_tap(&grids, *tap, guess, true);
        write_key(&grids, &key, *tap);
        void **bucket = map_get_slot(&buckets, key.bytes, key.size);
        if (!*bucket)
            *bucket = arena_new(arena, struct grid_bucket, 1);
        add_to_grid(&grids, *bucket, *tap);
    }
    if (!grids.list.count)
        return grids;

    grids.taps = arena_new(arena, struct tap *, module->value_count);
    const uint32_t *ready = find_ready_positions(module);
    array_each (grid, &grids.list)
        finish_grid(&grids, *grid, ready, &guesses[ir_get_variable((*grid)->taps.items[0]->fetch)->id]);
    return grids;
}
