/* Declares functions, and on first use types, constants and variables. */
#include "passes/ir/primitive.h"
#include "passes/ir/write/writer.h"
#include "passes/support/text.h"

#include <string.h>

enum { VERSION_LISTING_ALL_GLOBALS = 0x10400 };

/* Returns the address of the cached id for `key`, which is 0 at first. */
static uint32_t *get_cached_id(ir_writer *writer, const void *key, size_t size)
{
    void **slot = map_get_slot(&writer->cache, key, size);
    if (!*slot)
        *slot = arena_new(writer->arena, uint32_t, 1);
    return *slot;
}

/* Writes a global instruction, and returns its id. `type` is 0 if it has no result type. */
static uint32_t declare_id(ir_writer *writer, SpvOp opcode, uint32_t type, const uint32_t *operands,
                           size_t count)
{
    uint32_t id = allocate_id(writer);
    word_array words = {};
    append_words(writer, &words, WORDS(type, id));
    append_words(writer, &words, operands, count);
    write_words(writer, &writer->globals, opcode, words.items + !type, words.count - !type);
    return id;
}

static uint32_t declare_once(ir_writer *writer, SpvOp opcode, uint32_t type, const uint32_t *operands,
                             size_t count)
{
    word_array key = {(uint32_t[2 + IR_MAX_COMPONENTS]){opcode, type}, 2, 2 + IR_MAX_COMPONENTS};
    append_words(writer, &key, operands, count);
    uint32_t *id = get_cached_id(writer, key.items, key.count * sizeof *key.items);
    if (!*id)
        *id = declare_id(writer, opcode, type, operands, count);
    return *id;
}

static void write_decorations(ir_writer *writer, uint32_t id, const ir_decorations *list)
{
    array_each (decoration, list) {
        /* The reader has moved it from the member to the arithmetic. */
        if (decoration->kind == SpvDecorationNoContraction)
            continue;
        bool is_member = decoration->member != IR_NO_MEMBER;
        SpvOp opcode = decoration->is_string ? (is_member ? SpvOpMemberDecorateString : SpvOpDecorateString)
                                             : (is_member ? SpvOpMemberDecorate : SpvOpDecorate);
        word_array words = {};
        append_words(writer, &words, (uint32_t[]){id, (uint32_t)decoration->member}, 1 + is_member);
        append_words(writer, &words, WORDS(decoration->kind));
        append_words(writer, &words, decoration->words, decoration->word_count);
        if (decoration->kind == SpvDecorationCounterBuffer) {
            opcode = SpvOpDecorateId;
            array_end(&words)[-1] =
                write_variable(writer, writer->module->variables.items[decoration->words[0]]);
        }
        write_words(writer, &writer->annotations, opcode, words.items, words.count);
    }
}

static uint32_t write_numeric_type(ir_writer *writer, const ir_type *type)
{
    if (type->components > 1) {
        uint32_t part = write_type(writer, ir_get_part_type(writer->module, type, 0));
        return is_matrix(type) ? declare_once(writer, SpvOpTypeMatrix, 0, WORDS(part, type->columns))
                               : declare_once(writer, SpvOpTypeVector, 0, WORDS(part, type->rows));
    }
    if (type->kind == IR_BOOL)
        return declare_once(writer, SpvOpTypeBool, 0, nullptr, 0);
    if (type->bits == 16)
        write_capability(writer, type->kind == IR_FLOAT ? SpvCapabilityFloat16 : SpvCapabilityInt16);
    if (type->kind == IR_FLOAT)
        return declare_once(writer, SpvOpTypeFloat, 0, WORDS(type->bits));
    return declare_once(writer, SpvOpTypeInt, 0, WORDS(type->bits, type->kind == IR_INT));
}

static uint32_t write_array_type(ir_writer *writer, const ir_type *type)
{
    uint32_t element = write_type(writer, type->element);
    if (!type->length && !type->spec_length)
        return declare_id(writer, SpvOpTypeRuntimeArray, 0, &element, 1);
    uint32_t length = type->spec_length ? write_constant(writer, type->spec_length)
                                        : write_int_constant(writer, type->length);
    return declare_id(writer, SpvOpTypeArray, 0, WORDS(element, length));
}

