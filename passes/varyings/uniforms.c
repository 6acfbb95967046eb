/* In GL, uniforms belong to the program, so a loose one only needs a declaration. In Vulkan, the application
 * lists the stages that can access each binding and push-constant range, so only what the vertex stage
 * already reads is safe. In Direct3D, each stage has separate buffers. */
#include "passes/ir/reserved_names.h"
#include "passes/varyings/motion.h"

#include <string.h>

struct vertex_uniform {
    ir_variable *variable; /* in the vertex stage, or null */
    bool can_declare;
    bool *read_members; /* of push constants: those that the vertex stage reads */
};

static bool is_uniform_data(const ir_variable *variable)
{
    return variable->read_only && !variable->promoted &&
           (variable->storage == SpvStorageClassUniformConstant ||
            variable->storage == SpvStorageClassUniform || variable->storage == SpvStorageClassPushConstant);
}

static bool is_loose(const ir_variable *variable)
{
    return variable->storage == SpvStorageClassUniformConstant;
}

static bool have_same_decoration(const ir_decorations *a, const ir_decorations *b, int member,
                                 SpvDecoration kind)
{
    return !ir_find_decoration(a, member, kind) == !ir_find_decoration(b, member, kind) &&
           ir_get_decoration(a, member, kind) == ir_get_decoration(b, member, kind);
}

static bool have_same_layout(const ir_type *a, const ir_type *b)
{
    static const SpvDecoration kinds[] = {SpvDecorationOffset, SpvDecorationMatrixStride,
                                          SpvDecorationRowMajor};
    if (a->kind == IR_ARRAY)
        return have_same_decoration(&a->decorations, &b->decorations, IR_NO_MEMBER,
                                    SpvDecorationArrayStride) &&
               have_same_layout(a->element, b->element);
    for (uint32_t m = 0; a->kind == IR_STRUCT && m < a->length; m++) {
        for (size_t i = 0; i < COUNT_OF(kinds); i++)
            if (!have_same_decoration(&a->decorations, &b->decorations, (int)m, kinds[i]))
                return false;
        if (!have_same_layout(a->members[m].type, b->members[m].type))
            return false;
    }
    return true;
}

/* Returns the entry of `map` under the key by which the API matches `variable` between stages. */
static void **get_entry(struct map *map, ir_module *module, const ir_variable *variable)
{
    if (module->dialect.api != API_VULKAN) {
        const char *name = get_varying_name(module, variable);
        return map_get_slot(map, name, strlen(name));
    }
    int64_t key[] = {variable->storage,
                     ir_get_decoration(&variable->decorations, IR_NO_MEMBER, SpvDecorationDescriptorSet),
                     ir_get_decoration(&variable->decorations, IR_NO_MEMBER, SpvDecorationBinding)};
    return map_get_slot(map, key, sizeof key);
}

/* Returns the number of uniform vectors that every driver gives a vertex stage, minus those in use. */
static int count_free_vectors(const ir_module *vertex)
{
    int count = dialect_has_version(&vertex->dialect, 130, 300, 0) ? 256 : 128;
    array_each (variable, &vertex->variables)
        if (is_uniform_data(*variable) && is_loose(*variable))
            count -= (int)count_type_slots((*variable)->type);
    return count;
}

static bool can_declare(const ir_module *vertex, const ir_module *fragment, const ir_variable *variable)
{
    const struct dialect *dialect = &vertex->dialect;
    const ir_type *type = variable->type->kind == IR_ARRAY ? variable->type->element : variable->type;
    /* A vertex stage lacks gl_NumSamples, and from GLSL 140 on it may lack the fixed-function state. */
    if (is_built_in(variable))
        return strcmp(variable->name, "gl_NumSamples") != 0 &&
               (dialect->version < 140 || dialect->version == fragment->dialect.version);
    /* The fragment stage may have these by an extension that the vertex stage does not enable. */
    bool needs_extension =
        (type->components && type->kind != IR_BOOL && type->bits != 32) ||
        (type->kind == IR_UINT && !dialect_has_version(dialect, 130, 300, 0)) ||
        (get_variable_location(variable) >= 0 && !dialect_has_version(dialect, 430, 310, 0));
    return is_loose(variable) && type->components && !variable->initializer && !needs_extension &&
           is_global_name_free(dialect, variable->name);
}

