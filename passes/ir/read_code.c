/* Reads the instructions of a function body, except control flow. */
#include "passes/ir/block_layout.h"
#include "passes/ir/reader.h"

/* libspirv.h defines this constant, which in C would clash with every other file that includes it. */
#define kDefaultMaxIdBound reader_max_id_bound
#include <spirv-tools/libspirv.h>
#include <string.h>

ir_variable *add_function_variable(ir_reader *reader, const char *name, const ir_type *type)
{
    ir_variable *variable = ir_new_variable(reader->module, name ? name : "", type, SpvStorageClassFunction);
    variable->scope = reader->frame ? reader->frame->block : nullptr;
    return variable;
}

ir_value *build_variable_load(ir_reader *reader, ir_variable *variable)
{
    return ir_load(&reader->b, ir_address(&reader->b, variable, nullptr, 0));
}

static void build_checked_store(ir_builder *b, ir_value *address, ir_value *value)
{
    if (value->type->components != address->type->components || value->type->kind != address->type->kind ||
        value->type->length != address->type->length || address->variable->read_only)
        arena_fail(b->module->arena, "a store has the wrong type or a read-only variable");
    ir_store(b, address, value);
}

void build_variable_store(ir_reader *reader, ir_variable *variable, ir_value *value)
{
    build_checked_store(&reader->b, ir_address(&reader->b, variable, nullptr, 0), value);
}

ir_value *read_value(ir_reader *reader, word_span words, unsigned index)
{
    const id_info *info = read_id(reader, words, index);
    ir_value *value = info->value;
    if (!value)
        arena_fail(reader->arena, "SPIR-V id %u is not a supported value", words.data[index]);
    if (ir_block_contains(value->block, reader->b.block))
        return value;
    /* A SPIR-V value is visible wherever it dominates, so pass it out of its block in a variable. */
    if (value->op == IR_ADDRESS || !info->block)
        arena_fail(reader->arena, "a pointer is used after the construct that computes it");
    ir_variable *variable = add_function_variable(reader, info->name, value->type);
    variable->precision = value->precision;
    ir_builder b = ir_builder_at(reader->module, info->after ? info->after->next : info->block->first);
    ir_store(&b, ir_address(&b, variable, nullptr, 0), value);
    return build_variable_load(reader, variable);
}

static ir_value *read_address(ir_reader *reader, word_span words, unsigned index)
{
    ir_value *address = read_value(reader, words, index);
    if (address->op != IR_ADDRESS)
        arena_fail(reader->arena, "pointers that are computed at run time are not supported");
    return address;
}

void read_lifetime_start(ir_reader *reader, word_span words, unsigned index)
{
    ir_variable *variable = read_address(reader, words, index)->variable;
    const ir_value *loop = ir_find_loop(reader->b.block);
    /* A continue block is read once for each jump to it, always in the same loop. */
    if (loop && variable->scope && ir_block_contains(variable->scope, loop->block))
        variable->scope = loop->flow->blocks[0];
}

void record_ir_origin(ir_reader *reader, SpvOp opcode, ir_value *value, ir_value *address)
{
    if (!address && value && value->op == IR_ADDRESS)
        address = value;
    if (reader->options->trace && reader->frame)
        array_push(reader->arena, &reader->module->origins,
                   (struct ir_origin){value, opcode, reader->b.source_location,
                                      address ? address->variable : nullptr, address});
}

void define_result_id(ir_reader *reader, word_span words, ir_value *value)
{
    id_info *info = read_id(reader, words, 2);
    ir_block *block = reader->b.block;
    value = apply_nonuniform(&reader->b, info, value);
    /* Linking a pure value keeps the source order. */
    if (value->block == block && !ir_is_linked(value))
        ir_link(value, block, block->jump);
    if (value->op != IR_ADDRESS)
        ir_suggest_name(value, info->name);
    info->value = value;
    info->block = block;
    info->after = block->jump->previous;
}

struct id_finder {
    uint8_t *is_id;
    size_t offset;
};

