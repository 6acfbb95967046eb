/* Prints one regenerated entry point. Its signature stays unless a pass changed the inputs or outputs. */
#include "driver/backend/hlsl/entry.h"
#include "driver/backend/emit/code.h"
#include "driver/backend/emit/cross.h"
#include "passes/ir/reserved_names.h"

#include <ctype.h>
#include <strings.h>

#define MODIFIERS "static inline const precise linear centroid nointerpolation noperspective sample export"

struct hlsl_parameter {
    const struct token *first, *name, *end;
    const char *printed_name; /* differs from `name` if that would hide a global that inlined code needs */
    const char *input_name;   /* the copy of an inout parameter, or else printed_name */
    bool is_uniform;
};

struct hlsl_writer {
    struct arena *arena;
    const struct hlsl_shader *shader;
    ir_module *module;
    struct hlsl_file *file;
    const char *printed; /* by SPIRV-Cross */
    struct map locals;   /* the names of parameters and of their copies */
    ARRAY(struct hlsl_parameter) parameters;
    const char **expressions; /* by variable id */
    const char *result;       /* the variable to return, or null */
    struct text prologue, epilogue;
};

static bool is_declared(const void *data, const char *name)
{
    const struct hlsl_writer *writer = data;
    return hlsl_has_global(writer->shader, name) || name_set_has(&writer->locals, name);
}

/* The application may still define the macros of -D when it compiles the output. */
static bool is_macro(const void *data, const char *name)
{
    const struct hlsl_writer *writer = data;
    const struct symbol *symbol = map_get(&writer->shader->lowered.unit.symbols, name, strlen(name));
    return symbol && symbol->macro;
}

static const char *make_unique_name(struct hlsl_writer *writer, struct map *scope, const char *base)
{
    const char *name = base;
    unsigned suffix = 0;
    while (is_declared(writer, name) || is_macro(writer, name) ||
           classify_name(&writer->module->dialect, name) == NAME_RESERVED ||
           name_set_has(&writer->file->used_names, name) || name_set_has(scope, name))
        name = arena_printf(writer->arena, "%s_%u", base, ++suffix);
    name_set_add(scope, name);
    return name;
}

static void print_type(struct text *text, const char *type, enum ir_precision precision)
{
    bool has_narrow_form =
        !strncmp(type, "float", 5) || !strncmp(type, "int", 3) || !strncmp(type, "uint", 4);
    text_printf(text, "%s%s", precision != IR_HIGH && has_narrow_form ? "min16" : "", type);
}

static void print_qualified_type(const void *data, struct text *text, const char *type,
                                 const struct spirv_symbol *symbol)
{
    const struct hlsl_writer *writer = data;
    if (symbol->precise)
        text_add(text, "precise ");
    if (writer->shader->compiler.dx9 && symbol->precision != IR_HIGH && !strncmp(type, "float", 5))
        text_printf(text, "half%s", type + 5);
    else
        print_type(text, type, writer->shader->compiler.dx9 ? IR_HIGH : symbol->precision);
}

static const char *replace_token(const void *data, const struct token *token)
{
    const struct hlsl_writer *writer = data;
    if (token_is(token, "unroll") && writer->shader->unroll_count)
        return arena_printf(writer->arena, "unroll%s", writer->shader->unroll_count);
    /* The source may define these names too, if SPIRV-Cross generated it. */
    if ((token_starts_with(token, "spv") || token_is(token, "mod")) && token->kind == TOKEN_NAME)
        return hlsl_make_unused_name(writer->shader, arena_printf(writer->arena, "%s_%.*s",
                                                                  writer->shader->compiler.entry_point,
                                                                  (int)token->length, token->text));
    return nullptr;
}