static uint32_t write_struct_type(ir_writer *writer, const ir_type *type)
{
    uint32_t *members = arena_new(writer->arena, uint32_t, type->length + 1);
    for (uint32_t i = 0; i < type->length; i++)
        members[i] = write_type(writer, type->members[i].type);
    uint32_t id = declare_id(writer, SpvOpTypeStruct, 0, members, type->length);
    write_symbol(writer, id, (struct spirv_symbol){.kind = SYMBOL_STRUCT, .name = type->name, .type = type});
    for (uint32_t i = 0; i < type->length; i++) {
        const struct ir_member *member = &type->members[i];
        const char *name = member->name;
        if (writer->code_only) {
            uint32_t marker = allocate_id(writer);
            writer->symbols.items[marker] = (struct spirv_symbol){
                .kind = SYMBOL_MEMBER, .precision = member->precision, .name = name, .type = member->type};
            name = arena_printf(writer->arena, "m%u", marker);
        } else if (member->precision != IR_HIGH) {
            write_words(writer, &writer->annotations, SpvOpMemberDecorate,
                        WORDS(id, i, SpvDecorationRelaxedPrecision));
        }
        if (name)
            write_string(writer, &writer->names, SpvOpMemberName, WORDS(id, i), name);
    }
    return id;
}

static uint32_t write_handle_type(ir_writer *writer, const ir_type *type)
{
    if (type->opcode == SpvOpTypePointer)
        return write_pointer_type(writer, type->element, type->words[0]);
    word_array words = {};
    if (type->element)
        array_push(writer->arena, &words, write_type(writer, type->element));
    append_words(writer, &words, type->words, type->word_count);
    return declare_once(writer, type->opcode, 0, words.items, words.count);
}

/* A null `type` is void. */
uint32_t write_type(ir_writer *writer, const ir_type *type)
{
    if (!type || type->kind == IR_VOID)
        return declare_once(writer, SpvOpTypeVoid, 0, nullptr, 0);
    writer->type_ids = arena_reserve(writer->arena, writer->type_ids, &writer->type_capacity, type->id + 1,
                                     sizeof *writer->type_ids);
    if (writer->type_ids[type->id])
        return writer->type_ids[type->id];
    uint32_t id = type->components          ? write_numeric_type(writer, type)
                  : type->kind == IR_ARRAY  ? write_array_type(writer, type)
                  : type->kind == IR_STRUCT ? write_struct_type(writer, type)
                                            : write_handle_type(writer, type);
    if (!writer->code_only)
        write_decorations(writer, id, &type->decorations);
    writer->type_ids[type->id] = id;
    return id;
}

uint32_t write_pointer_type(ir_writer *writer, const ir_type *type, SpvStorageClass storage)
{
    return declare_once(writer, SpvOpTypePointer, 0, WORDS(storage, write_type(writer, type)));
}

uint32_t write_string_id(ir_writer *writer, SpvOp opcode, const char *string)
{
    bool is_import = opcode == SpvOpExtInstImport;
    /* The terminator is only in the keys of imports, to distinguish them from file names. */
    uint32_t *id = get_cached_id(writer, string, strlen(string) + is_import);
    if (!*id) {
        *id = allocate_id(writer);
        write_string(writer, is_import ? &writer->imports : &writer->strings, opcode, id, 1, string);
    }
    return *id;
}

static uint32_t write_scalar(ir_writer *writer, const ir_type *type, ir_scalar component)
{
    uint32_t type_id = write_type(writer, type);
    if (type->kind == IR_BOOL)
        return declare_once(writer, component.i ? SpvOpConstantTrue : SpvOpConstantFalse, type_id, nullptr,
                            0);
    /* A narrow signed integer keeps its sign extension. */
    uint64_t bits =
        type->kind == IR_FLOAT ? scalar_to_bits(component, get_scalar_type(type)) : (uint64_t)component.i;
    uint32_t words[] = {(uint32_t)bits, (uint32_t)(bits >> 32)};
    return declare_once(writer, SpvOpConstant, type_id, words, type->bits == 64 ? 2 : 1);
}