static spv_result_t mark_ids(void *data, const spv_parsed_instruction_t *instruction)
{
    struct id_finder *finder = data;
    for (unsigned i = 0; i < instruction->num_operands; i++) {
        spv_operand_type_t type = instruction->operands[i].type;
        finder->is_id[finder->offset + instruction->operands[i].offset] =
            type == SPV_OPERAND_TYPE_ID || type == SPV_OPERAND_TYPE_TYPE_ID ||
            type == SPV_OPERAND_TYPE_SCOPE_ID || type == SPV_OPERAND_TYPE_MEMORY_SEMANTICS_ID;
        if (type == SPV_OPERAND_TYPE_RESULT_ID)
            finder->is_id[finder->offset] = true;
    }
    finder->offset += instruction->num_words;
    return SPV_SUCCESS;
}

/* Returns a flag for each of `words` that is an id. The first flag says whether there is a result id. */
static const uint8_t *get_id_flags(ir_reader *reader, word_span words)
{
    if (!reader->word_is_id) {
        struct id_finder finder = {arena_alloc(reader->arena, reader->word_count, 1), HEADER_WORDS};
        spv_context context = spvContextCreate(SPV_ENV_UNIVERSAL_1_6);
        spv_result_t result =
            spvBinaryParse(context, &finder, reader->words, reader->word_count, nullptr, mark_ids, nullptr);
        spvContextDestroy(context);
        if (result != SPV_SUCCESS)
            arena_fail(reader->arena, "SPIRV-Tools cannot parse the instruction at word %zu", finder.offset);
        reader->word_is_id = finder.is_id;
    }
    return reader->word_is_id + (words.data - reader->words);
}

ir_value *read_opaque(ir_reader *reader, word_span words, enum ir_op op, struct ir_opaque instruction,
                      unsigned first)
{
    ir_module *module = reader->module;
    const uint8_t *is_id = get_id_flags(reader, words);
    const ir_type *type = first > 1 ? read_type(reader, words, 1) : module->types->void_type;
    if (first > 1 && read_id(reader, words, 1)->is_pointer) {
        ir_type *pointer = ir_new_type(module, IR_HANDLE);
        uint32_t storage = read_id(reader, words, 1)->storage;
        pointer->opcode = SpvOpTypePointer;
        pointer->element = type;
        pointer->words = arena_copy(module->arena, &storage, sizeof storage);
        pointer->word_count = 1;
        type = pointer;
    }
    unsigned count = MAX(words.count, first) - first;
    ir_value **operands = arena_new(module->arena, ir_value *, count);
    for (unsigned i = 0; i < count; i++)
        operands[i] = is_id[first + i] ? read_value(reader, words, first + i)
                                       : ir_literal(module, words.data[first + i]);
    /* glslang copies a swizzle with a dynamic index to a temporary, even for an atomic operation. */
    if (words.opcode >= SpvOpAtomicLoad && words.opcode <= SpvOpAtomicXor && count &&
        operands[0]->op == IR_ADDRESS && operands[0]->variable->storage == SpvStorageClassFunction)
        arena_fail(module->arena, "an atomic operation on a swizzle or a local variable is not supported");
    return ir_opaque(&reader->b, op, type, &instruction, operands, count);
}

static ir_value *read_as_opaque(ir_reader *reader, word_span words, enum ir_op op)
{
    return read_opaque(reader, words, op, (struct ir_opaque){.opcode = words.opcode}, 3);
}

static bool is_integer_kind(enum ir_kind kind)
{
    return kind == IR_INT || kind == IR_UINT;
}

static ir_value *cast_signedness(ir_builder *b, ir_value *value, enum ir_kind kind)
{
    const ir_type *type = value->type;
    if (type->kind == kind || !is_integer_kind(type->kind) || !is_integer_kind(kind))
        return value;
    return ir_build(b, IR_BITCAST, ir_get_type(b->module, kind, type->bits, type->rows, 1), &value, 1);
}

static bool has_highp_source(const ir_value *value)
{
    if (!value->block || value->type->kind == IR_BOOL || value->op == IR_SELECT)
        return false;
    for (unsigned i = 0; value->op == IR_COMPOSE && i < value->operand_count; i++)
        if (has_highp_source(ir_get_operand(value, i)))
            return true;
    return value->op != IR_COMPOSE && value->precision == IR_HIGH;
}