/* HLSL names the rows first, and an HLSL row is a SPIR-V column. */
static void print_declarator(struct text *text, const ir_type *type, enum ir_precision precision,
                             const char *name)
{
    static const char *const kinds[] = {
        [IR_FLOAT] = "float", [IR_INT] = "int", [IR_UINT] = "uint", [IR_BOOL] = "bool"};
    const ir_type *element = ir_strip_arrays(type);
    if (!element->components)
        arena_fail(text->arena, "'%s' has a type that cannot be declared in HLSL", name);
    print_type(text, element->bits == 64 ? "double" : kinds[element->kind], precision);
    if (element->columns > 1)
        text_printf(text, "%ux", element->columns);
    if (element->components > 1)
        text_printf(text, "%u", element->rows);
    text_printf(text, " %s", name);
    for (; type->kind == IR_ARRAY; type = type->element)
        text_printf(text, "[%u]", type->length);
}

static void print_constant_buffer(struct text *text, const ir_variable *variable)
{
    const ir_type *type = variable->type;
    int64_t binding = GET_DECORATION(variable, SpvDecorationBinding);
    int64_t space = GET_DECORATION(variable, SpvDecorationDescriptorSet);
    text_printf(text, "cbuffer %s", type->name);
    if (binding >= 0)
        text_printf(text, " : register(b%u%s)", (unsigned)binding,
                    space > 0 ? arena_printf(text->arena, ", space%u", (unsigned)space) : "");
    text_add(text, "\n{\n");
    for (uint32_t i = 0; i < type->length; i++) {
        int64_t offset = ir_get_decoration(&type->decorations, (int)i, SpvDecorationOffset);
        text_add(text, "    ");
        if (ir_find_decoration(&type->decorations, (int)i, SpvDecorationMatrixStride))
            text_add(text, ir_find_decoration(&type->decorations, (int)i, SpvDecorationRowMajor)
                               ? "column_major "
                               : "row_major ");
        print_declarator(text, type->members[i].type, IR_HIGH, type->members[i].name);
        if (offset >= 0)
            text_printf(text, " : packoffset(c%u%s)", (unsigned)offset / 16,
                        (const char *[]){"", ".y", ".z", ".w"}[offset / 4 % 4]);
        text_add(text, ";\n");
    }
    text_add(text, "};\n\n");
}

static void print_uniform(struct hlsl_writer *writer, struct text *text, const ir_variable *variable)
{
    bool is_block = variable->type->kind == IR_STRUCT;
    const char *name = is_block ? variable->type->name : variable->name;
    if (is_block)
        writer->expressions[variable->id] = "";
    if (is_declared(writer, name) || (*name_set_add(&writer->file->added_uniforms, name))++)
        return;
    if (is_block) {
        print_constant_buffer(text, variable);
        return;
    }
    int64_t binding = GET_DECORATION(variable, SpvDecorationBinding);
    text_add(text, "uniform ");
    print_declarator(text, variable->type, IR_HIGH, name);
    if (binding >= 0)
        text_printf(text, " : register(c%u)", (unsigned)binding);
    text_add(text, ";\n");
}

static const struct token *skip_attributes(const struct token *token)
{
    while (token_is(token, "["))
        token = token_find_closing(token) + 1;
    return token;
}

static bool is_stage_variable(const ir_variable *variable)
{
    return (variable->storage == SpvStorageClassInput || variable->storage == SpvStorageClassOutput) &&
           strncmp(variable->name, "@gl_", 4) != 0;
}

/* Returns whether the code may call a function, or use a global, that a parameter called `name` would hide.
 */
static bool needs_global(const struct hlsl_writer *writer, const struct spirv *spirv, const char *name)
{
    bool is_global = hlsl_has_global(writer->shader, name);
    for (size_t id = 0; id < spirv->symbol_count; id++) {
        const struct spirv_symbol *symbol = &spirv->symbols[id];
        if (symbol->kind != SYMBOL_LOCAL && (is_global || symbol->kind == SYMBOL_BUILTIN) && symbol->name &&
            !strcmp(symbol->name, name) && !(symbol->variable && is_stage_variable(symbol->variable)))
            return true;
    }
    const char *call = arena_printf(writer->arena, "%s(", name);
    for (const char *at = writer->printed; (at = strstr(at, call)); at++)
        if (at > writer->printed && !isalnum((unsigned char)at[-1]) && at[-1] != '.')
            return true;
    return false;
}

