#include "driver/render/scene.h"

#include "driver/render/assumptions.h"

#include <math.h>
#include <stdlib.h>

/* Vulkan and GL both allow storage buffers of this size. */
enum { MAX_BUFFER_SIZE = 1 << 27 };

struct render_scene scene_create(struct arena *arena, uint64_t seed)
{
    return (struct render_scene){.arena = arena,
                                 .seed = seed,
                                 .target_size = RENDER_TARGET_SIZE,
                                 .grid_side = MESH_SIDE,
                                 .fixed.arena = arena,
                                 .packed.arena = arena,
                                 .encodings.arena = arena,
                                 .tables.arena = arena,
                                 .shapes.arena = arena,
                                 .textures.arena = arena,
                                 .log.arena = arena};
}

const char *scene_get_input_key(struct arena *arena, const char *name)
{
    const char *start = strrchr(name, '.') ? strrchr(name, '.') + 1 : name;
    return arena_copy(arena, start, strcspn(start, "["));
}

const char *scene_describe_overrides(struct arena *arena, const struct scene_overrides *overrides)
{
    struct text text = {.arena = arena};
    array_each (override, overrides) {
        text_printf(&text, "%s%s", text.size ? ", " : "", override->key);
        if (override->component)
            text_printf(&text, "[%u]", override->component);
        text_printf(&text, " = %.7g", override->value);
    }
    return text_get_string(&text);
}

void **scene_find_shared_object(struct render_scene *scene, const char *description)
{
    return scene->shared_objects ? map_get_slot(scene->shared_objects, description, strlen(description))
                                 : arena_new(scene->arena, void *, 1);
}

static uint64_t combine_hash(uint64_t hash, uint64_t key)
{
    return hash_mix(hash_mix(hash, key), 0x51ed270b);
}

double scene_hash_to_fraction(uint64_t hash, uint64_t key)
{
    return (double)(combine_hash(hash, key) >> 40) / (1 << 24);
}

static const char *get_seed_name(const struct render_scene *scene, const char *name)
{
    if (!scene->short_names)
        return name;
    for (const char *cursor = name; *cursor; cursor++)
        if (*cursor == '.' || *cursor == '_' || *cursor == '@')
            name = cursor + 1;
    return name;
}

static uint64_t hash_name(const struct render_scene *scene, const char *name)
{
    name = get_seed_name(scene, name);
    return hash_bytes(name, strlen(name));
}

/* Returns a stratified random number for input `name`: it falls into a different quarter of [0, 1) in each of
 * four consecutive rounds. */
static double sample_stratified(const struct render_scene *scene, const char *name)
{
    uint64_t hash = combine_hash(hash_name(scene, name), scene->round / 4);
    return ((double)((hash + scene->round) % 4) + scene_hash_to_fraction(hash, scene->seed)) / 4;
}

static double apply_jitter(const struct render_scene *scene, uint64_t hash, unsigned component, double value)
{
    if (scene->jitter == 0)
        return (float)value;
    double noise = 2 * scene_hash_to_fraction(combine_hash(hash, scene->jitter_seed), component) - 1;
    if (scene->jitters_special_values && (value == 0 || isinf(value)))
        value = value == 0 ? copysign(scene->jitter / 16, noise) : copysign(16 / scene->jitter, value);
    return (float)(value * (1 + scene->jitter * (noise + copysign(1, noise)) / 2));
}

/* Returns one float component. The three samples are random numbers in [0, 1): `selector` is shared by all
 * components of the value, `magnitude` and `component_selector` belong to this component. */
static double generate_float(enum scene_distribution distribution, double selector, double magnitude,
                             double component_selector, bool is_scalar)
{
    double typical = 0.03 + 0.97 * magnitude;
    switch (distribution) {
    case INPUTS_SIGNED: return 4 * magnitude - 2;
    case INPUTS_ZEROS:
        return selector < 0.25 || component_selector < 0.15 ? 0 : selector > 0.85 ? 1 : typical;
    case INPUTS_EXTREME:
        return selector < 0.5 ? ldexp(0.5 + magnitude / 2, (int)(selector * 64) - (selector < 0.25 ? 28 : 4))
                              : typical;
    case INPUTS_INFINITE:
        return selector < 0.25 && (is_scalar || component_selector < 0.4)
                   ? copysign(INFINITY, magnitude - 0.2)
                   : typical;
    default: return typical;
    }
}