/* An ES operation has the highest precision of its operands. glslang overlooks operands in a constructor that
 * is the argument of a built-in function. */
static void raise_precision(ir_reader *reader, const ir_value *operand)
{
    const struct dialect *dialect = &reader->module->dialect;
    if ((dialect->es || dialect->unversioned) && has_highp_source(operand))
        reader->b.precision = IR_HIGH;
}

/* In SPIR-V the opcode determines the signedness of integers; in the IR their type does. */
static ir_value *read_arithmetic(ir_reader *reader, word_span words, struct alu_opcode alu, unsigned first)
{
    const ir_type *type = read_type(reader, words, 1);
    enum ir_op op = alu.op;
    unsigned count = (unsigned)ir_ops[op].operand_count;
    ir_value *operands[3] = {read_value(reader, words, first)};
    enum ir_kind kind = ir_op_has_trait(op, IR_TRAIT_PREDICATE) ? operands[0]->type->kind : type->kind;
    if (!(alu.kinds >> kind & 1))
        kind = (enum ir_kind)__builtin_ctz(alu.kinds);
    for (unsigned i = 0; i < count; i++) {
        operands[i] = i ? read_value(reader, words, first + i) : operands[0];
        if (op != IR_SELECT && !(i && (op == IR_SHL || op == IR_SHR))) {
            raise_precision(reader, operands[i]);
            operands[i] = cast_signedness(&reader->b, operands[i], kind);
        }
        if (op != IR_SELECT && !operands[i]->type->components)
            arena_fail(reader->arena, "arithmetic on a value that is not numeric");
        /* glslang omits some of HLSL's implicit truncations. */
        if (ir_op_has_trait(op, IR_TRAIT_COMPONENTWISE) && operands[i]->type->components > 1 &&
            operands[i]->type->components != type->components)
            arena_fail(reader->arena, "the operands of an operation differ in size");
    }
    return cast_signedness(&reader->b, ir_op(&reader->b, op, operands, count), type->kind);
}

static ir_value *read_conversion(ir_reader *reader, word_span words, enum ir_kind from, enum ir_kind to)
{
    const ir_type *type = read_type(reader, words, 1);
    ir_value *operand = cast_signedness(&reader->b, read_value(reader, words, 3), from);
    raise_precision(reader, operand);
    const ir_type *converted = ir_get_type(reader->module, to, type->bits, type->rows, type->columns);
    return cast_signedness(&reader->b, ir_build(&reader->b, IR_CONVERT, converted, &operand, 1), type->kind);
}

static ir_value *read_extended(ir_reader *reader, word_span words)
{
    const char *set = read_id(reader, words, 3)->name;
    uint32_t number = read_word(reader, words, 4);
    if (!set)
        arena_fail(reader->arena, "SPIR-V id %u is not an instruction set", words.data[3]);
    bool standard = !strcmp(set, "GLSL.std.450");
    if (standard && number < MAX_ALU_OPCODES && reader->alu[1][number].kinds)
        return read_arithmetic(reader, words, reader->alu[1][number], 5);
    bool pure = standard && number != GLSLstd450Modf && number != GLSLstd450Frexp &&
                (number < GLSLstd450InterpolateAtCentroid || number > GLSLstd450InterpolateAtOffset);
    return read_opaque(reader, words, pure ? IR_OPAQUE_PURE : IR_OPAQUE,
                       (struct ir_opaque){SpvOpExtInst, set, number, {}}, 5);
}

/* `third` is the operand after the coordinate, or IR_IMAGE for none. Returns null if the instruction has
 * image operands that IR_TEXTURE lacks. */
