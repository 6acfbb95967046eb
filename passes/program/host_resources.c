#include "passes/program/host_resources.h"

#include "passes/ir/reserved_names.h"
#include "passes/program/host_plan.h"
#include "passes/support/text.h"

#include <string.h>

enum {
    MAX_BLOCK_VECTORS = 1024, /* Vulkan's minimum maxUniformBufferRange */
    MAX_VULKAN_BLOCKS = 12,   /* Vulkan's minimum maxPerStageDescriptorUniformBuffers */
    BUFFER_REGISTERS = 14,
    FIRST_UNLINKED_BINDING = 30, /* above the bindings that an unknown stage is likely to use */
    ASSUMED_LENGTH = 1024,
};

uint64_t count_packed_vectors(const struct column_counts *columns)
{
    const uint64_t *count = columns->by_width;
    uint64_t spare = count[3] + count[2] % 2 * 2;
    return count[4] + count[3] + (count[2] + 1) / 2 + (count[1] > spare ? (count[1] - spare + 3) / 4 : 0);
}

/* Counts `copies` of `type`. Each array element takes a whole row, whatever its width. */
static void add_columns(struct column_counts *columns, const ir_type *type, uint64_t copies)
{
    if (type->kind == IR_ARRAY)
        add_columns(columns, type->element,
                    MIN(copies * (type->length ? type->length : ASSUMED_LENGTH), UINT32_MAX));
    for (uint32_t i = 0; type->kind == IR_STRUCT && i < type->length; i++)
        add_columns(columns, type->members[i].type, copies);
    if (type->components)
        columns->by_width[copies > 1 || type->columns > 1 ? MAX(type->rows, 3) : type->rows] +=
            copies * type->columns;
}

/* Whether all uniforms and literals of `module` share one small register file. */
static bool has_constant_registers(const ir_module *module)
{
    return is_direct3d9(module) || module->dialect.may_be_model_2;
}

/* Direct3D does not pack uniforms into shared registers. */
static uint64_t count_registers(const ir_type *type)
{
    if (type->kind == IR_ARRAY)
        return MIN(count_registers(type->element) * type->length, UINT32_MAX);
    uint64_t count = type->columns > 1 ? MAX(type->rows, type->columns) : type->components > 0;
    for (uint32_t i = 0; type->kind == IR_STRUCT && i < type->length; i++)
        count += count_registers(type->members[i].type);
    return count;
}

static uint64_t count_constant_registers(const ir_module *module, const bool *read)
{
    /* The compiler's expansions of sincos, atan and similar functions add literals. */
    enum { INTRINSIC_REGISTERS = 4 };
    struct column_counts literals = {};
    ir_each (value, module)
        if (value->op == IR_CONSTANT && value->type->kind == IR_FLOAT)
            add_columns(&literals, value->type, 1);
    uint64_t count = INTRINSIC_REGISTERS + count_packed_vectors(&literals);
    array_each (variable, &module->variables)
        if (read[(*variable)->id] && (*variable)->storage == SpvStorageClassUniform)
            count += count_registers((*variable)->type);
    return count;
}

uint64_t count_used_vectors(const ir_module *module, const bool *read)
{
    if (has_constant_registers(module))
        return count_constant_registers(module, read);
    struct column_counts columns = {};
    for (size_t i = 0; i < module->variables.count && !uses_block(module); i++)
        if (read[i] && module->variables.items[i]->storage == SpvStorageClassUniformConstant)
            add_columns(&columns, module->variables.items[i]->type, 1);
    return count_packed_vectors(&columns);
}

static bool has_free_block(const ir_module *module)
{
    uint64_t count = 0;
    array_each (variable, &module->variables) {
        const ir_type *type = (*variable)->type;
        if ((*variable)->storage == SpvStorageClassUniform && !ir_is_storage_buffer(*variable))
            count += type->kind != IR_ARRAY ? 1 : type->length ? type->length : ASSUMED_LENGTH;
    }
    return count < (module->dialect.api == API_VULKAN ? MAX_VULKAN_BLOCKS : BUFFER_REGISTERS);
}

static uint64_t get_guaranteed_vectors(const ir_module *module)
{
    const struct dialect *dialect = &module->dialect;
    bool is_fragment = module->stage == STAGE_FRAGMENT;
    if (has_constant_registers(module))
        return !is_fragment ? 256 : dialect->may_be_model_2 ? 32 : 224;
    if (uses_block(module))
        return MAX_BLOCK_VECTORS;
    if (!dialect_has_version(dialect, 130, 300, 0))
        return is_fragment ? 16 : 128;
    return module->stage == STAGE_COMPUTE ? 128 : is_fragment && dialect->es ? 224 : 256;
}

uint64_t get_vector_limit(const ir_module *module, uint64_t taken)
{
    return uses_block(module) && !has_free_block(module) ? 0 : MAX(taken, get_guaranteed_vectors(module));
}

