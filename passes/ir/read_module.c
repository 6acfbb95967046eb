/* Reads the declarations of a module, and runs the steps of ir_read. */
#include "passes/ir/primitive.h"
#include "passes/ir/reader.h"

#include <string.h>

enum { MAX_IDS = 1 << 22, MAX_NULL_ELEMENTS = 1 << 16 };

word_span read_next(const ir_reader *reader, word_span previous)
{
    size_t offset = (size_t)(previous.data + previous.count - reader->words);
    uint32_t count = offset < reader->word_count ? reader->words[offset] >> SpvWordCountShift : 0;
    if (!count || count > reader->word_count - offset)
        arena_fail(reader->arena, "the SPIR-V is truncated at word %zu", offset);
    return (word_span){reader->words + offset, count, reader->words[offset] & SpvOpCodeMask};
}

uint32_t read_word(const ir_reader *reader, word_span words, unsigned index)
{
    if (index >= words.count)
        arena_fail(reader->arena, "SPIR-V instruction %u lacks an operand", words.opcode);
    return words.data[index];
}

id_info *read_id(const ir_reader *reader, word_span words, unsigned index)
{
    uint32_t id = read_word(reader, words, index);
    if (id >= reader->bound)
        arena_fail(reader->arena, "SPIR-V id %u is out of bounds", id);
    return &reader->ids[id];
}

/* The IR has addresses but no pointer values, so no other instruction may return or contain a pointer. */
static bool takes_pointer_type(SpvOp opcode)
{
    return opcode == SpvOpVariable || opcode == SpvOpAccessChain || opcode == SpvOpInBoundsAccessChain ||
           opcode == SpvOpFunctionParameter || opcode == SpvOpCopyObject || opcode == SpvOpImageTexelPointer;
}

const ir_type *read_type(const ir_reader *reader, word_span words, unsigned index)
{
    const id_info *info = read_id(reader, words, index);
    if (!info->type)
        arena_fail(reader->arena, "SPIR-V id %u is not a supported type", words.data[index]);
    if (info->is_pointer && !takes_pointer_type(words.opcode))
        arena_fail(reader->arena, "pointers that are computed at run time are not supported");
    return info->type;
}

/* A parameter only repeats the memory qualifiers of its argument, whose variable keeps them. */
static bool is_redundant(SpvOp opcode, SpvDecoration kind)
{
    if (opcode == SpvOpConstantComposite)
        return kind == SpvDecorationBuiltIn;
    /* Nothing else can access a local. Newer glslang releases decorate HLSL's `volatile` locals. */
    if (opcode == SpvOpVariable)
        return kind == SpvDecorationVolatile || kind == SpvDecorationCoherent;
    return opcode == SpvOpFunctionParameter &&
           (kind == SpvDecorationRestrict || kind == SpvDecorationNonWritable ||
            kind == SpvDecorationNonReadable || kind == SpvDecorationCoherent ||
            kind == SpvDecorationVolatile);
}

void reject_decorations(const ir_reader *reader, word_span words, unsigned index)
{
    array_each (decoration, &read_id(reader, words, index)->decorations)
        if (!is_redundant(words.opcode, decoration->kind))
            arena_fail(reader->arena, "SPIR-V decoration %u on instruction %u is not supported",
                       decoration->kind, words.opcode);
}

static const char *read_string(const ir_reader *reader, word_span words, unsigned index)
{
    read_word(reader, words, index);
    const char *bytes = (const char *)(words.data + index);
    return arena_copy(reader->arena, bytes, strnlen(bytes, (words.count - index) * sizeof(uint32_t)));
}

static const uint32_t *copy_words(const ir_reader *reader, word_span words, unsigned first)
{
    return arena_copy(reader->arena, words.data + first, (words.count - first) * sizeof(uint32_t));
}

static void add_to_preamble(ir_reader *reader, word_span words, unsigned first)
{
    read_word(reader, words, first);
    array_push(reader->arena, &reader->module->preamble,
               (struct ir_instruction){.opcode = words.opcode,
                                       .words = copy_words(reader, words, first),
                                       .word_count = words.count - first});
}

/* An OpSource without a file name holds the preprocessed text that glslang was given, so drop the text. */
static void read_source(ir_reader *reader, word_span words)
{
    const char *file = words.count > 3 ? read_id(reader, words, 3)->name : nullptr;
    reader->has_named_source = file && *file;
    if (!reader->has_named_source)
        words.count = MIN(words.count, 3);
    add_to_preamble(reader, words, 1);
    array_end(&reader->module->preamble)[-1].file = reader->has_named_source ? file : nullptr;
}

