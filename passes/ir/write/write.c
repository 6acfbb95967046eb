/* Encodes instructions, and assembles the module. */
#include "passes/ir/write/writer.h"

#include <string.h>

enum { MAX_INSTRUCTION_WORDS = 0xffff };

void append_words(ir_writer *writer, word_array *section, const uint32_t *words, size_t count)
{
    if (!count)
        return;
    section->items = arena_reserve(writer->arena, section->items, &section->capacity, section->count + count,
                                   sizeof *words);
    memcpy(section->items + section->count, words, count * sizeof *words);
    section->count += count;
}

static void append_string(ir_writer *writer, word_array *section, const char *string)
{
    size_t count = strlen(string) / 4 + 1;
    uint32_t *words = memcpy(arena_new(writer->arena, uint32_t, count), string, strlen(string));
    append_words(writer, section, words, count);
}

/* Writes an OpLine or OpNoLine unless `writer->location` is in effect already. */
static void write_line(ir_writer *writer)
{
    struct ir_source_location location = writer->location, *written = &writer->written_location;
    /* Only SPIR-V input has file names. The line numbers of compiled source are token indices. */
    if (writer->for_source || !location.file || !*location.file)
        location = (struct ir_source_location){};
    if (location.file == written->file && location.line == written->line &&
        location.column == written->column)
        return;
    *written = location;
    if (location.file)
        WRITE_VOID_OP(writer, SpvOpLine, write_string_id(writer, SpvOpString, location.file), location.line,
                      location.column);
    else
        write_words(writer, &writer->code, SpvOpNoLine, nullptr, 0);
}

static void begin_instruction(ir_writer *writer, word_array *section, SpvOp opcode, size_t count)
{
    if (count >= MAX_INSTRUCTION_WORDS)
        arena_fail(writer->arena, "a table or a name is too long for a SPIR-V instruction");
    if (opcode == SpvOpLabel)
        writer->written_location = (struct ir_source_location){};
    else if (section == &writer->code && opcode != SpvOpLine && opcode != SpvOpNoLine)
        write_line(writer);
    append_words(writer, section, WORDS((uint32_t)(count + 1) << SpvWordCountShift | opcode));
}

uint32_t allocate_id(ir_writer *writer)
{
    array_push(writer->arena, &writer->symbols, (struct spirv_symbol){});
    return (uint32_t)writer->symbols.count - 1;
}

void write_words(ir_writer *writer, word_array *section, SpvOp opcode, const uint32_t *words, size_t count)
{
    begin_instruction(writer, section, opcode, count);
    append_words(writer, section, words, count);
}

void write_string(ir_writer *writer, word_array *section, SpvOp opcode, const uint32_t *words, size_t count,
                  const char *string)
{
    begin_instruction(writer, section, opcode, count + strlen(string) / 4 + 1);
    append_words(writer, section, words, count);
    append_string(writer, section, string);
}

void write_capability(ir_writer *writer, SpvCapability capability)
{
    for (size_t i = 1; i < writer->capabilities.count; i += 2)
        if (writer->capabilities.items[i] == capability)
            return;
    write_words(writer, &writer->capabilities, SpvOpCapability, WORDS(capability));
}

uint32_t write_op(ir_writer *writer, uint32_t opcode, const ir_type *type, const uint32_t *operands,
                  size_t count)
{
    uint32_t type_id = write_type(writer, type), id = allocate_id(writer);
    if (opcode & IR_EXTENDED) {
        begin_instruction(writer, &writer->code, SpvOpExtInst, count + 4);
        append_words(writer, &writer->code, WORDS(type_id, id, writer->standard_set, opcode & ~IR_EXTENDED));
    } else {
        begin_instruction(writer, &writer->code, opcode, count + 2);
        append_words(writer, &writer->code, WORDS(type_id, id));
    }
    append_words(writer, &writer->code, operands, count);
    return id;
}

static bool has_precision(const ir_type *type)
{
    type = ir_strip_arrays(type);
    return type->kind == IR_HANDLE || (type->kind != IR_BOOL && type->bits == 32);
}

void write_symbol(ir_writer *writer, uint32_t id, struct spirv_symbol symbol)
{
    if (writer->symbols.items[id].kind)
        return;
    if (!symbol.type || !has_precision(symbol.type))
        symbol.precision = IR_HIGH;
    writer->symbols.items[id] = symbol;
    if (writer->code_only)
        return;
    if (symbol.name)
        write_string(writer, &writer->names, SpvOpName, WORDS(id), symbol.name);
    if (symbol.precision != IR_HIGH)
        write_words(writer, &writer->annotations, SpvOpDecorate, WORDS(id, SpvDecorationRelaxedPrecision));
    if (symbol.precise)
        write_words(writer, &writer->annotations, SpvOpDecorate, WORDS(id, SpvDecorationNoContraction));
}

void write_precision(ir_writer *writer, uint32_t id, const ir_type *type, enum ir_precision precision)
{
    write_symbol(writer, id,
                 (struct spirv_symbol){.kind = SYMBOL_LOCAL, .precision = precision, .type = type});
}

/* Copies the instructions with `opcode` from the preamble. Returns whether there were any. */
static bool copy_preamble(ir_writer *writer, word_array *out, SpvOp opcode)
{
    size_t initial_count = out->count;
    array_each (instruction, &writer->module->preamble)
        if (instruction->opcode == opcode)
            write_words(writer, out, opcode, instruction->words, instruction->word_count);
    return out->count > initial_count;
}