/* Generates all components of one value. Integers stay small, because they bound loops and index arrays. */
static void generate_value(uint64_t hash, double selector, enum scene_distribution distribution,
                           struct render_shape shape, double values[MAX_SHAPE_COMPONENTS])
{
    for (unsigned i = 0; i < shape.rows * shape.columns; i++) {
        double magnitude = scene_hash_to_fraction(hash, i);
        if (shape.kind == NUMBER_FLOAT)
            values[i] = generate_float(distribution, selector, magnitude,
                                       scene_hash_to_fraction(hash, 200 + i), shape.rows == 1);
        else if (shape.kind == NUMBER_BOOL)
            values[i] = magnitude < 0.5;
        else if (distribution == INPUTS_SIGNED && shape.kind == NUMBER_INT && selector < 0.3)
            values[i] = -1 - floor(magnitude * 3);
        else
            values[i] = floor(magnitude * 3) + (distribution == INPUTS_TYPICAL && selector < 0.6);
    }
}

static bool contains_input(const struct render_scene *scene, const struct map *keys, const char *name)
{
    const char *key = keys && keys->count ? scene_get_input_key(scene->arena, name) : nullptr;
    return key && map_get(keys, key, strlen(key));
}

/* Returns the distribution for input `name`, which is `requested` unless that could hang or crash the driver.
 */
static enum scene_distribution limit_distribution(const struct render_scene *scene, const char *name,
                                                  struct render_shape shape,
                                                  enum scene_distribution requested)
{
    bool may_prolong_loop = shape.kind == NUMBER_FLOAT &&
                            (scene->may_hang || requested == INPUTS_EXTREME || requested == INPUTS_INFINITE);
    return contains_input(scene, scene->index_inputs, name) ||
                   (may_prolong_loop && contains_input(scene, scene->loop_inputs, name))
               ? INPUTS_TYPICAL
               : requested;
}

/* Applies the overrides of input `name` to `count` values of type `kind`. An inexact float varies slightly
 * with `hash`, so that derivatives are not 0. Returns the mask of the exact components. */
static unsigned apply_overrides(const struct render_scene *scene, const char *name, struct render_shape shape,
                                uint64_t hash, double *values)
{
    if (!scene->overrides || limit_distribution(scene, name, shape, INPUTS_ZEROS) == INPUTS_TYPICAL)
        return 0;
    const char *key = scene_get_input_key(scene->arena, name);
    unsigned exact_mask = 0;
    array_each (override, scene->overrides) {
        if (override->component >= shape.rows * shape.columns || !are_strings_equal(override->key, key) ||
            (shape.kind == NUMBER_UINT && override->value < 0))
            continue;
        double variation =
            override->is_exact || shape.kind != NUMBER_FLOAT ? 0 : scene_hash_to_fraction(hash, 400);
        values[override->component] = override->value * (1 + variation / 512);
        exact_mask |= (unsigned) override->is_exact << override->component;
    }
    return exact_mask;
}

static void quantize_value(const struct render_scene *scene, uint64_t hash, struct render_shape shape,
                           unsigned exact_mask, double values[MAX_SHAPE_COMPONENTS])
{
    for (unsigned i = 0; i < shape.rows * shape.columns; i++)
        values[i] = shape.kind != NUMBER_FLOAT ? round(values[i])
                    : exact_mask >> i & 1      ? (float)values[i]
                                               : apply_jitter(scene, hash, i, values[i]);
}