static void parse_parameters(struct hlsl_writer *writer, const struct spirv *spirv)
{
    const struct token *open = writer->shader->entry->function + 1, *close = token_find_closing(open);
    for (const struct token *first = open + 1, *end; first < close && !token_is(first, "void");
         first = end + 1) {
        end = hlsl_find_comma(first, close);
        struct hlsl_parameter parameter = {.first = first, .name = skip_attributes(first), .end = end};
        while (parameter.name + 1 < end && !token_is_in(parameter.name + 1, ": [ ="))
            parameter.name++;
        const char *name = arena_copy(writer->arena, parameter.name->text, parameter.name->length);
        parameter.is_uniform = find_name_token(first, parameter.name, "uniform");
        name_set_add(&writer->locals, name);
        if (parameter.is_uniform && hlsl_has_global(writer->shader, name))
            arena_fail(writer->arena, "the uniform parameter '%s' hides a global", name);
        if (!parameter.is_uniform && needs_global(writer, spirv, name))
            name = make_unique_name(writer, &writer->locals, name);
        parameter.input_name = parameter.printed_name = name;
        array_push(writer->arena, &writer->parameters, parameter);
    }
}

static void print_parameter(struct text *text, const struct hlsl_parameter *parameter)
{
    hlsl_print_tokens(text, parameter->first, parameter->name);
    text_printf(text, " %s%s", parameter->printed_name, token_is(parameter->name + 1, ":") ? " " : "");
    hlsl_print_tokens(text, parameter->name + 1, parameter->end);
}

/* The new code may read an input after it has written the output of the same name. */
static void copy_inout(struct hlsl_writer *writer, struct hlsl_parameter *parameter)
{
    if (!find_name_token(parameter->first, parameter->name, "inout") &&
        !(find_name_token(parameter->first, parameter->name, "in") &&
          find_name_token(parameter->first, parameter->name, "out")))
        return;
    const struct token *sizes_end = skip_attributes(parameter->name + 1);
    parameter->input_name = make_unique_name(writer, &writer->locals,
                                             arena_printf(writer->arena, "%s_in", parameter->printed_name));
    text_printf(&writer->prologue, "    %s%.*s %s",
                token_is(parameter->name - 2, "unsigned") ? "unsigned " : "", (int)parameter->name[-1].length,
                parameter->name[-1].text, parameter->input_name);
    hlsl_print_tokens(&writer->prologue, parameter->name + 1, sizes_end);
    text_printf(&writer->prologue, " = %s;\n", parameter->printed_name);
}

/* Returns the path `.a.b` from the struct `type` to the member with `semantic`, or null. */
static const char *find_semantic_path(const struct hlsl_writer *writer, const struct token *type,
                                      const char *semantic)
{
    const struct token *open = nullptr;
    array_each (global, &writer->shader->globals)
        if (!open && token_is(global->first, "struct") && token_equals(global->first + 1, type) &&
            token_is(global->first + 2, "{"))
            open = global->first + 2;
    for (const struct token *member = open, *close = open ? token_find_closing(open) : nullptr;
         member != close; member++) {
        if (member->kind != TOKEN_NAME)
            continue;
        const char *rest = nullptr;
        if (token_is(member + 1, ":") && member[2].symbol && !strcasecmp(member[2].symbol->name, semantic))
            rest = "";
        else if (token_is(member + 1, ";") && member[-1].kind == TOKEN_NAME)
            rest = find_semantic_path(writer, member - 1, semantic);
        if (rest)
            return arena_printf(writer->arena, ".%s%s", member->symbol->name, rest);
    }
    return nullptr;
}

/* glslang names each input and output by its path from a parameter or from the return value. For a system
 * value it omits the structs in between. */