static void read_execution_mode(ir_reader *reader, word_span words)
{
    SpvExecutionMode mode = read_word(reader, words, 2);
    /* Folding and the rules assume default rounding, and ignore denormals and the sign of zero. */
    if ((mode >= SpvExecutionModeDenormPreserve && mode <= SpvExecutionModeRoundingModeRTZ) ||
        (mode >= SpvExecutionModeRoundingModeRTPINTEL && mode <= SpvExecutionModeFloatingPointModeIEEEINTEL))
        arena_fail(reader->arena, "its float controls (execution mode %u) forbid rewriting arithmetic", mode);
    if (words.opcode == SpvOpExecutionMode)
        add_to_preamble(reader, words, 2);
    else if (mode == SpvExecutionModeLocalSizeId)
        reader->local_size = words;
    else
        arena_fail(reader->arena, "execution mode %u is not supported", mode);
}

static void read_import(ir_reader *reader, word_span words)
{
    const char *set = read_id(reader, words, 1)->name = read_string(reader, words, 2);
    if (!strcmp(set, "NonSemantic.DebugPrintf"))
        arena_fail(reader->arena, "debugPrintfEXT is not supported");
    if (strstr(set, "NonSemantic.") == set || strstr(set, "DebugInfo"))
        arena_fail(reader->arena, "the instructions of %s cannot be kept in rewritten code", set);
}

static void read_id_decoration(ir_reader *reader, word_span words)
{
    SpvDecoration kind = read_word(reader, words, 2);
    if (kind != SpvDecorationCounterBuffer)
        arena_fail(reader->arena, "SPIR-V decoration %u is not supported", kind);
    const ir_value *buffer = read_id(reader, words, 1)->value, *counter = read_id(reader, words, 3)->value;
    if (!buffer || !counter || buffer->op != IR_ADDRESS || counter->op != IR_ADDRESS || buffer == counter)
        arena_fail(reader->arena, "a CounterBuffer decoration does not link two variables");
    ir_set_decoration(reader->module, &buffer->variable->decorations, IR_NO_MEMBER, kind,
                      counter->variable->id);
}

static void read_decoration(ir_reader *reader, word_span words)
{
    bool is_member = words.opcode == SpvOpMemberDecorate || words.opcode == SpvOpMemberDecorateString;
    bool is_string = words.opcode == SpvOpDecorateString || words.opcode == SpvOpMemberDecorateString;
    id_info *target = read_id(reader, words, 1);
    unsigned first = 3 + is_member;
    SpvDecoration kind = read_word(reader, words, first - 1);
    if (!is_member && kind == SpvDecorationRelaxedPrecision)
        target->precision = IR_MEDIUM;
    else if (!is_member && kind == SpvDecorationNoContraction)
        target->precise = true;
    else if (!is_member && kind == SpvDecorationNonUniform)
        target->nonuniform = true;
    else
        array_push(reader->arena, &target->decorations,
                   (struct ir_decoration){is_member ? (int)words.data[2] : IR_NO_MEMBER, kind, is_string,
                                          copy_words(reader, words, first), words.count - first});
}

static void read_members(ir_reader *reader, word_span words, ir_type *type)
{
    const id_info *info = read_id(reader, words, 1);
    type->length = words.count - 2;
    type->members = arena_new(reader->arena, struct ir_member, type->length);
    for (unsigned i = 0; i < type->length; i++)
        type->members[i] = (struct ir_member){.type = read_type(reader, words, i + 2), .name = ""};
    array_each (name, &info->member_names)
        if (read_word(reader, *name, 2) < type->length)
            type->members[name->data[2]].name = read_string(reader, *name, 3);
    size_t kept = 0;
    array_each (decoration, &type->decorations)
        if (decoration->kind != SpvDecorationRelaxedPrecision)
            type->decorations.items[kept++] = *decoration;
        else if ((uint32_t)decoration->member < type->length)
            type->members[decoration->member].precision = IR_MEDIUM;
    type->decorations.count = kept;
}

static const ir_type *read_compound_type(ir_reader *reader, word_span words, enum ir_kind kind)
{
    const id_info *info = read_id(reader, words, 1);
    ir_type *type = ir_new_type(reader->module, kind);
    type->name = info->name;
    type->decorations = info->decorations;
    if (kind == IR_STRUCT) {
        read_members(reader, words, type);
        return type;
    }
    if (words.count > 2)
        type->element = read_type(reader, words, 2);
    if (kind == IR_HANDLE) {
        type->opcode = words.opcode;
        type->word_count = MAX(words.count, 3) - 3;
        type->words = copy_words(reader, words, words.count - type->word_count);
        if (words.opcode == SpvOpTypeImage)
            read_word(reader, words, 8);
    } else if (words.opcode == SpvOpTypeArray) {
        ir_value *length = read_value(reader, words, 3);
        if (length->op == IR_CONSTANT)
            type->length = (uint32_t)length->constant->i;
        else
            type->spec_length = length;
    }
    return type;
}