static ir_value *read_texture(ir_reader *reader, word_span words, enum ir_texture_kind kind,
                              enum ir_texture_part_kind third)
{
    struct ir_texture texture = {.kind = kind};
    texture.projective = words.opcode >= SpvOpImageSampleProjImplicitLod &&
                         words.opcode <= SpvOpImageSampleProjDrefExplicitLod;
    unsigned next = kind == IR_IMAGE_WRITE ? 1 : 3;
    texture.parts[IR_IMAGE] = read_value(reader, words, next++);
    if (kind != IR_TEXTURE_SIZE)
        texture.parts[IR_COORDINATE] = read_value(reader, words, next++);
    if (third != IR_IMAGE)
        texture.parts[third] = read_value(reader, words, next++);
    uint32_t mask = next < words.count ? words.data[next++] : 0;
    if (mask >= 2 * SpvImageOperandsMinLodMask)
        return nullptr;
    for (unsigned part = 0; part < IR_TEXTURE_PART_COUNT; part++)
        if (mask & ir_image_operand_masks[part])
            texture.parts[part] = read_value(reader, words, next++);
    return ir_texture(&reader->b,
                      kind == IR_IMAGE_WRITE ? reader->module->types->void_type : read_type(reader, words, 1),
                      &texture);
}

static ir_value *build_composite(ir_builder *b, const ir_type *type, ir_value **parts, unsigned count)
{
    return type->components ? ir_concat(b, type, parts, count)
                            : ir_build(b, IR_AGGREGATE, type, parts, count);
}

static ir_value *read_composite(ir_reader *reader, word_span words)
{
    const ir_type *type = read_type(reader, words, 1);
    unsigned count = words.count - 3;
    ir_value **parts = arena_new(reader->arena, ir_value *, count);
    for (unsigned i = 0; i < count; i++)
        parts[i] = read_value(reader, words, i + 3);
    return build_composite(&reader->b, type, parts, count);
}

static ir_value *insert_part(ir_builder *b, ir_value *composite, ir_value *part, const uint32_t *path,
                             unsigned depth)
{
    if (!depth)
        return part;
    const ir_type *type = composite->type;
    unsigned count = ir_count_parts(type);
    if (*path >= count)
        arena_fail(b->module->arena, "a member is inserted out of bounds");
    ir_value **parts = arena_new(b->module->arena, ir_value *, count);
    for (unsigned i = 0; i < count; i++)
        parts[i] = ir_part(b, composite, i);
    parts[*path] = insert_part(b, parts[*path], part, path + 1, depth - 1);
    return build_composite(b, type, parts, count);
}

/* Converts `value` to a struct or array `type` with the same structure. */
static ir_value *convert_aggregate(ir_builder *b, ir_value *value, const ir_type *type)
{
    if (value->type == type || !type->length)
        return value;
    ir_value **parts = arena_new(b->module->arena, ir_value *, type->length);
    for (unsigned i = 0; i < type->length; i++)
        parts[i] = convert_aggregate(b, ir_part(b, value, i), ir_get_part_type(b->module, type, i));
    return ir_build(b, IR_AGGREGATE, type, parts, type->length);
}

static ir_value *read_shuffle(ir_reader *reader, word_span words)
{
    const ir_type *type = read_type(reader, words, 1);
    ir_value *first = read_value(reader, words, 3), *second = read_value(reader, words, 4);
    struct ir_component components[IR_MAX_COMPONENTS];
    for (unsigned i = 0; i < type->components; i++) {
        uint32_t component = read_word(reader, words, 5 + i);
        components[i] = component == UINT32_MAX ? (struct ir_component){ir_undefined(reader->module, type), 0}
                        : component < first->type->components
                            ? (struct ir_component){first, component}
                            : (struct ir_component){second, component - first->type->components};
    }
    return ir_compose(&reader->b, type, components);
}

static ir_value *read_access_chain(ir_reader *reader, word_span words)
{
    ir_value *address = read_address(reader, words, 3);
    for (unsigned i = 4; i < words.count; i++) {
        const ir_type *type = address->type;
        bool is_descriptor =
            type->kind == IR_ARRAY && (ir_strip_arrays(type)->kind == IR_HANDLE || is_block(type));
        reader->b.nonuniform |= is_descriptor && read_id(reader, words, i)->nonuniform;
        address = ir_address_index(&reader->b, address, read_value(reader, words, i));
    }
    return address;
}