static const char *print_path(const struct hlsl_writer *writer, const ir_variable *variable)
{
    struct token root = {.text = variable->name, .length = (uint32_t)strcspn(variable->name, ".[")};
    const char *path = root.text + root.length, *root_name = writer->result,
               *semantic = get_raw_semantic(variable);
    const struct token *type =
        token_is(&root, "@entryPointOutput") ? writer->shader->entry->function - 1 : nullptr;
    array_each (parameter, &writer->parameters)
        if (token_equals(parameter->name, &root)) {
            root_name =
                variable->storage == SpvStorageClassInput ? parameter->input_name : parameter->printed_name;
            type = parameter->name - 1;
        }
    if (!type)
        arena_fail(writer->arena, "'%s' is not in the entry point's signature", variable->name);
    bool is_system_value = semantic && *path == '.' && HAS_DECORATION(variable, SpvDecorationBuiltIn);
    const char *full_path = is_system_value ? find_semantic_path(writer, type, semantic) : nullptr;
    return arena_printf(writer->arena, "%s%s", root_name, full_path ? full_path : path);
}

/* SPIR-V makes arrays of these built-ins, whatever type the source declares. */
static bool is_builtin_array(const ir_variable *variable)
{
    int64_t builtin = GET_DECORATION(variable, SpvDecorationBuiltIn);
    return variable->type->kind == IR_ARRAY &&
           (builtin == SpvBuiltInClipDistance || builtin == SpvBuiltInCullDistance ||
            builtin == SpvBuiltInSampleMask);
}

static void copy_builtin_array(struct hlsl_writer *writer, const ir_variable *variable)
{
    const char *original = writer->expressions[variable->id],
               *copy = make_unique_name(writer, &writer->locals, "elements");
    text_add(&writer->prologue, "    ");
    print_declarator(&writer->prologue, variable->type, IR_HIGH, copy);
    text_add(&writer->prologue, ";\n");
    for (uint32_t i = 0; i < variable->type->length; i++) {
        const char *element =
            variable->type->length > 1 ? arena_printf(writer->arena, "%s[%u]", original, i) : original;
        if (variable->storage == SpvStorageClassInput)
            text_printf(&writer->prologue, "    %s[%u] = %s;\n", copy, i, element);
        else
            text_printf(&writer->epilogue, "    %s = %s[%u];\n", element, copy, i);
    }
    writer->expressions[variable->id] = copy;
}

/* Returns the return type, or null for void. */
static const char *print_original_signature(struct hlsl_writer *writer, struct text *text)
{
    const struct hlsl_global *entry = writer->shader->entry;
    hlsl_print_tokens(text, entry->first, entry->function + 2);
    array_each (parameter, &writer->parameters) {
        text_add(text, parameter > writer->parameters.items ? ", " : "");
        print_parameter(text, parameter);
        copy_inout(writer, parameter);
    }
    hlsl_print_tokens(text, token_find_closing(entry->function + 1), entry->body);

    const struct token *first = skip_attributes(entry->first);
    while (token_is_in(first, MODIFIERS))
        first++;
    array_each (variable, &writer->module->variables)
        if (is_stage_variable(*variable))
            writer->expressions[(*variable)->id] = print_path(writer, *variable);
    struct text type = {.arena = writer->arena};
    hlsl_print_tokens(&type, first, entry->function);
    return token_is(first, "void") ? nullptr : text_get_string(&type);
}

/* glslang gives each element of a flattened array the semantic of the first; `used` counts the rows so far.
 */
static const char *choose_semantic(struct hlsl_writer *writer, const ir_variable *variable, struct map *used)
{
    const char *semantic = get_raw_semantic(variable);
    if (!semantic || is_builtin_array(variable))
        arena_fail(writer->arena, "the semantic of '%s' cannot be written into a new signature",
                   variable->name);
    unsigned *row_count = name_set_add(used, semantic), offset = *row_count;
    *row_count += MAX(variable->type->columns, 1);
    unsigned long index;
    const char *base = code_split_semantic(writer->arena, semantic, &index);
    return offset ? arena_printf(writer->arena, "%s%lu", base, index + offset) : semantic;
}