static const ir_type *read_new_type(ir_reader *reader, word_span words)
{
    ir_module *module = reader->module;
    const ir_type *part;
    /* Numeric and pointer types are interned, so they cannot keep decorations. */
    if (words.opcode <= SpvOpTypeMatrix || words.opcode == SpvOpTypePointer)
        reject_decorations(reader, words, 1);
    switch (words.opcode) {
    case SpvOpDecorationGroup: arena_fail(module->arena, "decoration groups are not supported");
    case SpvOpTypeVoid:
    case SpvOpTypeFunction: return module->types->void_type;
    case SpvOpTypeBool: return ir_get_vector_type(module, IR_BOOL, 1);
    case SpvOpTypeInt:
        return ir_get_type(module, read_word(reader, words, 3) ? IR_INT : IR_UINT, words.data[2], 1, 1);
    case SpvOpTypeFloat:
        if (words.count != 3 || words.data[2] < 16)
            break;
        return ir_get_type(module, IR_FLOAT, words.data[2], 1, 1);
    case SpvOpTypeVector:
        return ir_resize_type(module, read_type(reader, words, 2), read_word(reader, words, 3));
    case SpvOpTypeMatrix:
        part = read_type(reader, words, 2);
        return ir_get_type(module, part->kind, part->bits, part->rows, read_word(reader, words, 3));
    case SpvOpTypeArray:
    case SpvOpTypeRuntimeArray:
        read_type(reader, words, 2);
        return read_compound_type(reader, words, IR_ARRAY);
    case SpvOpTypeStruct: return read_compound_type(reader, words, IR_STRUCT);
    case SpvOpTypeImage:
    case SpvOpTypeSampledImage:
    case SpvOpTypeSampler:
    case SpvOpTypeRayQueryKHR:
    case SpvOpTypeAccelerationStructureKHR: return read_compound_type(reader, words, IR_HANDLE);
    case SpvOpTypePointer:
        read_id(reader, words, 1)->is_pointer = true;
        read_id(reader, words, 1)->storage = read_word(reader, words, 2);
        if (words.data[2] != SpvStorageClassPhysicalStorageBuffer)
            return read_type(reader, words, 3);
        [[fallthrough]];
    case SpvOpTypeForwardPointer: arena_fail(module->arena, "buffer references are not supported");
    default: break;
    }
    arena_fail(module->arena, "SPIR-V instruction %u is not supported", words.opcode);
}

static ir_value *read_number(ir_reader *reader, word_span words)
{
    const ir_type *type = read_type(reader, words, 1);
    uint64_t bits = read_word(reader, words, 3);
    if (type->components != 1)
        arena_fail(reader->arena, "a scalar constant has a type that is not scalar");
    if (type->bits == 64)
        bits |= (uint64_t)read_word(reader, words, 4) << 32;
    ir_scalar number = scalar_from_bits(bits, get_scalar_type(type));
    return ir_constant(reader->module, type, &number);
}

static ir_value *build_null(ir_reader *reader, const ir_type *type)
{
    if (type->components)
        return ir_splat(reader->module, type, 0);
    if ((!type->length && type->kind != IR_STRUCT) || type->length > MAX_NULL_ELEMENTS)
        arena_fail(reader->arena, "a null constant of this type is not supported");
    ir_value **parts = arena_new(reader->arena, ir_value *, type->length);
    for (unsigned i = 0; i < type->length; i++)
        parts[i] = i && type->kind == IR_ARRAY
                       ? parts[0]
                       : build_null(reader, ir_get_part_type(reader->module, type, i));
    return ir_build(&reader->b, IR_AGGREGATE, type, parts, type->length);
}

static void read_spec(ir_reader *reader, word_span words)
{
    id_info *info = read_id(reader, words, 2);
    struct ir_opaque instruction = {.opcode = words.opcode, .decorations = info->decorations};
    /* glslang repeats an expression of specialization constants at each use. */
    bool is_anonymous = !info->name && !info->decorations.count;
    uint32_t *key = arena_copy(reader->arena, words.data, words.count * sizeof *key);
    key[2] = 0;
    void **cached = is_anonymous ? map_get_slot(&reader->specs, key, words.count * sizeof *key) : nullptr;
    if (cached && *cached) {
        info->value = *cached;
        return;
    }
    info->value = read_opaque(reader, words, IR_SPEC, instruction, 3);
    if (cached)
        *cached = info->value;
    info->value->name = info->name;
    info->value->precision = info->precision;
    array_push(reader->arena, &reader->module->specs, info->value);
}