void scene_fix_uniforms(struct render_scene *scene, const char *lines, bool facts_override)
{
    char *next_line = arena_copy(scene->arena, lines, strlen(lines));
    for (char *line; (line = strsep(&next_line, "\r\n"));) {
        char *name = line + strspn(line, " \t"), *cursor = name + strcspn(name, " \t"), *end;
        size_t name_size = (size_t)(cursor - name);
        struct scene_fixed_uniform uniform = {.facts_override = facts_override};
        for (double number;
             uniform.count < MAX_SHAPE_COMPONENTS && (number = strtod(cursor, &end), end != cursor);
             cursor = end)
            uniform.values[uniform.count++] = number;
        if (uniform.count)
            *map_get_slot(&scene->fixed, name, name_size) =
                arena_copy(scene->arena, &uniform, sizeof uniform);
    }
}

/* Applies the facts about uniform `name` to `values`, and returns whether there are any. A fact may refer to
 * a block member as `member`, `Block.member` or `instance.member`. */
static bool apply_uniform_facts(const struct render_scene *scene, const char *name, struct render_shape shape,
                                uint64_t hash, double *values)
{
    const struct render_block_layout *block = scene->block;
    if (!block || !scene->assumptions)
        return assumptions_constrain_uniform(scene->assumptions, name, shape, hash, values);
    size_t size = strcspn(block->name, "[");
    const char *member = strncmp(name, block->name, size) == 0 && name[size] == '.' ? name + size + 1 : name;
    const char *qualified_names[] = {
        member, arena_printf(scene->arena, "%.*s.%s", (int)size, block->name, member),
        arena_printf(scene->arena, "%s.%s", block->instance ? block->instance : block->name, member)};
    bool has_facts = false;
    for (size_t i = 0; i < COUNT_OF(qualified_names); i++)
        has_facts |=
            assumptions_constrain_uniform(scene->assumptions, qualified_names[i], shape, hash, values) != 0;
    return has_facts;
}

bool scene_generate_uniform(struct render_scene *scene, const char *name, struct render_shape shape,
                            double values[MAX_SHAPE_COMPONENTS])
{
    uint64_t hash = combine_hash(hash_name(scene, name), scene->seed);
    const struct scene_fixed_uniform *fixed = map_get(&scene->fixed, name, strlen(name));
    memset(values, 0, MAX_SHAPE_COMPONENTS * sizeof *values);
    enum scene_distribution distribution =
        limit_distribution(scene, name, shape, scene->uniform_distribution);
    bool unset = !fixed && distribution == INPUTS_UNSET &&
                 (scene->round == 0 || scene_hash_to_fraction(hash, 300) < 0.5);
    /* A negative array index would make the output undefined. */
    bool is_index_array =
        shape.kind == NUMBER_INT && has_suffix(name, "]") && scene->uniform_distribution == INPUTS_SIGNED;
    if (fixed)
        memcpy(values, fixed->values, sizeof fixed->values);
    else if (!unset)
        generate_value(hash, sample_stratified(scene, name), is_index_array ? INPUTS_ZEROS : distribution,
                       shape, values);
    unsigned exact_mask = fixed ? 0 : apply_overrides(scene, name, shape, hash, values);
    double constrained[MAX_SHAPE_COMPONENTS];
    memcpy(constrained, values, sizeof constrained);
    bool has_facts = apply_uniform_facts(scene, name, shape, hash, constrained);
    if (unset && !has_facts && !scene->jitters_special_values)
        return false;
    if (!fixed || fixed->facts_override)
        memcpy(values, constrained, sizeof constrained);
    quantize_value(scene, hash, shape, exact_mask, values);
    text_add(&scene->log, name);
    for (unsigned i = 0; i < shape.rows * shape.columns; i++)
        text_printf(&scene->log, " %.10g", values[i]);
    text_add(&scene->log, "\n");
    return true;
}

static void encode_attribute(const struct scene_encoding *encoding, double values[4])
{
    if (encoding->octahedral) {
        double sum = fabs(values[0]) + fabs(values[1]) + fabs(values[2]), x = values[0] / sum,
               y = values[1] / sum;
        values[0] = values[2] < 0 ? copysign(1 - fabs(y), x) : x;
        values[1] = values[2] < 0 ? copysign(1 - fabs(x), y) : y;
    }
    for (int i = 0; i < 4; i++)
        values[i] = (values[i] - encoding->bias) / encoding->scale;
}