static void print_member(struct hlsl_writer *writer, struct text *text, const ir_variable *variable,
                         const char *name, const char *semantic)
{
    static const struct {
        SpvDecoration kind;
        const char *word;
    } modifiers[] = {{SpvDecorationFlat, "nointerpolation "},
                     {SpvDecorationNoPerspective, "noperspective "},
                     {SpvDecorationCentroid, "centroid "},
                     {SpvDecorationSample, "sample "},
                     {SpvDecorationInvariant, "precise "}};
    text_add(text, "    ");
    for (size_t i = 0; i < COUNT_OF(modifiers); i++)
        if (HAS_DECORATION(variable, modifiers[i].kind) && variable->type->kind != IR_BOOL)
            text_add(text, modifiers[i].word);
    print_declarator(text, variable->type, writer->shader->compiler.dx9 ? IR_HIGH : variable->precision,
                     name);
    text_printf(text, " : %s;\n", semantic);
}

/* Returns the struct's name, or null if it would be empty. Stages link by register, and a pixel shader may
 * omit trailing inputs, so new varyings go first, where both stages agree on their position. */
static const char *print_stage_struct(struct hlsl_writer *writer, struct text *text, SpvStorageClass storage,
                                      const char *instance)
{
    bool is_input = storage == SpvStorageClassInput,
         added_first = !is_input || writer->module->stage != STAGE_VERTEX;
    struct text members = {.arena = writer->arena};
    struct map names = {.arena = writer->arena}, semantics = {.arena = writer->arena};
    for (unsigned pass = 0; pass < 2; pass++)
        array_each (at, &writer->module->variables) {
            const ir_variable *variable = *at;
            if (variable->storage != storage || !is_stage_variable(variable) ||
                variable->added != (added_first == !pass))
                continue;
            const char *semantic = choose_semantic(writer, variable, &semantics),
                       *last = strrchr(variable->name, '.');
            if (variable->removed)
                continue;
            const char *name = make_unique_name(
                writer, &names, code_make_identifier(writer->arena, last ? last + 1 : variable->name));
            print_member(writer, &members, variable, name, semantic);
            writer->expressions[variable->id] = arena_printf(writer->arena, "%s.%s", instance, name);
        }
    if (!members.size)
        return nullptr;
    const char *type =
        make_unique_name(writer, &writer->file->used_names,
                         arena_printf(writer->arena, "%s_%s", writer->shader->compiler.entry_point,
                                      is_input ? "Input" : "Output"));
    text_printf(text, "struct %s\n{\n%s};\n\n", type, text_get_string(&members));
    return type;
}

/* Appends new structs to `declarations` and the signature to `text`. Returns the return type, or null. */
static const char *print_new_signature(struct hlsl_writer *writer, struct text *declarations,
                                       struct text *text)
{
    const struct hlsl_global *entry = writer->shader->entry;
    const char *input = make_unique_name(writer, &writer->locals, "inputs");
    const char *input_type = print_stage_struct(writer, declarations, SpvStorageClassInput, input);
    const char *output_type = print_stage_struct(writer, declarations, SpvStorageClassOutput, writer->result);
    hlsl_print_tokens(text, entry->first, skip_attributes(entry->first));
    text_printf(text, "%s%s %s(", text->size ? "\n" : "", output_type ? output_type : "void",
                writer->shader->compiler.entry_point);
    if (input_type)
        text_printf(text, "%s %s", input_type, input);
    array_each (parameter, &writer->parameters) {
        if (!parameter->is_uniform)
            continue;
        text_add(text, text->bytes[text->size - 1] == '(' ? "" : ", ");
        print_parameter(text, parameter);
    }
    text_add(text, ")");
    return output_type;
}