/* Direct3D numbers constant buffers separately from other resources. */
static bool is_binding_used(const struct program *program, uint32_t binding)
{
    for (unsigned stage = 0; stage < STAGE_COUNT; stage++) {
        ir_module *module = program->stages[stage].module;
        for (size_t i = 0; module && i < module->variables.count; i++) {
            const ir_variable *variable = module->variables.items[i];
            bool is_direct3d = module->dialect.api == API_DIRECT3D;
            if (is_direct3d && variable->storage != SpvStorageClassUniform)
                continue;
            int64_t set = ir_get_decoration(&variable->decorations, IR_NO_MEMBER, SpvDecorationDescriptorSet);
            int64_t first = ir_get_decoration(&variable->decorations, IR_NO_MEMBER, SpvDecorationBinding);
            int64_t count = is_direct3d && variable->type->kind == IR_ARRAY ? variable->type->length : 1;
            if (MAX(set, 0) == program->options->host_set && first >= 0 && binding >= first &&
                binding < first + count)
                return true;
        }
    }
    return false;
}

/* Unlinked stages use bindings that differ modulo STAGE_COUNT, so they never collide. */
uint32_t find_free_binding(const struct program *program, const ir_module *module)
{
    bool link = program->options->link;
    uint32_t binding = link ? 0 : FIRST_UNLINKED_BINDING + module->stage;
    while (is_binding_used(program, binding))
        binding += link ? 1 : STAGE_COUNT;
    return binding;
}

const char *choose_binding(const struct program *program, const ir_module *module, unsigned ordinal,
                           uint32_t *binding)
{
    const struct pass_options *options = program->options;
    if (options->has_host_binding) {
        *binding = options->host_binding + ordinal;
        if (is_binding_used(program, *binding))
            return arena_printf(program->arena,
                                "binding %u of set %u is in use, so it cannot hold the derived uniforms",
                                *binding, options->host_set);
    } else if (module->dialect.api == API_DIRECT3D) {
        /* Search downwards, since buffers without a register get the lowest ones. */
        *binding = BUFFER_REGISTERS - 1 - (options->link ? 0 : module->stage);
        for (; is_binding_used(program, *binding); --*binding)
            if (!*binding)
                return "no constant buffer register is free for the derived uniforms";
    } else {
        *binding = find_free_binding(program, module);
    }
    return nullptr;
}

const char *find_register_conflict(const struct program *program, const ir_module *module, uint64_t count)
{
    if (!program->options->has_host_binding)
        return nullptr;
    uint64_t first = program->options->host_binding, limit = get_guaranteed_vectors(module);
    if (first + count > limit)
        return arena_printf(program->arena,
                            "the derived uniforms would end at register c%u, past the %u of this profile",
                            (unsigned)(first + count - 1), (unsigned)limit);
    array_each (variable, &module->variables) {
        const ir_type *block = (*variable)->type;
        for (uint32_t i = 0; block->kind == IR_STRUCT && i < block->length; i++) {
            int64_t offset = ir_get_decoration(&block->decorations, (int)i, SpvDecorationOffset);
            uint64_t start = (uint64_t)offset / 16;
            if (offset >= 0 && start < first + count &&
                first < start + count_registers(block->members[i].type))
                return arena_printf(
                    program->arena,
                    "the registers from c%u on cannot hold the derived uniforms, since '%s' may be there",
                    (unsigned)first, block->members[i].name);
        }
    }
    return nullptr;
}

static bool is_name_used(const struct program *program, const char *name)
{
    for (unsigned stage = 0; stage < STAGE_COUNT; stage++) {
        ir_module *module = program->stages[stage].module;
        if (module && !is_global_name_free(&module->dialect, name))
            return true;
        for (size_t i = 0; module && i < module->variables.count; i++) {
            const ir_variable *variable = module->variables.items[i];
            const ir_type *type = variable->type;
            if (variable->added)
                continue;
            if (strcmp(variable->name, name) == 0 || (type->name && strcmp(type->name, name) == 0))
                return true;
            for (uint32_t m = 0; type->kind == IR_STRUCT && m < type->length; m++)
                if (type->members[m].name && strcmp(type->members[m].name, name) == 0)
                    return true;
        }
    }
    return false;
}

const char *choose_free_name(const struct program *program, const char *stem, unsigned owner,
                             const char *suffix)
{
    const char *base = owner == OWNER_SHARED
                           ? arena_printf(program->arena, "%s%s", stem, suffix)
                           : arena_printf(program->arena, "%s_%s%s", stem, host_stage_names[owner], suffix);
    const char *name = base;
    for (unsigned number = 2; is_name_used(program, name); number++)
        name = arena_printf(program->arena, "%s%u", base, number);
    return name;
}

ir_variable *add_uniform(ir_module *module, const char *name, const ir_type *type, SpvStorageClass storage)
{
    ir_variable *variable = ir_new_variable(module, name, type, storage);
    variable->read_only = variable->added = true;
    return variable;
}