static void index_names(struct map *names, ir_module *vertex)
{
    array_each (entry, &vertex->variables) {
        ir_variable *variable = *entry;
        if (variable->promoted || variable->storage == SpvStorageClassFunction)
            continue;
        *get_entry(names, vertex, variable) = variable;
        if (variable->name[0] && !map_get(names, variable->name, strlen(variable->name)))
            *map_get_slot(names, variable->name, strlen(variable->name)) = variable;
        const ir_type *type = variable->type;
        for (uint32_t i = 0; !variable->name[0] && type->kind == IR_STRUCT && i < type->length; i++)
            if (type->members[i].name)
                *map_get_slot(names, type->members[i].name, strlen(type->members[i].name)) = variable;
    }
}

/* Returns whether `module` reads each member of the struct `variable`, or null if it does not access it. */
static bool *find_read_members(ir_module *module, const ir_variable *variable)
{
    bool *members = nullptr;
    ir_each (address, module) {
        if (address->op != IR_ADDRESS || address->variable->id != variable->id ||
            variable->type->kind != IR_STRUCT)
            continue;
        members = members ? members : arena_new(module->arena, bool, variable->type->length);
        if (address->operand_count && address->operands[0]->op == IR_CONSTANT)
            members[address->operands[0]->constant[0].i] = true;
    }
    return members;
}

struct vertex_uniform *find_vertex_uniforms(const struct stage_boundary *boundary)
{
    ir_module *vertex = boundary->producer, *fragment = boundary->consumer;
    struct map names = {.arena = boundary->program->arena};
    struct vertex_uniform *uniforms =
        arena_new(names.arena, struct vertex_uniform, fragment->variables.count);
    if (fragment->dialect.api == API_DIRECT3D)
        return uniforms;

    bool is_vulkan = fragment->dialect.api == API_VULKAN;
    index_names(&names, vertex);
    int free_count = count_free_vectors(vertex);
    for (size_t i = 0; i < fragment->variables.count; i++) {
        const ir_variable *variable = fragment->variables.items[i];
        if (!is_uniform_data(variable))
            continue;
        ir_variable *found = *get_entry(&names, fragment, variable);
        if (!found) {
            int size = (int)count_type_slots(variable->type);
            uniforms[i].can_declare =
                !is_vulkan && can_declare(vertex, fragment, variable) && size <= free_count;
            free_count -= uniforms[i].can_declare ? size : 0;
        } else if (found->storage == variable->storage && have_same_shape(found->type, variable->type) &&
                   have_same_layout(found->type, variable->type)) {
            ir_module *original = boundary->program->stages[STAGE_VERTEX].original;
            bool *members = is_vulkan ? find_read_members(original, found) : nullptr;
            uniforms[i].variable = !is_vulkan || members ? found : nullptr;
            uniforms[i].read_members = found->storage == SpvStorageClassPushConstant ? members : nullptr;
        }
    }
    return uniforms;
}

bool can_vertex_read(const struct vertex_uniform *uniforms, const ir_value *address)
{
    const struct vertex_uniform *uniform = &uniforms[address->variable->id];
    if (!ir_has_constant_indices(address))
        return false;
    if (uniform->read_members)
        return address->operand_count && uniform->read_members[address->operands[0]->constant[0].i];
    return uniform->variable || uniform->can_declare;
}

ir_value *load_vertex_uniform(struct vertex_uniform *uniforms, ir_builder *b, const ir_value *address)
{
    const ir_variable *source = address->variable;
    ir_variable *variable = uniforms[source->id].variable;
    if (!variable) {
        variable = ir_new_variable(b->module, source->name, source->type, source->storage);
        variable->added = !is_built_in(source);
        variable->read_only = true;
        /* ES stages link only if they agree on a uniform's precision. */
        variable->precision = source->precision;
        int location = get_variable_location(source);
        if (location >= 0)
            ir_set_decoration(b->module, &variable->decorations, IR_NO_MEMBER, SpvDecorationLocation,
                              location);
        uniforms[source->id].variable = variable;
    }
    ir_value **indices = arena_new(b->module->arena, ir_value *, address->operand_count);
    for (uint32_t i = 0; i < address->operand_count; i++)
        indices[i] = ir_constant(b->module, address->operands[i]->type, address->operands[i]->constant);
    return ir_load(b, ir_address(b, variable, indices, address->operand_count));
}