uint32_t write_components(ir_writer *writer, const ir_type *type, const ir_scalar *components)
{
    if (type->components == 1)
        return write_scalar(writer, type, components[0]);
    const ir_type *part = ir_get_part_type(writer->module, type, 0);
    uint32_t parts[4];
    size_t count = type->components / part->components;
    for (size_t i = 0; i < count; i++)
        parts[i] = write_components(writer, part, components + i * part->components);
    return declare_once(writer, SpvOpConstantComposite, write_type(writer, type), parts, count);
}

uint32_t write_int_constant(ir_writer *writer, int64_t number)
{
    return write_scalar(writer, ir_get_vector_type(writer->module, IR_INT, 1), (ir_scalar){.i = number});
}

uint32_t write_undefined(ir_writer *writer, const ir_type *type, enum ir_precision precision)
{
    uint32_t key[] = {SpvOpUndef, write_type(writer, type), precision},
             *id = get_cached_id(writer, key, sizeof key);
    if (!*id) {
        *id = declare_id(writer, SpvOpUndef, key[1], nullptr, 0);
        write_precision(writer, *id, type, precision);
    }
    return *id;
}

uint32_t write_constant(ir_writer *writer, ir_value *value)
{
    if (value->op == IR_LITERAL)
        return value->index;
    if (value->op == IR_CONSTANT)
        return write_components(writer, value->type, value->constant);
    /* In source code, an undefined value would be an unassigned variable, which compilers warn about. */
    if (value->op == IR_UNDEFINED && writer->for_source && value->type->components)
        return write_components(writer, value->type, (ir_scalar[IR_MAX_COMPONENTS]){});
    if (value->op == IR_UNDEFINED)
        return write_undefined(writer, value->type, IR_HIGH);

    /* Clones share their specialization constants, so the key is the address and not the value id. */
    uintptr_t key[] = {0, (uintptr_t)value};
    uint32_t *id = get_cached_id(writer, key, sizeof key);
    if (*id)
        return *id;
    uint32_t *operands = arena_new(writer->arena, uint32_t, value->operand_count + 1);
    for (uint32_t i = 0; i < value->operand_count; i++)
        operands[i] = write_constant(writer, ir_get_operand(value, i));
    bool is_spec = value->op == IR_SPEC;
    *id = declare_id(writer, is_spec ? value->opaque->opcode : SpvOpConstantComposite,
                     write_type(writer, value->type), operands, value->operand_count);
    write_symbol(
        writer, *id,
        (struct spirv_symbol){.kind = is_spec ? SYMBOL_SPEC : SYMBOL_LOCAL,
                              .precision = is_spec && !writer->code_only ? value->precision : IR_HIGH,
                              .name = value->name,
                              .type = value->type});
    if (is_spec)
        write_decorations(writer, *id, &value->opaque->decorations);
    return *id;
}

SpvStorageClass get_written_storage(const ir_writer *writer, const ir_variable *variable)
{
    const ir_type *type = ir_strip_arrays(variable->type);
    bool is_unchanged = !writer->code_only || type->kind == IR_HANDLE ||
                        (variable->storage == SpvStorageClassFunction && !writer->in_parts) ||
                        variable->storage == SpvStorageClassAtomicCounter;
    return is_unchanged ? variable->storage : SpvStorageClassPrivate;
}

bool is_filled_by_code(const ir_writer *writer, const ir_variable *variable)
{
    enum { MAX_ELEMENTS = 8 };
    if (writer->lacks_array_values && variable->storage == SpvStorageClassPrivate && variable->initializer &&
        contains_type_kind(variable->type, IR_ARRAY))
        return true;
    return variable->never_written && writer->code_only && !writer->hlsl &&
           variable->type->kind == IR_ARRAY && variable->type->element->components &&
           variable->type->length <= MAX_ELEMENTS;
}

