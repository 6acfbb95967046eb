/* Prints the regenerated GLSL code, and the declarations that passes added or changed. */
#include "driver/backend/glsl/emit.h"
#include "driver/backend/emit/code.h"
#include "driver/backend/emit/cross.h"

static const char *const precision_qualifiers[] = {
    [IR_HIGH] = "highp ", [IR_MEDIUM] = "mediump ", [IR_LOW] = "lowp "};

struct glsl_emitter {
    ir_module *module;
    const struct lowered *lowered;
    bool es;     /* the code may be compiled as ES, so precision qualifiers matter */
    bool legacy; /* before GLSL 130 and ES 300 */
};

/* Returns the qualifier for `precision`, or "" if `type` takes none. `omit_default` also omits the default.
 */
static const char *get_precision_qualifier(const struct glsl_emitter *emitter, const ir_type *type,
                                           enum ir_precision precision, bool omit_default)
{
    type = ir_strip_arrays(type);
    if (type->kind != IR_HANDLE && (!type->components || type->kind == IR_BOOL || type->bits != 32))
        return "";
    if (!emitter->es)
        return emitter->module->dialect.api == API_VULKAN && precision != IR_HIGH
                   ? precision_qualifiers[precision]
                   : "";
    bool high_default =
        emitter->module->stage != STAGE_FRAGMENT ||
        (type->kind == IR_FLOAT ? emitter->lowered->highp_float : emitter->lowered->highp_int);
    return omit_default && precision == (high_default ? IR_HIGH : IR_MEDIUM)
               ? ""
               : precision_qualifiers[precision];
}

static bool is_declared(const void *data, const char *name)
{
    return glsl_declares_name(((const struct glsl_emitter *)data)->lowered, name);
}

static bool is_reserved(const void *data, const char *name)
{
    const struct source_info *source = ((const struct glsl_emitter *)data)->lowered->dialect.source;
    return source->uses_name(source->data, name);
}

static void print_qualified_type(const void *data, struct text *text, const char *type,
                                 const struct spirv_symbol *symbol)
{
    const struct glsl_emitter *emitter = data;
    if (symbol->precise && (dialect_has_version(&emitter->module->dialect, 400, 320, 0) ||
                            glsl_enables_extension(emitter->lowered, "GL_ARB_gpu_shader5") ||
                            glsl_enables_extension(emitter->lowered, "GL_EXT_gpu_shader5") ||
                            glsl_enables_extension(emitter->lowered, "GL_OES_gpu_shader5")))
        text_add(text, "precise ");
    if (symbol->type && symbol->kind != SYMBOL_SPEC)
        text_add(text, get_precision_qualifier(emitter, symbol->type, symbol->precision, true));
    text_add(text, type);
}

static const char *replace_token(const void *data, const struct token *token)
{
    static const char *const hints[][2] = {
        {"SPIRV_CROSS_FLATTEN", "[[flatten]]"},
        {"SPIRV_CROSS_BRANCH", "[[dont_flatten]]"},
        {"SPIRV_CROSS_UNROLL", "[[unroll]]"},
        {"SPIRV_CROSS_LOOP", "[[dont_unroll]]"},
    };
    const struct glsl_emitter *emitter = data;
    /* SPIRV-Cross adds this suffix to texture2DLod outside ES too. */
    if (!emitter->module->dialect.es && token->length > 6 &&
        !memcmp(token->text + token->length - 6, "LodEXT", 6))
        return arena_copy(emitter->module->arena, token->text, token->length - strlen("EXT"));
    if (token->length < strlen("textureQueryLod"))
        return nullptr;
    for (size_t i = 0; i < COUNT_OF(hints); i++)
        if (token_is(token, hints[i][0]))
            return hints[i][1];
    if (token_is_in(token, "SPIRV_Cross_beginInvocationInterlock SPIRV_Cross_endInvocationInterlock"))
        return arena_printf(
            emitter->module->arena, "%.*s%s", (int)(token->length - strlen("SPIRV_Cross_")),
            token->text + strlen("SPIRV_Cross_"),
            glsl_enables_extension(emitter->lowered, "GL_ARB_fragment_shader_interlock") ? "ARB" : "NV");
    if (!emitter->es && emitter->module->dialect.version < 400 && token_is(token, "textureQueryLod"))
        return "textureQueryLOD";
    return nullptr;
}

static bool has_capability(ir_module *module, SpvCapability capability)
{
    array_each (instruction, &module->preamble)
        if (instruction->opcode == SpvOpCapability && instruction->words[0] == capability)
            return true;
    return false;
}

