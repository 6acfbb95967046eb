/* Builds uniform blocks for targets that have no loose uniforms and no driver-defined layouts. */
#include "driver/backend/translate/translator.h"

/* The new location of a uniform. */
struct uniform_location {
    ir_variable *block;
    int member; /* or IR_NO_MEMBER */
};

static bool have_same_word(const ir_type *a, const ir_type *b, int member, SpvDecoration kind)
{
    return ir_get_decoration(&a->decorations, member, kind) ==
           ir_get_decoration(&b->decorations, member, kind);
}

/* Returns whether `packoffset`, which only applies to a block's direct members, can turn layout `b` into `a`.
 */
static bool differs_only_at_top(const ir_type *a, const ir_type *b)
{
    if (a->kind == IR_ARRAY)
        return have_same_word(a, b, IR_NO_MEMBER, SpvDecorationArrayStride) &&
               differs_only_at_top(a->element, b->element);
    for (int i = 0; a->kind == IR_STRUCT && i < (int)a->length; i++)
        if (!have_same_word(a, b, i, SpvDecorationMatrixStride) ||
            (!is_block(a) && !have_same_word(a, b, i, SpvDecorationOffset)) ||
            !differs_only_at_top(a->members[i].type, b->members[i].type))
            return false;
    return true;
}

static ir_value *load_as_type(ir_builder *builder, ir_value *address, const ir_type *type)
{
    if (type->components) {
        ir_value *value = ir_load(builder, address);
        return type->kind == IR_BOOL
                   ? ir_op2(builder, IR_NE, value, ir_splat(builder->module, value->type, 0))
                   : value;
    }
    ir_value **parts = arena_new(builder->module->arena, ir_value *, type->length);
    for (uint32_t i = 0; i < type->length; i++)
        parts[i] = load_as_type(builder, ir_address_index(builder, address, ir_int(builder->module, i)),
                                ir_get_part_type(builder->module, type, i));
    return ir_build(builder, IR_AGGREGATE, type, parts, type->length);
}

static void redirect_reads(ir_module *module, const struct uniform_location *locations)
{
    ir_each (value, module) {
        const ir_value *old_address = value->op == IR_READ ? ir_get_operand(value, 0) : nullptr;
        if (!old_address || !locations[old_address->variable->id].block)
            continue;
        const struct uniform_location *uniform_location = &locations[old_address->variable->id];
        ir_builder builder = ir_builder_at(module, value);
        ir_value *address = ir_address(&builder, uniform_location->block, nullptr, 0);
        if (uniform_location->member != IR_NO_MEMBER)
            address = ir_address_index(&builder, address, ir_int(module, uniform_location->member));
        for (uint32_t i = 0; i < old_address->operand_count; i++)
            address = ir_address_index(&builder, address, ir_get_operand(old_address, i));
        ir_replace(value, load_as_type(&builder, address, value->type));
    }
    ir_cleanup(module);
}

static bool keeps_layout(const struct shader_translator *translator, const ir_type *block)
{
    struct type_extent extent;
    struct block_layout_rules packer = {.module = translator->module, .direct3d = true};
    return ir_find_decoration(&block->decorations, 0, SpvDecorationOffset) &&
           (translator->target.api != API_DIRECT3D ||
            differs_only_at_top(block, lay_out_type(&packer, block, false, &extent)));
}

static ir_variable *create_block(struct shader_translator *translator, const char *name, const ir_type *type)
{
    ir_module *module = translator->module;
    struct type_extent extent;
    bool direct3d = translator->target.api == API_DIRECT3D,
         keeps_offsets = keeps_layout(translator, ir_strip_arrays(type));
    struct block_layout_rules packer = {
        .module = module, .direct3d = direct3d, .spirv_cross_strides = direct3d};
    ir_variable *block =
        ir_new_variable(module, name, lay_out_type(&packer, type, false, &extent), SpvStorageClassUniform);
    block->read_only = true;
    ir_type *copy = (ir_type *)ir_strip_arrays(block->type);
    for (int i = 0; i < (int)copy->length; i++) {
        if (keeps_offsets)
            ir_set_decoration(module, &copy->decorations, i, SpvDecorationOffset,
                              ir_get_decoration(&ir_strip_arrays(type)->decorations, i, SpvDecorationOffset));
        else
            add_translation_note(translator, "'%s' is at offset %u of the %s '%s'", copy->members[i].name,
                                 (unsigned)ir_get_decoration(&copy->decorations, i, SpvDecorationOffset),
                                 direct3d ? "constant buffer" : "std140 block", copy->name);
    }
    return block;
}

static bool needs_copy(const struct shader_translator *translator, const ir_variable *variable)
{
    const ir_type *type = ir_strip_arrays(variable->type);
    bool has_structs = false;
    for (uint32_t i = 0; i < type->length && type->kind == IR_STRUCT; i++)
        has_structs |= ir_strip_arrays(type->members[i].type)->kind == IR_STRUCT;
    return HAS_DECORATION(type, SpvDecorationBlock) &&
           (!keeps_layout(translator, type) || (has_structs && translator->target.api == API_DIRECT3D));
}