static void read_global(ir_reader *reader, word_span words)
{
    id_info *info = read_id(reader, words, 2);
    ir_variable *variable = ir_new_variable(reader->module, info->name ? info->name : "",
                                            read_type(reader, words, 1), read_word(reader, words, 3));
    variable->precision = info->precision;
    variable->decorations = info->decorations;
    variable->declared = true;
    variable->precise = info->precise;
    /* `demote` changes gl_HelperInvocation. */
    int64_t built_in = ir_get_decoration(&variable->decorations, IR_NO_MEMBER, SpvDecorationBuiltIn);
    bool is_volatile = ir_find_decoration(&variable->decorations, IR_NO_MEMBER, SpvDecorationVolatile);
    if (built_in == SpvBuiltInHelperInvocation || (variable->storage == SpvStorageClassInput && is_volatile))
        variable->read_only = false;
    info->value = ir_address(&reader->b, variable, nullptr, 0);
    if (words.count < 5)
        return;
    if (variable->storage == SpvStorageClassPrivate || variable->storage == SpvStorageClassOutput)
        build_variable_store(reader, variable, read_value(reader, words, 4));
    else
        variable->initializer = read_value(reader, words, 4);
}

static bool is_coherent_or_volatile(const ir_decorations *decorations, int member)
{
    return ir_find_decoration(decorations, member, SpvDecorationCoherent) ||
           ir_find_decoration(decorations, member, SpvDecorationVolatile);
}

/* Two bindings may alias one buffer, so one writable buffer makes all of them mutable. */
static void find_read_only_buffers(ir_module *module)
{
    bool any_written = false;
    array_each (variable, &module->variables) {
        if (!ir_is_storage_buffer(*variable))
            continue;
        const ir_type *block = ir_strip_arrays((*variable)->type);
        bool is_read_only =
            ir_find_decoration(&(*variable)->decorations, IR_NO_MEMBER, SpvDecorationNonWritable);
        any_written |= is_coherent_or_volatile(&(*variable)->decorations, IR_NO_MEMBER);
        for (int i = 0; i < (int)block->length; i++)
            any_written |=
                (!is_read_only && !ir_find_decoration(&block->decorations, i, SpvDecorationNonWritable)) ||
                is_coherent_or_volatile(&block->decorations, i);
    }
    array_each (variable, &module->variables)
        if (ir_is_storage_buffer(*variable))
            (*variable)->read_only = !any_written;
}

static void read_entry_point(ir_reader *reader, word_span words)
{
    const char *name = read_string(reader, words, 3);
    if (reader->entry_id || (reader->options->entry && strcmp(name, reader->options->entry) != 0))
        return;
    if (words.data[1] > SpvExecutionModelGLCompute)
        arena_fail(reader->arena, "mesh, ray-tracing and kernel stages are not supported");
    read_id(reader, words, 2);
    reader->entry_id = words.data[2];
    reader->module->entry_name = name;
    reader->module->stage = (enum stage)words.data[1];
}