/* The source proves that the dialect has every function in use, perhaps through an extension. Given the real
 * version, SPIRV-Cross would reject some of them or require other extensions, so the version only selects the
 * `legacy` names. */
static const char *run_cross(const struct glsl_emitter *emitter, const struct spirv *spirv, bool legacy)
{
    ir_module *module = emitter->module;
    struct cross_compiler *cross = cross_open(module->arena, spirv, SPVC_BACKEND_GLSL);
    cross_set_option(cross, SPVC_COMPILER_OPTION_GLSL_VERSION,
                     !legacy              ? 460
                     : module->dialect.es ? 100
                                          : 120);
    cross_set_option(cross, SPVC_COMPILER_OPTION_GLSL_ES, legacy && module->dialect.es);
    cross_set_option(cross, SPVC_COMPILER_OPTION_GLSL_VULKAN_SEMANTICS,
                     module->dialect.api == API_VULKAN ||
                         has_capability(module, SpvCapabilityGroupNonUniform) ||
                         has_capability(module, SpvCapabilityDemoteToHelperInvocation));
    return cross_finish(cross);
}

static void print_declarator(const struct glsl_emitter *emitter, struct text *text, const ir_type *type,
                             enum ir_precision precision, const char *name)
{
    text_printf(text, "%s%s %s", get_precision_qualifier(emitter, type, precision, false),
                ir_get_type_name(emitter->module, ir_strip_arrays(type)), name);
    for (; type->kind == IR_ARRAY; type = type->element)
        text_printf(text, "[%u]", type->length);
}

static void print_qualifiers(struct text *text, const ir_variable *variable, bool is_block)
{
    static const struct glsl_qualifier {
        SpvDecoration kind;
        const char *name;
    } layouts[] = {{SpvDecorationDescriptorSet, "set"}, {SpvDecorationBinding, "binding"},
                   {SpvDecorationLocation, "location"}, {SpvDecorationComponent, "component"},
                   {SpvDecorationIndex, "index"},       {SpvDecorationXfbBuffer, "xfb_buffer"},
                   {SpvDecorationOffset, "xfb_offset"}};
    static const struct glsl_qualifier flags[] = {{SpvDecorationInvariant, "invariant"},
                                                  {SpvDecorationFlat, "flat"},
                                                  {SpvDecorationNoPerspective, "noperspective"},
                                                  {SpvDecorationCentroid, "centroid"},
                                                  {SpvDecorationSample, "sample"},
                                                  {SpvDecorationPatch, "patch"}};
    size_t start = text->size;
    text_add(text, is_block ? "layout(std140" : "");
    for (size_t i = 0; i < COUNT_OF(layouts); i++) {
        int64_t number = GET_DECORATION(variable, layouts[i].kind);
        if (number >= 0)
            text_printf(text, "%s%s = %u", text->size > start ? ", " : "layout(", layouts[i].name,
                        (unsigned)number);
    }
    text_add(text, text->size > start ? ") " : "");
    for (size_t i = 0; i < COUNT_OF(flags); i++)
        if (HAS_DECORATION(variable, flags[i].kind))
            text_printf(text, "%s ", flags[i].name);
}

static const char *get_storage_qualifier(const struct glsl_emitter *emitter, const ir_variable *variable)
{
    if (variable->storage == SpvStorageClassInput)
        return !emitter->legacy ? "in" : emitter->module->stage == STAGE_VERTEX ? "attribute" : "varying";
    if (variable->storage == SpvStorageClassOutput)
        return emitter->legacy ? "varying" : "out";
    return variable->storage == SpvStorageClassWorkgroup ? "shared" : "uniform";
}

static void print_declaration(const struct glsl_emitter *emitter, struct text *text,
                              const ir_variable *variable)
{
    const ir_type *type = variable->type;
    bool is_block = HAS_DECORATION(type, SpvDecorationBlock);
    print_qualifiers(text, variable, is_block && variable->storage == SpvStorageClassUniform);
    text_printf(text, "%s ", get_storage_qualifier(emitter, variable));
    if (!is_block) {
        print_declarator(emitter, text, type, variable->precision, variable->name);
        text_add(text, ";\n");
        return;
    }
    text_printf(text, "%s {\n", type->name);
    for (uint32_t i = 0; i < type->length; i++) {
        int64_t offset = ir_get_decoration(&type->decorations, (int)i, SpvDecorationOffset);
        text_add(text, "    ");
        if (offset >= 0 && emitter->module->dialect.api == API_VULKAN)
            text_printf(text, "layout(offset = %u) ", (unsigned)offset);
        print_declarator(emitter, text, type->members[i].type, type->members[i].precision,
                         type->members[i].name);
        text_add(text, ";\n");
    }
    text_printf(text, "}%s%s;\n", *variable->name ? " " : "", variable->name);
}