static double generate_packed_component(struct render_scene *scene, const char *source, unsigned vertex)
{
    const char *dot = strrchr(source, '.');
    const char *name = dot ? arena_copy(scene->arena, source, (size_t)(dot - source)) : source;
    const struct render_shape *shape = map_get(&scene->shapes, name, strlen(name));
    double values[MAX_SHAPE_COMPONENTS] = {};
    scene_generate_vertex(scene, name, shape ? *shape : (struct render_shape){NUMBER_FLOAT, 4, 1, 4}, vertex,
                          values);
    return values[!dot || dot[1] == 'x' ? 0 : dot[1] == 'y' ? 1 : dot[1] == 'z' ? 2 : 3];
}

/* Stores values that make the texture fetches of neighboring pixels coherent. */
static void generate_smooth_vertex(const struct render_scene *scene, struct render_shape shape,
                                   unsigned vertex, double values[MAX_SHAPE_COMPONENTS])
{
    unsigned side = scene->grid_side, column = vertex % side, row = vertex / side;
    double x = (double)column / (side - 1), y = (double)row / (side - 1), smooth[4] = {x, y, 0.5 + x / 4, 1};
    for (unsigned i = 0; i < shape.rows * shape.columns && shape.kind == NUMBER_FLOAT; i++)
        values[i] = shape.columns > 1 ? i / shape.rows == i % shape.rows : smooth[i];
}

static void generate_random_vertex(const struct render_scene *scene, const char *name,
                                   struct render_shape shape, unsigned vertex,
                                   double values[MAX_SHAPE_COMPONENTS])
{
    uint64_t hash = combine_hash(hash_name(scene, name), scene->seed),
             vertex_hash = combine_hash(hash, vertex);
    enum scene_distribution distribution = limit_distribution(scene, name, shape, scene->vertex_distribution);
    bool extreme = distribution == INPUTS_EXTREME;
    generate_value(vertex_hash, scene_hash_to_fraction(hash, vertex), extreme ? INPUTS_TYPICAL : distribution,
                   shape, values);
    /* All vertices share one exponent, because interpolation between very different magnitudes would measure
     * only rounding. */
    if (extreme && shape.kind == NUMBER_FLOAT)
        for (unsigned i = 0; i < shape.rows * shape.columns; i++)
            values[i] = ldexp(values[i], (int)(sample_stratified(scene, name) * 52) - 24);
    unsigned exact_mask = apply_overrides(scene, name, shape, vertex_hash, values);
    assumptions_constrain_vertex(scene->assumptions, name, shape, hash, vertex, values);
    quantize_value(scene, vertex_hash, shape, exact_mask, values);
}

void scene_generate_vertex(struct render_scene *scene, const char *name, struct render_shape shape,
                           unsigned vertex, double values[MAX_SHAPE_COMPONENTS])
{
    memset(values, 0, MAX_SHAPE_COMPONENTS * sizeof *values);
    const string_array *sources = map_get(&scene->packed, name, strlen(name));
    if (sources) {
        struct render_scene unpacked = *scene;
        unpacked.packed = (struct map){.arena = scene->arena};
        for (size_t i = 0; i < sources->count && i < MAX_SHAPE_COMPONENTS; i++)
            values[i] = generate_packed_component(&unpacked, sources->items[i], vertex);
        return;
    }
    void **cached_shape = map_get_slot(&scene->shapes, name, strlen(name));
    if (!*cached_shape)
        *cached_shape = arena_copy(scene->arena, &shape, sizeof shape);
    if (scene->is_timed)
        generate_smooth_vertex(scene, shape, vertex, values);
    else
        generate_random_vertex(scene, name, shape, vertex, values);
    const struct scene_encoding *encoding = map_get(&scene->encodings, name, strlen(name));
    if (encoding)
        encode_attribute(encoding, values);
}