uint32_t write_variable(ir_writer *writer, const ir_variable *variable)
{
    if (writer->variable_ids[variable->id])
        return writer->variable_ids[variable->id];
    SpvStorageClass storage = get_written_storage(writer, variable);
    bool is_local = ir_is_local(variable);
    bool initialized =
        variable->initializer && (is_local || !writer->code_only) && !is_filled_by_code(writer, variable);
    uint32_t initializer = initialized ? write_constant(writer, variable->initializer) : 0;
    uint32_t pointer = write_pointer_type(writer, variable->type, storage), id = allocate_id(writer);
    writer->variable_ids[variable->id] = id;
    uint32_t words[] = {pointer, id, storage, initializer};
    write_words(writer, storage == SpvStorageClassFunction ? &writer->locals : &writer->globals,
                SpvOpVariable, words, 3 + initialized);
    write_symbol(writer, id,
                 (struct spirv_symbol){.kind = is_local ? SYMBOL_LOCAL : SYMBOL_VARIABLE,
                                       .precision = variable->precision,
                                       .name = variable->name,
                                       .type = variable->type,
                                       .variable = variable,
                                       .constant = initialized && variable->read_only});
    if (!writer->code_only)
        write_decorations(writer, id, &variable->decorations);
    /* Cross prints a table that is never written as a constant, under the initializer's id. */
    if (initialized && writer->code_only && !variable->type->components) {
        writer->symbols.items[initializer].name = variable->name;
        writer->symbols.items[initializer].precision = writer->symbols.items[id].precision;
    }
    if (storage == SpvStorageClassInput || storage == SpvStorageClassOutput ||
        (storage != SpvStorageClassFunction && writer->module->spirv_version >= VERSION_LISTING_ALL_GLOBALS))
        array_push(writer->arena, &writer->interface, id);
    return id;
}

uint32_t write_local(ir_writer *writer, const ir_type *type, const char *name, enum ir_precision precision)
{
    uint32_t pointer = write_pointer_type(writer, type, SpvStorageClassFunction), id = allocate_id(writer);
    write_words(writer, &writer->locals, SpvOpVariable, WORDS(pointer, id, SpvStorageClassFunction));
    write_symbol(
        writer, id,
        (struct spirv_symbol){.kind = SYMBOL_LOCAL, .precision = precision, .name = name, .type = type});
    return id;
}

uint32_t write_function(ir_writer *writer, struct spirv_symbol symbol)
{
    word_array *section = &writer->functions;
    uint32_t id = allocate_id(writer), void_type = write_type(writer, nullptr);
    uint32_t signature = declare_once(writer, SpvOpTypeFunction, 0, &void_type, 1);
    write_words(writer, section, SpvOpFunction, WORDS(void_type, id, SpvFunctionControlMaskNone, signature));
    write_words(writer, section, SpvOpLabel, WORDS(allocate_id(writer)));
    append_words(writer, section, writer->locals.items, writer->locals.count);
    append_words(writer, section, writer->code.items, writer->code.count);
    write_words(writer, section, SpvOpFunctionEnd, nullptr, 0);
    writer->locals.count = writer->code.count = 0;
    write_symbol(writer, id, symbol);
    return id;
}

uint32_t write_builtin_call(ir_writer *writer, const char *name, const ir_type *type,
                            const ir_type *const *types, const uint32_t *arguments, size_t count)
{
    uint32_t words[IR_MAX_COMPONENTS] = {write_type(writer, type)};
    for (size_t i = 0; i < count; i++)
        words[1 + i] = write_type(writer, types[i]);
    uint32_t signature = declare_once(writer, SpvOpTypeFunction, 0, words, count + 1);
    const char *key = arena_printf(writer->arena, "%s %u", name, signature);
    uint32_t *function = get_cached_id(writer, key, strlen(key));
    if (!*function) {
        *function = allocate_id(writer);
        write_symbol(writer, *function, (struct spirv_symbol){.kind = SYMBOL_BUILTIN, .name = name});
        write_words(writer, &writer->functions, SpvOpFunction,
                    WORDS(words[0], *function, SpvFunctionControlMaskNone, signature));
        for (size_t i = 0; i < count; i++)
            write_words(writer, &writer->functions, SpvOpFunctionParameter,
                        WORDS(words[1 + i], allocate_id(writer)));
        write_words(writer, &writer->functions, SpvOpLabel, WORDS(allocate_id(writer)));
        write_words(writer, &writer->functions, SpvOpUnreachable, nullptr, 0);
        write_words(writer, &writer->functions, SpvOpFunctionEnd, nullptr, 0);
    }
    words[0] = *function;
    memcpy(words + 1, arguments, count * sizeof *arguments);
    return write_op(writer, SpvOpFunctionCall, type, words, count + 1);
}