/* A function of the source hides an intrinsic only if the output keeps it. */
static bool is_intrinsic_hidden(const void *data, const char *name)
{
    const struct hlsl_writer *writer = data;
    if (classify_name(&writer->module->dialect, name) != NAME_FUNCTION ||
        !hlsl_has_global(writer->shader, name))
        return false;
    const struct symbol *symbol = map_get(&writer->shader->lowered.unit.symbols, name, strlen(name));
    return !writer->shader->functions[symbol->index] || writer->file->kept_functions[symbol->index];
}

void hlsl_print_entry(struct text *text, const struct hlsl_entry *entry, struct hlsl_file *file)
{
    static const char *const cross_entry_names[STAGE_COUNT] = {
        [STAGE_VERTEX] = "vert_main", [STAGE_FRAGMENT] = "frag_main", [STAGE_COMPUTE] = "comp_main"};
    ir_module *module = entry->module;
    struct arena *arena = module->arena;
    const struct hlsl_shader *shader = hlsl_get_shader(entry->lowered);
    struct write_options options = {.form = WRITE_CODE,
                                    .hlsl = true,
                                    .narrow_names =
                                        lowered_find_declared_names(entry->lowered, hlsl_is_narrow_type)};
    struct spirv spirv = ir_write(module, &options);
    struct cross_compiler *cross = cross_open(arena, &spirv, SPVC_BACKEND_HLSL);
    cross_set_option(cross, SPVC_COMPILER_OPTION_HLSL_SHADER_MODEL, shader->compiler.dx9 ? 30 : 62);
    struct hlsl_writer writer = {
        .arena = arena,
        .shader = shader,
        .module = module,
        .file = file,
        .printed = cross_finish(cross),
        .locals.arena = arena,
        .expressions = arena_new(arena, const char *, module->variables.count),
        .prologue.arena = arena,
        .epilogue.arena = arena,
    };
    const char *hidden = code_find_hidden_builtin(arena, writer.printed, is_intrinsic_hidden, &writer);
    if (hidden)
        arena_fail(arena, HIDDEN_BUILTIN_CAUSE, hidden);
    if ((shader->compiler.dx9 || module->dialect.may_be_model_2) && strstr(writer.printed, "asfloat(0x"))
        arena_fail(arena, "this shader model has no asfloat(), so it cannot represent an infinite constant");
    bool needs_new_signature = false;
    array_each (at, &module->variables) {
        const ir_variable *variable = *at;
        writer.expressions[variable->id] = !strcmp(variable->name, "@gl_SubgroupSize") ? "WaveGetLaneCount()"
                                           : !strcmp(variable->name, "@gl_SubgroupInvocationID")
                                               ? "WaveGetLaneIndex()"
                                               : variable->name;
        if (is_stage_variable(variable))
            needs_new_signature |= variable->added || variable->removed || variable->precision_changed;
        else if (variable->added && variable->read_only && !variable->initializer)
            print_uniform(&writer, text, variable);
    }

    parse_parameters(&writer, &spirv);
    writer.result = make_unique_name(&writer, &writer.locals, "result");
    struct text signature = {.arena = arena};
    const char *type = needs_new_signature ? print_new_signature(&writer, text, &signature)
                                           : print_original_signature(&writer, &signature);
    if (type)
        text_printf(&writer.prologue, "    %s %s = (%s)0;\n", type, writer.result, type);
    array_each (variable, &module->variables)
        if (is_builtin_array(*variable))
            copy_builtin_array(&writer, *variable);
    if (type)
        text_printf(&writer.epilogue, "    return %s;\n", writer.result);

    struct code_language language = {
        &writer,       entry->lowered,     is_declared,      is_macro, print_qualified_type,
        replace_token, writer.expressions, &file->used_names};
    struct rewritten_code code =
        code_rewrite(module, &spirv, writer.printed, cross_entry_names[module->stage], &language);
    text_printf(text, "%s%s\n{\n%s%s%s}\n", code.prelude, text_get_string(&signature),
                text_get_string(&writer.prologue), code.body, text_get_string(&writer.epilogue));
}