unsigned mesh_get_point_index(unsigned vertex, unsigned side)
{
    static const unsigned corners[6][2] = {{0, 0}, {1, 0}, {0, 1}, {0, 1}, {1, 0}, {1, 1}};
    unsigned cell = vertex / 6;
    return (cell / (side - 1) + corners[vertex % 6][1]) * side + cell % (side - 1) + corners[vertex % 6][0];
}

unsigned mesh_count_vertices(const struct render_scene *scene)
{
    return (scene->grid_side - 1) * (scene->grid_side - 1) * 6;
}

const void *mesh_expand_points(struct render_scene *scene, const void *points, size_t stride)
{
    char *vertices = arena_alloc(scene->arena, mesh_count_vertices(scene), stride + 1);
    for (unsigned vertex = 0; vertex < mesh_count_vertices(scene); vertex++)
        memcpy(vertices + vertex * stride,
               (const char *)points + mesh_get_point_index(vertex, scene->grid_side) * stride, stride);
    return vertices;
}

void mesh_get_position(const struct render_scene *scene, unsigned point, float position[4])
{
    unsigned side = scene->grid_side, column = point % side, row = point / side;
    float x = (float)column / (float)(side - 1), y = (float)row / (float)(side - 1);
    bool is_orthographic = scene->is_timed || assumptions_need_texel_centers(scene->assumptions);
    float w = is_orthographic ? 1 : 1 + x / 2 + y / 4;
    /* The slight scale keeps pixel centers off the triangle edges. */
    position[0] = is_orthographic ? 2 * x - 1 : (2.03f * x - 1.01f) * w;
    position[1] = is_orthographic ? 2 * y - 1 : (2.07f * y - 1.02f) * w;
    position[2] = (0.2f + 0.3f * x + 0.4f * y) * w;
    position[3] = w;
}

/* A translation to GL calls a texture that is combined with a second sampler TEXTURE_SAMPLER. */
static const char *find_original_texture(struct render_scene *scene, const char *name)
{
    for (size_t size = strlen(name); size > 0; size--)
        if ((!name[size] || name[size] == '_') && map_get(&scene->textures, name, size))
            return arena_copy(scene->arena, name, size);
    string_set_add(&scene->textures, name);
    return name;
}

void scene_describe_texture(struct render_scene *scene, struct scene_texture *texture)
{
    if (scene->short_names)
        texture->name = find_original_texture(scene, texture->name);
    texture->width = scene->texture_size ? scene->texture_size : 16;
    texture->height = scene->texture_size ? scene->texture_size : 8;
    texture->levels = scene->texture_size ? 8 : 3;
    texture->nearest = false;
    /* A translation may combine a texture with a sampler, whose name would select another mode. */
    texture->wrap = scene->short_names ? TEXTURE_MIRROR
                                       : (enum scene_texture_wrap)(hash_name(scene, texture->name) / 7 % 3);
    assumptions_constrain_texture(scene->assumptions, texture);
    const struct scene_table *table = map_get(&scene->tables, texture->name, strlen(texture->name));
    if (table)
        *texture = (struct scene_texture){texture->name, texture->kind, table->width, 1, texture->layers, 1,
                                          false,         TEXTURE_CLAMP};
    while (texture->levels > 1 && MIN(texture->width, texture->height) >> (texture->levels - 1) == 0)
        texture->levels--;
    if (texture->kind != NUMBER_FLOAT) {
        texture->nearest = true;
        texture->levels = 1;
    }
}

/* Fills `texels` with sine waves plus `noise`. Neighboring texels then differ clearly, while a rounding error
 * in a coordinate changes the result little. */
static void fill_texture_layer(uint64_t hash, float noise, unsigned width, unsigned height, float *texels)
{
    for (unsigned channel = 0; channel < 4; channel++) {
        float x_frequency = 2 * (float)M_PI / (float)width, y_frequency = 2 * (float)M_PI / (float)height;
        float phase = 7 * (float)scene_hash_to_fraction(hash, channel), y_sign = channel % 2 ? 1 : -1;
        for (unsigned y = 0; y < height; y++)
            for (unsigned x = 0; x < width; x++) {
                size_t index = ((size_t)y * width + x) * 4 + channel;
                texels[index] =
                    (1 - noise) / 2 *
                        (1 + sinf(phase + x_frequency * (float)x + y_sign * y_frequency * (float)y)) +
                    noise * (float)scene_hash_to_fraction(hash, 4 + index);
            }
    }
}