static void read_declaration(ir_reader *reader, word_span words)
{
    ir_module *module = reader->module;
    if (words.opcode >= SpvOpConstantTrue && words.opcode <= SpvOpConstantNull)
        reject_decorations(reader, words, 2);
    switch (words.opcode) {
    case SpvOpSource: read_source(reader, words); break;
    case SpvOpSourceContinued:
        if (reader->has_named_source)
            add_to_preamble(reader, words, 1);
        break;
    case SpvOpSourceExtension:
    case SpvOpModuleProcessed:
    case SpvOpCapability:
    case SpvOpExtension:
    case SpvOpMemoryModel: add_to_preamble(reader, words, 1); break;
    case SpvOpEntryPoint: read_entry_point(reader, words); break;
    case SpvOpExecutionMode:
    case SpvOpExecutionModeId:
        if (read_word(reader, words, 1) == reader->entry_id)
            read_execution_mode(reader, words);
        break;
    case SpvOpExtInstImport: read_import(reader, words); break;
    case SpvOpDecorateId: array_push(module->arena, &reader->id_decorations, words); break;
    case SpvOpString:
    case SpvOpName: read_id(reader, words, 1)->name = read_string(reader, words, 2); break;
    case SpvOpMemberName: array_push(module->arena, &read_id(reader, words, 1)->member_names, words); break;
    case SpvOpDecorate:
    case SpvOpDecorateString:
    case SpvOpMemberDecorate:
    case SpvOpMemberDecorateString: read_decoration(reader, words); break;
    case SpvOpConstantTrue:
    case SpvOpConstantFalse:
        read_id(reader, words, 2)->value =
            ir_splat(module, ir_get_vector_type(module, IR_BOOL, 1), words.opcode == SpvOpConstantTrue);
        break;
    case SpvOpConstant: read_id(reader, words, 2)->value = read_number(reader, words); break;
    case SpvOpConstantNull:
        read_id(reader, words, 2)->value = build_null(reader, read_type(reader, words, 1));
        break;
    case SpvOpConstantComposite:
        if (read_id(reader, words, 2)->decorations.count)
            read_spec(reader, words);
        [[fallthrough]];
    case SpvOpUndef:
    case SpvOpExtInst:
    case SpvOpNop:
    case SpvOpNoLine:
    case SpvOpLine: read_instruction(reader, words); break;
    case SpvOpSpecConstantTrue:
    case SpvOpSpecConstantFalse:
    case SpvOpSpecConstant:
    case SpvOpSpecConstantComposite:
    case SpvOpSpecConstantOp: read_spec(reader, words); break;
    case SpvOpVariable: read_global(reader, words); break;
    default: read_id(reader, words, 1)->type = read_new_type(reader, words);
    }
}

static void read_declarations(ir_reader *reader)
{
    bool in_functions = false;
    word_span words = {.data = reader->words, .count = HEADER_WORDS};
    while (words.data + words.count < reader->words + reader->word_count) {
        words = read_next(reader, words);
        in_functions |= words.opcode == SpvOpFunction;
        if (words.opcode == SpvOpFunction || words.opcode == SpvOpLabel)
            read_id(reader, words, words.opcode == SpvOpLabel ? 1 : 2)->start = words;
        else if (!in_functions)
            read_declaration(reader, words);
    }
    const char *entry = reader->options->entry;
    if (!reader->entry_id)
        arena_fail(reader->arena, "there is no entry point %s", entry ? entry : "at all");
    for (unsigned i = 0; reader->local_size.count && i < 3; i++)
        reader->module->local_size[i] = read_value(reader, reader->local_size, 3 + i);
    array_each (decoration, &reader->id_decorations)
        read_id_decoration(reader, *decoration);
}

static void fill_alu_table(ir_reader *reader)
{
    for (unsigned op = 0; op < IR_OP_COUNT; op++)
        for (unsigned kind = 0; kind < IR_NUMERIC_KIND_COUNT; kind++) {
            uint32_t opcode = ir_ops[op].spirv[kind];
            struct alu_opcode *entry = &reader->alu[opcode >= IR_EXTENDED][opcode % MAX_ALU_OPCODES];
            if (opcode)
                *entry = (struct alu_opcode){(uint8_t)op, (uint8_t)(entry->kinds | 1u << kind)};
        }
}

ir_module *ir_read(struct arena *arena, const uint32_t *words, size_t count,
                   const struct ir_read_options *options)
{
    if (count < HEADER_WORDS || words[0] != SpvMagicNumber || words[3] > MAX_IDS)
        arena_fail(arena, "this is not a SPIR-V module");
    ir_module *module = ir_new_module(arena, options->types, STAGE_VERTEX, options->dialect);
    module->spirv_version = MAX(words[1], module->spirv_version);
    ir_reader reader = {.arena = arena,
                        .module = module,
                        .options = options,
                        .words = words,
                        .word_count = count,
                        .bound = words[3]};
    reader.ids = arena_new(arena, id_info, reader.bound);
    reader.specs.arena = arena;
    reader.b = ir_builder_at_end(module, module->body);
    module->folds_inexact = module->dialect.api == API_GL || module->dialect.api == API_GLES;
    fill_alu_table(&reader);
    read_declarations(&reader);
    find_read_only_buffers(module);
    read_function(&reader, &reader.ids[reader.entry_id], (word_span){});

    ir_promote(module);
    ir_propagate_precise(module);
    ir_drop_unused_zeros(module);
    ir_canonicalize_flow(module);
    ir_initialize_variables(module);
    module->folds_inexact = false;
    ir_each (value, module)
        if (value->type->kind == IR_HANDLE &&
            (ir_is_phi(value) || value->op == IR_SELECT || value->op == IR_LOAD))
            arena_fail(arena, "a texture or sampler is chosen at run time");
    return module;
}
