#include "driver/render/manifest.h"

#include "driver/backend/host/manifest.h"

struct render_manifest {
    const char *name;
    const json_t *document;
    struct host_evaluator *evaluator;
};

struct render_manifest *manifest_load(struct arena *arena, const struct raw_file *file)
{
    struct render_manifest manifest = {file->name, parse_manifest(arena, file->bytes, file->size),
                                       host_load_manifest(arena, file->bytes, file->size)};
    return arena_copy(arena, &manifest, sizeof manifest);
}

/* Adds the lookup textures. Their texels are rounded to half precision, as their format would round them. */
static void add_lookup_textures(const json_t *manifest, struct render_scene *scene)
{
    static const struct render_shape half = {NUMBER_FLOAT, 1, 1, 2};
    size_t index;
    json_t *texture;
    json_array_foreach (json_object_get(manifest, "textures"), index, texture) {
        const char *name = json_string_value(json_object_get(texture, "name"));
        struct scene_table *table = arena_new(scene->arena, struct scene_table, 1);
        table->width = (unsigned)json_integer_value(json_object_get(texture, "width"));
        if (!table->width || json_array_size(json_object_get(texture, "texels")) != (size_t)4 * table->width)
            arena_fail(scene->arena, "a texture of the manifest does not have 4 values for each texel");
        table->texels = arena_new(scene->arena, float, (size_t)4 * table->width);
        for (size_t i = 0; i < (size_t)4 * table->width; i++) {
            uint16_t bits;
            number_store(&bits, half,
                         json_number_value(json_array_get(json_object_get(texture, "texels"), i)));
            table->texels[i] = (float)number_load(&bits, half);
        }
        if (name)
            *map_get_slot(&scene->tables, name, strlen(name)) = table;
    }
}

/* Returns the last `parts` dot-separated parts of `name`. The manifest calls a member of an HLSL parameter
 * `input.uv`, but the name of the parameter may change. */
static const char *get_name_suffix(const char *name, int parts)
{
    const char *start = name + strlen(name);
    while (start > name && (start[-1] != '.' || --parts > 0))
        start--;
    return start;
}

static void add_encodings(const json_t *manifest, struct render_scene *scene)
{
    size_t index;
    json_t *source;
    json_array_foreach (json_object_get(json_object_get(manifest, "vertex_layout"), "sources"), index,
                        source) {
        const char *name = json_string_value(json_object_get(source, "name"));
        const json_t *scale = json_object_get(source, "scale");
        struct scene_encoding encoding = {scale ? json_number_value(scale) : 1,
                                          json_number_value(json_object_get(source, "bias")),
                                          json_is_true(json_object_get(source, "octahedral"))};
        name = get_name_suffix(name ? name : "", 1);
        *map_get_slot(&scene->encodings, name, strlen(name)) =
            arena_copy(scene->arena, &encoding, sizeof encoding);
    }
}

static void add_packed_attributes(const json_t *manifest, struct render_scene *scene)
{
    json_t *attribute, *component;
    size_t i, j;
    json_array_foreach (json_object_get(manifest, "attributes"), i, attribute) {
        const char *name = json_string_value(json_object_get(attribute, "name"));
        string_array *sources = arena_new(scene->arena, string_array, 1);
        json_array_foreach (json_object_get(attribute, "components"), j, component)
            array_push(scene->arena, sources,
                       get_name_suffix(json_is_string(component) ? json_string_value(component) : "", 2));
        if (name)
            *map_get_slot(&scene->packed, name, strlen(name)) = sources;
    }
}

/* Returns a values file for the inputs of `manifest`. The log of `scene` lacks those that the driver removed
 * from the original, so each is also generated. The log comes last and takes precedence, because facts about
 * a block member may need the name of its block. */
static const char *list_input_values(const struct render_manifest *manifest, const struct render_scene *scene)
{
    static const enum render_number_kind kinds[] = {
        [IR_FLOAT] = NUMBER_FLOAT, [IR_INT] = NUMBER_INT, [IR_UINT] = NUMBER_UINT, [IR_BOOL] = NUMBER_BOOL};
    /* If two stages use one name for different uniforms, the manifest prefixes the later one with its stage.
     */
    static const char stage_prefix[] = "frag.";
    struct render_scene copy = *scene;
    copy.log = (struct text){.arena = scene->arena};
    bool has_prefixed_input = false;
    array_each (input, &manifest->evaluator->inputs) {
        double values[MAX_SHAPE_COMPONENTS];
        if (has_prefix(input->name, stage_prefix))
            has_prefixed_input = true;
        else
            scene_generate_uniform(&copy, input->name,
                                   (struct render_shape){kinds[input->kind], input->components, 1, 4},
                                   values);
    }
    text_add(&copy.log, text_get_string(&scene->log));
    const char *lines = text_get_string(&copy.log);
    return has_prefixed_input ? source_replace_matches(scene->arena, lines, "^.+", "\\0\nfrag.\\0") : lines;
}

static void add_derived_uniforms(const struct render_manifest *manifest, struct render_scene *scene)
{
    if (!manifest->evaluator->outputs.count)
        return;
    const char *values = list_input_values(manifest, scene);
    struct host_evaluation result =
        host_evaluate_text(scene->arena, manifest->evaluator, values, strlen(values));
    if (!result.text)
        arena_fail(scene->arena, "%s does not fit the shaders: %s", manifest->name,
                   result.messages.items[result.messages.count - 1].text);
    scene->derived_nan |= source_has_word(result.text, "nan");
    scene_fix_uniforms(scene, result.text, false);
}

void manifests_apply(const struct prepared_program *program, struct render_scene *scene)
{
    array_each (manifest, &program->manifests) {
        add_packed_attributes((*manifest)->document, scene);
        add_encodings((*manifest)->document, scene);
        add_lookup_textures((*manifest)->document, scene);
        add_derived_uniforms(*manifest, scene);
    }
}

bool manifests_pack_attributes(const struct prepared_program *program)
{
    array_each (manifest, &program->manifests)
        if (json_is_object(json_object_get((*manifest)->document, "vertex_layout")))
            return true;
    return false;
}