const void *scene_generate_texels(struct render_scene *scene, const struct scene_texture *texture,
                                  unsigned level, unsigned channels)
{
    const struct scene_table *table = map_get(&scene->tables, texture->name, strlen(texture->name));
    if (table)
        return table->texels;
    unsigned width = MAX(texture->width >> level, 1), height = MAX(texture->height >> level, 1);
    size_t layer_size = (size_t)width * height, count = layer_size * texture->layers;
    float *texels = arena_new(scene->arena, float, 4 * count);
    uint64_t hash = combine_hash(combine_hash(hash_name(scene, texture->name), scene->seed), level);
    float noise = scene->noise ? 1 : scene->texture_size ? 0.02f : 0.3f;
    for (unsigned layer = 0; layer < texture->layers; layer++)
        fill_texture_layer(combine_hash(hash, layer), noise, width, height, texels + 4 * layer_size * layer);
    unsigned exact_mask = 0;
    for (size_t i = 0; i < count && scene->overrides && texture->kind == NUMBER_FLOAT; i++) {
        double values[4] = {texels[4 * i], texels[4 * i + 1], texels[4 * i + 2], texels[4 * i + 3]};
        exact_mask = apply_overrides(scene, texture->name, (struct render_shape){NUMBER_FLOAT, 4, 1, 4},
                                     hash + i, values);
        for (size_t channel = 0; channel < 4; channel++)
            texels[4 * i + channel] = (float)values[channel];
    }
    bool has_facts = assumptions_constrain_texels(scene->assumptions, texture->name, texels, count);
    for (size_t i = 0; i < count * channels; i++) {
        double value = texels[i / channels * 4 + i % channels];
        if (!has_facts && texture->kind != NUMBER_FLOAT)
            value *= 16;
        else if (!has_facts && scene->vertex_distribution == INPUTS_SIGNED)
            value = 3 * value - 1;
        if (texture->kind != NUMBER_FLOAT)
            value = floor(value);
        else if (!(exact_mask >> i % channels & 1))
            value = apply_jitter(scene, hash, (unsigned)i, value);
        number_store(&texels[i], (struct render_shape){texture->kind, 1, 1, 4}, value);
    }
    return texels;
}

const uint8_t *scene_generate_byte_texels(struct render_scene *scene, const struct scene_texture *texture,
                                          unsigned level)
{
    size_t count =
        (size_t)4 * MAX(texture->width >> level, 1) * MAX(texture->height >> level, 1) * texture->layers;
    uint8_t *bytes = arena_alloc(scene->arena, count, 1);
    struct render_scene temporary = *scene;
    temporary.arena = arena_create_scratch(scene->arena);
    const float *texels = scene_generate_texels(&temporary, texture, level, 4);
    for (size_t i = 0; i < count; i++)
        bytes[i] = (uint8_t)(255 * fminf(fmaxf(texels[i], 0), 1));
    arena_clear(temporary.arena);
    return bytes;
}

const char *scene_format_texture(struct arena *arena, const struct scene_texture *texture)
{
    return arena_printf(arena, "%s of kind %d, %u by %u by %u with %u levels", texture->name, texture->kind,
                        texture->width, texture->height, texture->layers, texture->levels);
}

static uint16_t encode_half(double value)
{
    int exponent;
    frexp(fmax(fabs(value), 0x1p-14), &exponent);
    double bits = (exponent + 13) * 1024.0 + nearbyint(ldexp(fabs(value), 11 - exponent));
    return (uint16_t)((value < 0 ? 0x8000 : 0) | (unsigned)fmin(bits, 0x7c00));
}