static void gather_loose_uniforms(struct shader_translator *translator, variable_array loose,
                                  struct uniform_location *locations)
{
    ir_module *module = translator->module;
    static const char *const names[STAGE_COUNT] = {"VertexUniforms",     "ControlUniforms",
                                                   "EvaluationUniforms", "GeometryUniforms",
                                                   "FragmentUniforms",   "ComputeUniforms"};
    ir_type *type = ir_new_type(module, IR_STRUCT);
    type->name = names[module->stage];
    type->length = (uint32_t)loose.count;
    type->members = arena_new(translator->arena, struct ir_member, loose.count);
    array_each (uniform, &loose)
        type->members[uniform - loose.items] =
            (struct ir_member){(*uniform)->type, (*uniform)->name, (*uniform)->precision};
    ir_set_decoration(module, &type->decorations, IR_NO_MEMBER, SpvDecorationBlock, -1);
    ir_variable *block = create_block(translator, "", type);
    array_each (uniform, &loose) {
        locations[(*uniform)->id] = (struct uniform_location){block, (int)(uniform - loose.items)};
        (*uniform)->removed = true;
        if ((*uniform)->initializer)
            add_translation_note(translator, "'%s' loses its initializer", (*uniform)->name);
    }
}

void lay_out_uniforms(struct shader_translator *translator)
{
    ir_module *module = translator->module;
    size_t count = module->variables.count;
    bool needs_blocks = translator->target.api == API_VULKAN ||
                        (translator->target.api == API_DIRECT3D && translator->target.version >= 40);
    struct uniform_location *locations = arena_new(translator->arena, struct uniform_location, count);
    variable_array loose = {};
    for (size_t i = 0; i < count; i++) {
        ir_variable *variable = module->variables.items[i];
        const ir_type *type = ir_strip_arrays(variable->type);
        if (variable->removed || type->kind == IR_HANDLE ||
            (variable->storage != SpvStorageClassUniform &&
             variable->storage != SpvStorageClassUniformConstant &&
             variable->storage != SpvStorageClassPushConstant))
            continue;
        if (HAS_DECORATION(type, SpvDecorationBufferBlock) &&
            !ir_find_decoration(&type->decorations, 0, SpvDecorationOffset))
            arena_fail(translator->arena, "the driver lays out the buffer '%s'; declare it layout(std430)",
                       type->name);
        if (!is_block(type) && needs_blocks) {
            array_push(translator->arena, &loose, variable);
        } else if (needs_copy(translator, variable)) {
            locations[i] = (struct uniform_location){create_block(translator, variable->name, variable->type),
                                                     IR_NO_MEMBER};
            locations[i].block->decorations = variable->decorations;
            variable->removed = true;
        }
    }
    if (loose.count)
        gather_loose_uniforms(translator, loose, locations);
    if (module->variables.count > count)
        redirect_reads(module, locations);
}

/* Returns the size of a structured buffer's element in Direct3D, or 0 if SPIR-V's offsets differ. */
static uint32_t get_packed_size(const ir_type *type)
{
    if (type->components)
        return type->columns > 1 && type->rows == 3 ? 0 : type->components * type->bits / 8u;
    if (type->kind == IR_ARRAY) {
        uint32_t size = get_packed_size(type->element);
        return size == GET_DECORATION(type, SpvDecorationArrayStride) ? size * MAX(type->length, 1) : 0;
    }
    uint32_t offset = 0;
    for (int i = 0; i < (int)type->length; i++) {
        uint32_t size = get_packed_size(type->members[i].type);
        if (!size || offset != ir_get_decoration(&type->decorations, i, SpvDecorationOffset))
            return 0;
        offset += size;
    }
    return offset;
}

static bool has_packoffset(const struct lowered *lowered, const char *name)
{
    const struct token *token = lowered->unit.tokens.items;
    for (size_t i = 0; i + 2 < lowered->unit.tokens.count; i++)
        if (token_is(&token[i], name) && token_is(&token[i + 2], "packoffset"))
            return true;
    return false;
}

/* Direct3D packs the member after an array into the array's last register. */
static void check_packing(const struct shader_translator *translator, const ir_type *type)
{
    for (int i = 0; type->kind == IR_STRUCT && i < (int)type->length; i++) {
        const ir_type *member = type->members[i].type, *previous = i ? type->members[i - 1].type : member;
        const ir_type *element = ir_strip_arrays(previous);
        check_packing(translator, ir_strip_arrays(member));
        if (previous->kind == IR_ARRAY && element->columns == 1 && member->columns == 1 &&
            element->rows + member->rows <= 4 &&
            ir_get_decoration(&type->decorations, i, SpvDecorationOffset) % REGISTER_BYTES == 0 &&
            !has_packoffset(translator->request->lowered, type->members[i].name))
            arena_fail(translator->arena,
                       "Direct3D packs '%s' into the last register of the array before it, which the target "
                       "cannot do; give it a packoffset",
                       type->members[i].name);
    }
}

void check_direct3d_layouts(struct shader_translator *translator)
{
    array_each (at, &translator->module->variables) {
        const ir_type *type = ir_strip_arrays((*at)->type);
        if (!is_block(type) || (*at)->added)
            continue;
        if (!type->members[0].name || strcmp(type->members[0].name, "@data") != 0)
            check_packing(translator, type);
        else if (!get_packed_size(type))
            arena_fail(translator->arena,
                       "Direct3D packs the elements of the structured buffer '%s' more tightly than the "
                       "target does; pad them to multiples of 16 bytes",
                       (*at)->name);
    }
}