static ir_value *read_variable(ir_reader *reader, word_span words)
{
    const id_info *info = read_id(reader, words, 2);
    ir_variable *variable = add_function_variable(reader, info->name, read_type(reader, words, 1));
    variable->precision = reader->b.precision;
    variable->declared = true;
    variable->precise = info->precise;
    if (words.count > 4)
        build_variable_store(reader, variable, read_value(reader, words, 4));
    return ir_address(&reader->b, variable, nullptr, 0);
}

static bool is_pure_opcode(SpvOp opcode)
{
    switch (opcode) {
    case SpvOpSampledImage:
    case SpvOpImage:
    case SpvOpImageQueryLevels:
    case SpvOpImageQuerySamples:
    case SpvOpImageTexelPointer:
    case SpvOpArrayLength:
    case SpvOpVectorExtractDynamic:
    case SpvOpVectorInsertDynamic:
    case SpvOpQuantizeToF16: return true;
    default: return opcode >= SpvOpIAddCarry && opcode <= SpvOpBitCount;
    }
}

/* An access with memory operands from word `first` on stays opaque, so that no pass moves or drops it. */
static bool has_memory_operands(word_span words, unsigned first)
{
    return words.count > first + 1 || (words.count > first && words.data[first] != SpvMemoryAccessMaskNone);
}

/* Returns null if the IR has no operation for the instruction. */
static ir_value *read_operation(ir_reader *reader, word_span words)
{
    ir_builder *b = &reader->b;
    ir_value *value;
    switch (words.opcode) {
    case SpvOpUndef: return ir_undefined(b->module, read_type(reader, words, 1));
    case SpvOpExtInst: return read_extended(reader, words);
    case SpvOpVariable: return read_variable(reader, words);
    case SpvOpLoad:
        value = read_address(reader, words, 3);
        return has_memory_operands(words, 4) ? nullptr : ir_load(b, value);
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain: return read_access_chain(reader, words);
    case SpvOpCopyObject:
        value = read_value(reader, words, 3);
        return b->nonuniform && !is_resource(value) ? read_as_opaque(reader, words, IR_OPAQUE_PURE) : value;
    case SpvOpCopyLogical:
        return convert_aggregate(b, read_value(reader, words, 3), read_type(reader, words, 1));
    case SpvOpConstantComposite:
    case SpvOpCompositeConstruct: return read_composite(reader, words);
    case SpvOpCompositeExtract:
        value = read_value(reader, words, 3);
        for (unsigned i = 4; i < words.count; i++)
            value = ir_part(b, value, words.data[i]);
        return value;
    case SpvOpCompositeInsert:
        value = read_value(reader, words, 4);
        return insert_part(b, value, read_value(reader, words, 3), words.data + 5, words.count - 5);
    case SpvOpVectorShuffle: return read_shuffle(reader, words);
    case SpvOpVectorTimesScalar:
    case SpvOpMatrixTimesScalar: return read_arithmetic(reader, words, reader->alu[0][SpvOpFMul], 3);
    case SpvOpConvertFToU: return read_conversion(reader, words, IR_FLOAT, IR_UINT);
    case SpvOpConvertFToS: return read_conversion(reader, words, IR_FLOAT, IR_INT);
    case SpvOpConvertSToF: return read_conversion(reader, words, IR_INT, IR_FLOAT);
    case SpvOpConvertUToF: return read_conversion(reader, words, IR_UINT, IR_FLOAT);
    case SpvOpUConvert: return read_conversion(reader, words, IR_UINT, IR_UINT);
    case SpvOpSConvert: return read_conversion(reader, words, IR_INT, IR_INT);
    case SpvOpFConvert: return read_conversion(reader, words, IR_FLOAT, IR_FLOAT);
    case SpvOpImageSampleImplicitLod:
    case SpvOpImageSampleExplicitLod:
    case SpvOpImageSampleProjImplicitLod:
    case SpvOpImageSampleProjExplicitLod: return read_texture(reader, words, IR_SAMPLE, IR_IMAGE);
    case SpvOpImageSampleDrefImplicitLod:
    case SpvOpImageSampleDrefExplicitLod:
    case SpvOpImageSampleProjDrefImplicitLod:
    case SpvOpImageSampleProjDrefExplicitLod: return read_texture(reader, words, IR_SAMPLE, IR_COMPARE);
    case SpvOpImageFetch: return read_texture(reader, words, IR_FETCH, IR_IMAGE);
    case SpvOpImageGather: return read_texture(reader, words, IR_GATHER, IR_COMPONENT);
    case SpvOpImageDrefGather: return read_texture(reader, words, IR_GATHER, IR_COMPARE);
    case SpvOpImageRead: return read_texture(reader, words, IR_IMAGE_READ, IR_IMAGE);
    case SpvOpImageQuerySize: return read_texture(reader, words, IR_TEXTURE_SIZE, IR_IMAGE);
    case SpvOpImageQuerySizeLod: return read_texture(reader, words, IR_TEXTURE_SIZE, IR_LOD);
    case SpvOpBitcast:
        value = read_value(reader, words, 3);
        if (value->type->components != read_type(reader, words, 1)->components || !value->type->components)
            return read_as_opaque(reader, words, IR_OPAQUE_PURE);
        return ir_build(b, IR_BITCAST, read_type(reader, words, 1), &value, 1);
    default:
        if ((unsigned)words.opcode < MAX_ALU_OPCODES && reader->alu[0][words.opcode].kinds)
            return read_arithmetic(reader, words, reader->alu[0][words.opcode], 3);
        return nullptr;
    }
}