static double decode_half(uint16_t bits)
{
    int exponent = bits >> 10 & 31, mantissa = bits & 1023;
    double size = exponent == 31 ? (mantissa ? NAN : INFINITY)
                                 : ldexp(mantissa + (exponent ? 1024 : 0), MAX(exponent, 1) - 25);
    return bits & 0x8000 ? -size : size;
}

/* Integers are copied from and to the low bytes of a 64-bit integer, which assumes a little-endian host. */
void number_store(void *address, struct render_shape shape, double value)
{
    if (shape.kind != NUMBER_FLOAT)
        memcpy(address, &(int64_t){(int64_t)value}, shape.bytes);
    else if (shape.bytes == 2)
        memcpy(address, &(uint16_t){encode_half(value)}, 2);
    else if (shape.bytes == 4)
        memcpy(address, &(float){(float)value}, 4);
    else
        memcpy(address, &value, 8);
}

double number_load(const void *address, struct render_shape shape)
{
    union {
        uint64_t integer;
        uint16_t half;
        float single;
        double wide;
    } bits = {};
    memcpy(&bits, address, shape.bytes);
    if (shape.kind != NUMBER_FLOAT)
        return (double)bits.integer;
    return shape.bytes == 2 ? decode_half(bits.half) : shape.bytes == 4 ? bits.single : bits.wide;
}

const char *shape_get_column_type(struct arena *arena, struct render_shape shape)
{
    static const char *const scalars[] = {"float", "int", "uint"}, *const prefixes[] = {"", "i", "u"};
    return shape.rows == 1 ? scalars[shape.kind]
                           : arena_printf(arena, "%svec%u", prefixes[shape.kind], shape.rows);
}

size_t block_get_component_offset(const struct render_block_field *field, unsigned component)
{
    size_t row = component % field->shape.rows, column = component / field->shape.rows;
    return field->offset + (field->row_major ? row * field->matrix_stride + column * field->shape.bytes
                                             : column * field->matrix_stride + row * field->shape.bytes);
}

void block_add_field(struct arena *arena, struct render_block_layout *block, struct render_block_field field)
{
    size_t end =
        block_get_component_offset(&field, field.shape.rows * field.shape.columns - 1) + field.shape.bytes;
    block->size = MAX(block->size, (end + 15) / 16 * 16);
    array_push(arena, &block->fields, field);
}

size_t scene_get_buffer_size(const struct render_scene *scene, const struct render_block_layout *block)
{
    size_t length = MAX((size_t)scene->dispatch_size[0] * scene->dispatch_size[1], RUNTIME_ARRAY_LENGTH);
    return MAX(block->size, MIN(block->array_offset + length * block->array_stride, MAX_BUFFER_SIZE));
}

void *scene_fill_block(struct render_scene *scene, const struct render_block_layout *block)
{
    size_t size = scene_get_buffer_size(scene, block), period = RUNTIME_ARRAY_LENGTH * block->array_stride;
    char *bytes = arena_alloc(scene->arena, size + 16, 1);
    scene->block = block;
    array_each (field, &block->fields) {
        double values[MAX_SHAPE_COMPONENTS];
        if (block->writable) {
            uint64_t hash = combine_hash(hash_name(scene, field->name), scene->seed);
            bool negative = scene->vertex_distribution == INPUTS_SIGNED && field->shape.kind == NUMBER_FLOAT;
            generate_value(hash, sample_stratified(scene, field->name),
                           negative ? INPUTS_SIGNED : INPUTS_TYPICAL, field->shape, values);
            quantize_value(scene, hash, field->shape,
                           apply_overrides(scene, field->name, field->shape, hash, values), values);
        } else {
            scene_generate_uniform(scene, field->name, field->shape, values);
        }
        for (unsigned i = 0; i < field->shape.rows * field->shape.columns; i++)
            if (block_get_component_offset(field, i) + field->shape.bytes <= block->size)
                number_store(bytes + block_get_component_offset(field, i), field->shape, values[i]);
    }
    for (size_t offset = block->array_offset + period; period && offset < size; offset += period)
        memcpy(bytes + offset, bytes + block->array_offset, MIN(period, size - offset));
    scene->block = nullptr;
    return bytes;
}