static void write_sources(ir_writer *writer, word_array *out)
{
    enum { FILE_WORD = 3 };
    array_each (instruction, &writer->module->preamble) {
        SpvOp opcode = instruction->opcode;
        size_t start = out->count;
        if (opcode != SpvOpSource && opcode != SpvOpSourceContinued && opcode != SpvOpSourceExtension)
            continue;
        write_words(writer, out, opcode, instruction->words, instruction->word_count);
        if (instruction->file)
            out->items[start + FILE_WORD] = write_string_id(writer, SpvOpString, instruction->file);
    }
}

static void write_entry_point(ir_writer *writer, word_array *out, uint32_t function,
                              const uint32_t *local_size)
{
    word_array entry = {};
    append_words(writer, &entry, WORDS(writer->module->stage, function));
    append_string(writer, &entry, writer->code_only ? "main" : writer->module->entry_name);
    append_words(writer, &entry, writer->interface.items, writer->interface.count);
    write_words(writer, out, SpvOpEntryPoint, entry.items, entry.count);

    array_each (instruction, &writer->module->preamble) {
        if (instruction->opcode != SpvOpExecutionMode || instruction->words[0] == SpvExecutionModeLocalSizeId)
            continue;
        begin_instruction(writer, out, SpvOpExecutionMode, instruction->word_count + 1);
        append_words(writer, out, &function, 1);
        append_words(writer, out, instruction->words, instruction->word_count);
    }
    if (local_size[0])
        write_words(
            writer, out, SpvOpExecutionModeId,
            WORDS(function, SpvExecutionModeLocalSizeId, local_size[0], local_size[1], local_size[2]));
}

static word_array assemble_module(ir_writer *writer)
{
    ir_module *module = writer->module;
    uint32_t local_size[3] = {};
    for (unsigned axis = 0; axis < 3 && module->local_size[0]; axis++)
        local_size[axis] = write_constant(writer, module->local_size[axis]);
    uint32_t function = write_function(writer, (struct spirv_symbol){.name = module->entry_name});

    word_array out = {}, sources = {};
    if (!writer->code_only)
        write_sources(writer, &sources);
    append_words(writer, &out,
                 WORDS(SpvMagicNumber, module->spirv_version, 0, (uint32_t)writer->symbols.count, 0));
    append_words(writer, &out, writer->capabilities.items, writer->capabilities.count);
    copy_preamble(writer, &out, SpvOpExtension);
    append_words(writer, &out, writer->imports.items, writer->imports.count);
    if (!copy_preamble(writer, &out, SpvOpMemoryModel))
        write_words(writer, &out, SpvOpMemoryModel, WORDS(SpvAddressingModelLogical, SpvMemoryModelGLSL450));
    write_entry_point(writer, &out, function, local_size);
    if (!writer->code_only)
        copy_preamble(writer, &writer->names, SpvOpModuleProcessed);
    const word_array *sections[] = {&writer->strings,     &sources,         &writer->names,
                                    &writer->annotations, &writer->globals, &writer->functions};
    for (size_t i = 0; i < COUNT_OF(sections); i++)
        append_words(writer, &out, sections[i]->items, sections[i]->count);
    return out;
}

struct spirv ir_write(ir_module *module, const struct write_options *options)
{
    struct arena *arena = module->arena;
    const struct dialect *dialect = &module->dialect;
    bool lacks_array_values =
        options->form != WRITE_MODULE && !options->hlsl && !dialect_has_version(dialect, 120, 300, 1);
    if (lacks_array_values)
        module = split_array_operations(module);
    ir_writer *writer = &(ir_writer){
        .arena = arena,
        .module = module,
        .narrow_names = options->narrow_names,
        .hlsl = options->hlsl,
        .for_source = options->form != WRITE_MODULE,
        .code_only = options->form == WRITE_CODE,
        .lacks_array_values = lacks_array_values,
        .cache = {.arena = arena},
        .plans = arena_new(arena, value_plan, module->value_count),
        .variable_ids = arena_new(arena, uint32_t, module->variables.count),
    };
    writer->has_qualifiers =
        writer->code_only && (dialect->es || dialect->unversioned || dialect->api != API_GL);
    writer->webgl_rules =
        writer->for_source && (dialect->unversioned || (dialect->es && dialect->version < 300));

    allocate_id(writer); /* 0 is not a valid id */
    write_capability(writer, SpvCapabilityShader);
    /* Cross would derive extensions from the capabilities, but the declarations exist already. */
    array_each (instruction, &module->preamble)
        if (instruction->opcode == SpvOpCapability && !writer->code_only)
            write_capability(writer, instruction->words[0]);
    writer->standard_set = write_string_id(writer, SpvOpExtInstImport, "GLSL.std.450");
    array_each (spec, &module->specs)
        write_constant(writer, *spec);
    array_each (variable, &module->variables)
        if (!writer->code_only && !ir_is_local(*variable) && !(*variable)->removed && !(*variable)->promoted)
            write_variable(writer, *variable);

    plan_spirv_values(writer);
    write_body(writer);
    word_array out = assemble_module(writer);
    return (struct spirv){out.items, out.count, writer->symbols.items, writer->symbols.count};
}