/* Returns false if the instruction has a result. */
static bool read_statement(ir_reader *reader, word_span words)
{
    ir_value *address, *value;
    switch (words.opcode) {
    case SpvOpLine:
        reader->b.source_location.file = read_id(reader, words, 1)->name;
        reader->b.source_location.line = read_word(reader, words, 2);
        reader->b.source_location.column = read_word(reader, words, 3);
        return true;
    case SpvOpNoLine:
        reader->b.source_location = (struct ir_source_location){.call = reader->b.source_location.call};
        return true;
    case SpvOpNop: return true;
    case SpvOpLifetimeStart: read_lifetime_start(reader, words, 1); return true;
    case SpvOpStore:
    case SpvOpCopyMemory:
        read_id(reader, words, 1)->is_stored = true;
        address = read_address(reader, words, 1);
        if (has_memory_operands(words, 3))
            break;
        value = words.opcode == SpvOpStore ? read_value(reader, words, 2)
                                           : ir_load(&reader->b, read_address(reader, words, 2));
        build_checked_store(&reader->b, address, value);
        record_ir_origin(reader, SpvOpStore, value, address);
        return true;
    case SpvOpImageWrite:
        if (read_texture(reader, words, IR_IMAGE_WRITE, IR_TEXEL))
            return true;
        break;
    default:
        /* Only unknown opcodes need the grammar of SPIRV-Tools. */
        if (words.opcode <= SpvOpFwidthCoarse || get_id_flags(reader, words)[0])
            return false;
    }
    read_opaque(reader, words, IR_OPAQUE, (struct ir_opaque){.opcode = words.opcode}, 1);
    return true;
}

void read_instruction(ir_reader *reader, word_span words)
{
    ir_builder *b = &reader->b;
    if (words.opcode != SpvOpCopyLogical && read_statement(reader, words))
        return;
    const id_info *info = read_id(reader, words, 2);
    reject_decorations(reader, words, 2);
    b->precision = info->precision;
    b->precise = info->precise;
    b->nonuniform = info->nonuniform;
    ir_value *value = read_operation(reader, words);
    if (!value)
        value = read_as_opaque(reader, words, is_pure_opcode(words.opcode) ? IR_OPAQUE_PURE : IR_OPAQUE);
    b->precision = IR_HIGH;
    b->precise = b->nonuniform = false;
    if (value->type->components != read_type(reader, words, 1)->components &&
        !read_id(reader, words, 1)->is_pointer)
        arena_fail(b->module->arena, "the result type of SPIR-V instruction %u does not match its operands",
                   words.opcode);
    define_result_id(reader, words, value);
    record_ir_origin(reader, words.opcode, value,
                     words.opcode == SpvOpLoad ? read_value(reader, words, 3) : nullptr);
}
