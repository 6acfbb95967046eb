/* Queries the driver for the interface of a linked program. */
#include "driver/render/gl.h"

#define VECTORS(type, kind, bytes) \
    {type, .shape = {kind, 1, 1, bytes}}, {type##_VEC2, .shape = {kind, 2, 1, bytes}}, \
        {type##_VEC3, .shape = {kind, 3, 1, bytes}}, {type##_VEC4, .shape = {kind, 4, 1, bytes}},
#define MATRICES(type, bytes) \
    {type##_MAT2, .shape = {NUMBER_FLOAT, 2, 2, bytes}}, \
        {type##_MAT3, .shape = {NUMBER_FLOAT, 3, 3, bytes}}, \
        {type##_MAT4, .shape = {NUMBER_FLOAT, 4, 4, bytes}}, \
        {type##_MAT2x3, .shape = {NUMBER_FLOAT, 3, 2, bytes}}, \
        {type##_MAT2x4, .shape = {NUMBER_FLOAT, 4, 2, bytes}}, \
        {type##_MAT3x2, .shape = {NUMBER_FLOAT, 2, 3, bytes}}, \
        {type##_MAT3x4, .shape = {NUMBER_FLOAT, 4, 3, bytes}}, \
        {type##_MAT4x2, .shape = {NUMBER_FLOAT, 2, 4, bytes}}, \
        {type##_MAT4x3, .shape = {NUMBER_FLOAT, 3, 4, bytes}},
#define TEXTURES(form, target) \
    {GL_SAMPLER_##form, {NUMBER_FLOAT, 1, 1, 4}, target, false, false}, \
        {GL_INT_SAMPLER_##form, {NUMBER_INT, 1, 1, 4}, target, false, false}, \
        {GL_UNSIGNED_INT_SAMPLER_##form, {NUMBER_UINT, 1, 1, 4}, target, false, false}, \
        {GL_IMAGE_##form, {NUMBER_FLOAT, 1, 1, 4}, target, false, true}, \
        {GL_INT_IMAGE_##form, {NUMBER_INT, 1, 1, 4}, target, false, true}, \
        {GL_UNSIGNED_INT_IMAGE_##form, {NUMBER_UINT, 1, 1, 4}, target, false, true},
#define TEXTURES_AND_SHADOW(form, target) \
    TEXTURES(form, target){GL_SAMPLER_##form##_SHADOW, {NUMBER_FLOAT, 1, 1, 4}, target, true, false},

// clang-format off
static const struct gl_type types[] = {
    VECTORS(GL_FLOAT, NUMBER_FLOAT, 4)
    VECTORS(GL_DOUBLE, NUMBER_FLOAT, 8)
    VECTORS(GL_INT, NUMBER_INT, 4)
    VECTORS(GL_UNSIGNED_INT, NUMBER_UINT, 4)
    VECTORS(GL_BOOL, NUMBER_BOOL, 4)
    MATRICES(GL_FLOAT, 4)
    MATRICES(GL_DOUBLE, 8)
    TEXTURES_AND_SHADOW(1D, GL_TEXTURE_1D)
    TEXTURES_AND_SHADOW(2D, GL_TEXTURE_2D)
    TEXTURES_AND_SHADOW(CUBE, GL_TEXTURE_CUBE_MAP)
    TEXTURES_AND_SHADOW(2D_RECT, GL_TEXTURE_RECTANGLE)
    TEXTURES_AND_SHADOW(1D_ARRAY, GL_TEXTURE_1D_ARRAY)
    TEXTURES_AND_SHADOW(2D_ARRAY, GL_TEXTURE_2D_ARRAY)
    TEXTURES_AND_SHADOW(CUBE_MAP_ARRAY, GL_TEXTURE_CUBE_MAP_ARRAY)
    TEXTURES(3D, GL_TEXTURE_3D)
    TEXTURES(BUFFER, GL_TEXTURE_BUFFER)
    TEXTURES(2D_MULTISAMPLE, GL_TEXTURE_2D_MULTISAMPLE)
    TEXTURES(2D_MULTISAMPLE_ARRAY, GL_TEXTURE_2D_MULTISAMPLE_ARRAY)
    {GL_SAMPLER_EXTERNAL_OES, {NUMBER_FLOAT, 1, 1, 4}, GL_TEXTURE_2D, false, false},
    {GL_UNSIGNED_INT_ATOMIC_COUNTER, .shape = {NUMBER_UINT, 1, 1, 4}},
};
// clang-format on

/* A cursor over one of the resource lists of a program. */
struct gl_resource {
    struct arena *arena;
    GLuint program, index;
    GLenum interface;
    const char *name;
};

static GLint get_property(const struct gl_resource *resource, GLenum property)
{
    GLint value = 0;
    glGetProgramResourceiv(resource->program, resource->interface, resource->index, 1, &property, 1, nullptr,
                           &value);
    return value;
}

/* Advances `resource` and returns false at the end of the list. The first call needs an index of -1. */
static bool advance_resource(struct gl_resource *resource)
{
    GLint count = 0;
    char name[1024] = "";
    glGetProgramInterfaceiv(resource->program, resource->interface, GL_ACTIVE_RESOURCES, &count);
    if ((GLint)++resource->index >= count)
        return false;
    if (resource->interface != GL_ATOMIC_COUNTER_BUFFER)
        glGetProgramResourceName(resource->program, resource->interface, resource->index, sizeof name,
                                 nullptr, name);
    resource->name = arena_copy(resource->arena, name, strlen(name));
    return true;
}

static struct gl_resource iterate_resources(struct arena *arena, GLuint program, GLenum interface)
{
    return (struct gl_resource){arena, program, (GLuint)-1, interface, ""};
}

static struct gl_type get_type(const struct gl_resource *resource)
{
    GLenum name = (GLenum)get_property(resource, GL_TYPE);
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (types[i].name == name)
            return types[i];
    arena_fail(resource->arena, "unsupported GL type 0x%x of %s", name, resource->name);
}

static const char *get_element_name(const struct gl_resource *resource, int element)
{
    if (!has_suffix(resource->name, "[0]"))
        return resource->name;
    return arena_printf(resource->arena, "%.*s[%d]", (int)strlen(resource->name) - 3, resource->name,
                        element);
}

static bool is_harness_name(const char *name)
{
    return has_prefix(name, "harness_");
}

struct gl_variables gl_list_variables(struct arena *arena, GLuint program, GLenum interface, bool per_vertex)
{
    struct gl_variables variables = {};
    for (struct gl_resource resource = iterate_resources(arena, program, interface);
         advance_resource(&resource);) {
        struct gl_type type = get_type(&resource);
        GLint count = MAX(get_property(&resource, GL_ARRAY_SIZE), 1),
              location = get_property(&resource, GL_LOCATION);
        if (per_vertex && !strchr(resource.name, '.')) {
            resource.name = arena_copy(arena, resource.name, strcspn(resource.name, "["));
            count = 1;
        }
        for (int i = 0; i < count; i++)
            array_push(arena, &variables,
                       (struct gl_variable){
                           get_element_name(&resource, i), type,
                           .location = location < 0 ? -1 : location + i * (GLint)type.shape.columns});
    }
    return variables;
}

static void add_interface_item(struct gl_program *program, const char *kind, const char *name,
                               const char *description)
{
    if (!is_harness_name(name) && !has_prefix(name, "gl_"))
        array_push(program->arena, &program->drawable.interface,
                   (struct render_interface_item){kind, name, description, false});
}

void gl_describe_variables(struct gl_program *program, const char *kind, const struct gl_variables *variables)
{
    array_each (variable, variables)
        add_interface_item(program, kind, variable->name,
                           arena_printf(program->arena, "type 0x%x", variable->type.name));
}

static void add_default_block_uniform(struct gl_program *program, const struct gl_resource *resource)
{
    struct arena *arena = program->arena;
    for (int i = 0; i < get_property(resource, GL_ARRAY_SIZE); i++) {
        struct gl_variable uniform = {get_element_name(resource, i), get_type(resource), .location = -1};
        if ((uniform.location = glGetUniformLocation(program->name, uniform.name)) < 0)
            continue;
        float initial[MAX_SHAPE_COMPONENTS] = {};
        GLint unit = 0;
        /* Not every driver converts the unit of a sampler or an image to a float. */
        if (uniform.type.target)
            glGetUniformiv(program->name, uniform.location, &unit);
        else
            glGetUniformfv(program->name, uniform.location, initial);
        initial[0] = uniform.type.target ? (float)unit : initial[0];
        struct text description = {.arena = arena};
        text_printf(&description, "type 0x%x, initially", uniform.type.name);
        for (unsigned component = 0; component < uniform.type.shape.rows * uniform.type.shape.columns;
             component++) {
            uniform.initial[component] = initial[component];
            text_printf(&description, " %g", initial[component]);
        }
        add_interface_item(program, "uniform", uniform.name, text_get_string(&description));
        array_push(arena, &program->uniforms, uniform);
        program->drawable.has_storage_images |= uniform.type.image;
    }
}

/* Adds a field to `layout` for each array element of `member`. GL lists only the first element of a storage
 * block's outermost array of structs. */
static void add_fields(struct gl_program *program, const struct gl_resource *member,
                       struct render_block_layout *layout)
{
    struct arena *arena = program->arena;
    struct render_block_field field = {.shape = get_type(member).shape,
                                       .matrix_stride = (size_t)get_property(member, GL_MATRIX_STRIDE),
                                       .row_major = get_property(member, GL_IS_ROW_MAJOR)};
    GLint offset = get_property(member, GL_OFFSET), stride = get_property(member, GL_ARRAY_STRIDE);
    GLint count = get_property(member, GL_ARRAY_SIZE), outer_count = 1, outer_stride = 0;
    const char *outer = strstr(member->name, "[0]");
    if (member->interface == GL_BUFFER_VARIABLE && outer && outer[3]) {
        outer_count = get_property(member, GL_TOP_LEVEL_ARRAY_SIZE);
        outer_stride = get_property(member, GL_TOP_LEVEL_ARRAY_STRIDE);
    }
    add_interface_item(program, "member", member->name,
                       arena_printf(arena, "type 0x%x, offset %d, length %d, strides %d and %zu, %s-major",
                                    get_type(member).name, offset, count, stride, field.matrix_stride,
                                    field.row_major ? "row" : "column"));
    if (!outer_count || !count) {
        layout->array_offset =
            layout->array_stride ? MIN(layout->array_offset, (size_t)offset) : (size_t)offset;
        layout->array_stride = (size_t)(outer_count ? stride : outer_stride);
    }
    for (int j = 0; j < (outer_count ? outer_count : RUNTIME_ARRAY_LENGTH); j++)
        for (int i = 0; i < (count ? count : RUNTIME_ARRAY_LENGTH); i++) {
            field.name = get_element_name(member, i);
            if (j > 0)
                field.name = arena_printf(arena, "%.*s[%d]%s", (int)(outer - member->name), field.name, j,
                                          field.name + (outer - member->name) + 3);
            field.offset = (size_t)offset + (size_t)j * (size_t)outer_stride + (size_t)i * (size_t)stride;
            block_add_field(arena, layout, field);
        }
}

static void add_blocks(struct gl_program *program, GLenum interface, GLenum members, GLenum target)
{
    struct arena *arena = program->arena;
    for (struct gl_resource resource = iterate_resources(arena, program->name, interface);
         advance_resource(&resource);) {
        struct gl_block block = {{resource.name, .writable = target != GL_UNIFORM_BUFFER,
                                  .size = (size_t)get_property(&resource, GL_BUFFER_DATA_SIZE)},
                                 target,
                                 .binding = (GLuint)get_property(&resource, GL_BUFFER_BINDING)};
        const char *declaration =
            arena_printf(arena, "uniform[[:space:]]+%.*s[[:space:]]*\\{[^}]*\\}[[:space:]]*(\\w+)",
                         (int)strcspn(resource.name, "["), resource.name);
        for (int stage = 0; stage < STAGE_COUNT && !block.layout.instance; stage++)
            block.layout.instance = program->texts[stage]
                                        ? source_find_match(arena, program->texts[stage], declaration)
                                        : nullptr;
        if (target == GL_ATOMIC_COUNTER_BUFFER)
            block.layout.name = arena_printf(arena, "counters %u", block.binding);
        add_interface_item(program, "block", block.layout.name,
                           arena_printf(arena, "binding %u, size %zu", block.binding, block.layout.size));

        GLint count = get_property(&resource, GL_NUM_ACTIVE_VARIABLES),
              *indices = arena_new(arena, GLint, (size_t)count + 1);
        glGetProgramResourceiv(program->name, interface, resource.index, 1, &(GLenum){GL_ACTIVE_VARIABLES},
                               count, nullptr, indices);
        for (int i = 0; i < count; i++) {
            struct gl_resource member = {arena, program->name, (GLuint)indices[i] - 1, members, ""};
            advance_resource(&member);
            add_fields(program, &member, &block.layout);
        }
        /* Blocks without an explicit binding would all share binding 0. */
        if (target == GL_UNIFORM_BUFFER)
            glUniformBlockBinding(program->name, resource.index, block.binding = resource.index);
        else if (target == GL_SHADER_STORAGE_BUFFER && !program->es)
            glShaderStorageBlockBinding(program->name, resource.index, block.binding = resource.index);
        array_push(arena, &program->blocks, block);
    }
}

static void add_captured_varyings(struct gl_program *program)
{
    struct arena *arena = program->arena;
    for (struct gl_resource resource = iterate_resources(arena, program->name, GL_TRANSFORM_FEEDBACK_VARYING);
         advance_resource(&resource);) {
        struct gl_variable variable = {resource.name, get_type(&resource),
                                       .offset = program->captured_stride};
        if (!program->es && get_property(&resource, GL_TRANSFORM_FEEDBACK_BUFFER_INDEX) != 0)
            continue;
        if (!program->es)
            variable.offset = (size_t)get_property(&resource, GL_OFFSET);
        struct render_shape *shape = &variable.type.shape;
        shape->columns *= (unsigned)MAX(get_property(&resource, GL_ARRAY_SIZE), 1);
        program->captured_stride = variable.offset + (size_t)shape->rows * shape->columns * shape->bytes;
        array_push(arena, &program->captured, variable);
    }
    if (program->captured.count && !program->es) {
        struct gl_resource buffer = {arena, program->name, 0, GL_TRANSFORM_FEEDBACK_BUFFER, ""};
        program->captured_stride = (size_t)get_property(&buffer, GL_TRANSFORM_FEEDBACK_BUFFER_STRIDE);
    }
}

/* Adds the explicit locations of `variables` to the interface. The driver assigns the other locations, and
 * may assign them differently when a variable becomes inactive. */
static void add_explicit_locations(struct gl_program *program, const struct gl_variables *variables)
{
    array_each (variable, variables) {
        const char *pattern = arena_printf(program->arena, "location *=[^;{]*\\b%.*s\\b",
                                           (int)strcspn(variable->name, "[."), variable->name);
        for (int stage = 0; stage < STAGE_COUNT; stage++)
            if (program->texts[stage] && strstr(program->texts[stage], "location") &&
                source_find_match(program->arena, program->texts[stage], pattern))
                add_interface_item(program, "location of", variable->name,
                                   arena_printf(program->arena, "%d", variable->location));
    }
}

void gl_reflect_program(struct gl_program *program)
{
    struct arena *arena = program->arena;
    for (struct gl_resource resource = iterate_resources(arena, program->name, GL_UNIFORM);
         advance_resource(&resource);)
        if (get_property(&resource, GL_LOCATION) >= 0 && !is_harness_name(resource.name))
            add_default_block_uniform(program, &resource);
    add_blocks(program, GL_UNIFORM_BLOCK, GL_UNIFORM, GL_UNIFORM_BUFFER);
    add_blocks(program, GL_SHADER_STORAGE_BLOCK, GL_BUFFER_VARIABLE, GL_SHADER_STORAGE_BUFFER);
    add_blocks(program, GL_ATOMIC_COUNTER_BUFFER, GL_UNIFORM, GL_ATOMIC_COUNTER_BUFFER);
    if (program->texts[STAGE_COMPUTE]) {
        glGetProgramiv(program->name, GL_COMPUTE_WORK_GROUP_SIZE, (GLint *)program->drawable.local_size);
        return;
    }
    program->attributes = gl_list_variables(arena, program->name, GL_PROGRAM_INPUT, false);
    program->outputs = gl_list_variables(arena, program->name, GL_PROGRAM_OUTPUT, false);
    gl_describe_variables(program, "attribute", &program->attributes);
    gl_describe_variables(program, "output", &program->outputs);
    add_explicit_locations(program, &program->attributes);
    add_explicit_locations(program, &program->outputs);
    add_captured_varyings(program);
}