static void print_interface_changes(const struct glsl_emitter *emitter, struct glsl_code *code)
{
    struct arena *arena = emitter->module->arena;
    struct text declarations = {.arena = arena};
    ARRAY(const char *) removed = {};
    array_each (at, &emitter->module->variables) {
        const ir_variable *variable = *at;
        if (variable->storage == SpvStorageClassFunction || variable->storage == SpvStorageClassPrivate)
            continue;
        if (!variable->added && (variable->removed || variable->precision_changed)) {
            const ir_type *type = ir_strip_arrays(variable->type);
            array_push(arena, &removed,
                       HAS_DECORATION(type, SpvDecorationBlock) ? type->name : variable->name);
        }
        if (!variable->removed && (variable->added || variable->precision_changed))
            print_declaration(emitter, &declarations, variable);
    }
    code->declarations = text_get_string(&declarations);
    code->removed = removed.items;
    code->removed_count = removed.count;
}

static void require_extension(const struct glsl_emitter *emitter, struct text *text, const char *extension)
{
    if (!glsl_enables_extension(emitter->lowered, extension))
        text_printf(text, "#extension %s : require\n", extension);
}

static const char *print_missing_extensions(const struct glsl_emitter *emitter,
                                            const struct rewritten_code *code, const char *printed)
{
    struct text text = {.arena = emitter->module->arena};
    /* SPIRV-Cross requires these only for declarations that are dropped. */
    static const char *const unneeded =
        "GL_ARB_shading_language_420pack GL_ARB_texture_rectangle GL_EXT_texture_array";
    array_each (extension, &code->extensions)
        if (!strstr(unneeded, *extension))
            require_extension(emitter, &text, *extension);
    if (strstr(printed, "SPIRV_CROSS_FLATTEN"))
        require_extension(emitter, &text, "GL_EXT_control_flow_attributes");
    if (strstr(printed, "GL_EXT_shader_explicit_arithmetic_types_float16") &&
        !glsl_enables_extension(emitter->lowered, "GL_EXT_shader_explicit_arithmetic_types") &&
        !glsl_enables_extension(emitter->lowered, "GL_AMD_gpu_shader_half_float"))
        require_extension(emitter, &text, "GL_EXT_shader_explicit_arithmetic_types_float16");
    return text_get_string(&text);
}

static bool is_lowp(const struct token *token)
{
    return token_is(token, "lowp");
}

struct glsl_code emit_glsl(ir_module *module, const struct lowered *lowered)
{
    const struct dialect *dialect = &module->dialect;
    struct glsl_emitter emitter = {module, lowered, .es = dialect->es || dialect->unversioned,
                                   .legacy = !dialect_has_version(dialect, 130, 300, 0)};
    const struct map *lowp_names = emitter.es ? lowered_find_declared_names(lowered, is_lowp) : nullptr;
    struct spirv spirv =
        ir_write(module, &(struct write_options){.form = WRITE_CODE, .narrow_names = lowp_names});
    const char *printed = run_cross(&emitter, &spirv, emitter.legacy),
               *hidden = code_find_hidden_builtin(module->arena, printed, is_declared, &emitter);
    /* Shaders after GLSL 120 may still declare `uniform sampler2D texture;` and call texture2D(). */
    if (hidden && !emitter.es && !emitter.legacy && !strcmp(hidden, "texture")) {
        printed = run_cross(&emitter, &spirv, true);
        hidden = code_find_hidden_builtin(module->arena, printed, is_declared, &emitter);
    }
    if (hidden)
        arena_fail(module->arena, HIDDEN_BUILTIN_CAUSE, hidden);
    if (!dialect_has_version(dialect, 330, 300, 0) && strstr(printed, "uintBitsToFloat(0x"))
        arena_fail(module->arena, "this version of GLSL cannot represent an infinite constant");

    struct code_language language = {
        .data = &emitter,
        .lowered = lowered,
        .is_declared = is_declared,
        .is_reserved = is_reserved,
        .print_type = print_qualified_type,
        .replace_token = replace_token,
        .used_names = &(struct map){.arena = module->arena},
    };
    struct rewritten_code code = code_rewrite(module, &spirv, printed, "main", &language);
    struct glsl_code result = {
        .extensions = print_missing_extensions(&emitter, &code, printed),
        .code = arena_printf(module->arena, "%svoid main()\n{\n%s}\n", code.prelude, code.body),
    };
    print_interface_changes(&emitter, &result);
    return result;
}
