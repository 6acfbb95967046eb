/* Prints a whole shader, including its declarations, as GLSL or HLSL. */
#include "driver/backend/emit/verify.h"
#include "driver/backend/translate/translator.h"
#include "driver/frontend/source/verbatim.h"

#include <ctype.h>

/* Appends a number to `name` to avoid the target's keywords and functions, which SPIRV-Cross does not check.
 */
static const char *make_numbered_name(struct shader_translator *translator, struct map *names,
                                      const char *name)
{
    const char *base = code_make_identifier(translator->arena, name);
    unsigned *count = name_set_add(names, arena_printf(translator->arena, "%s#", base));
    do
        name = arena_printf(translator->arena, "%s_%u", *base ? base : "value", ++*count);
    while (name_set_has(names, name));
    return name;
}

static void name_locals(struct shader_translator *translator)
{
    struct map names = collect_global_names(translator);
    array_each (at, &translator->module->variables)
        name_set_add(&names, (*at)->name);
    array_each (at, &translator->module->variables) {
        ir_variable *variable = *at;
        if (variable->storage == SpvStorageClassFunction || variable->storage == SpvStorageClassPrivate)
            variable->name = make_numbered_name(translator, &names, variable->name);
    }
    ir_each (value, translator->module)
        if (value->name && value->block)
            value->name = make_numbered_name(translator, &names, value->name);
}

static const char *get_cross_name(const struct cross_compiler *cross, spvc_variable_id id)
{
    const char *name = spvc_compiler_get_name(cross->compiler, id);
    return *name ? arena_printf(cross->arena, "%s", name) : "fetch";
}

/* The first combined sampler of each texture inherits the texture's name and binding. */
static void combine_samplers(struct shader_translator *translator, struct cross_compiler *cross)
{
    spvc_variable_id dummy;
    const spvc_combined_image_sampler *pairs;
    size_t count;
    cross_check_result(cross, spvc_compiler_build_dummy_sampler_for_combined_images(cross->compiler, &dummy));
    cross_check_result(cross, spvc_compiler_build_combined_image_samplers(cross->compiler));
    cross_check_result(cross, spvc_compiler_get_combined_image_samplers(cross->compiler, &pairs, &count));
    bool *paired = arena_new(translator->arena, bool, spvc_compiler_get_current_id_bound(cross->compiler));
    for (const spvc_combined_image_sampler *pair = pairs; pair < pairs + count; pair++) {
        const char *image = get_cross_name(cross, pair->image_id),
                   *sampler = get_cross_name(cross, pair->sampler_id);
        const char *name = image;
        if (paired[pair->image_id])
            name = code_make_identifier(cross->arena, arena_printf(cross->arena, "%s_%s", image, sampler));
        if (pair->sampler_id == dummy)
            add_translation_note(translator, "fetches from the texture '%s' use the sampler '%s'", image,
                                 name);
        else
            add_translation_note(translator, "the texture '%s' with the sampler '%s' is now '%s'", image,
                                 sampler, name);
        spvc_compiler_set_name(cross->compiler, pair->combined_id, name);
        if (!paired[pair->image_id])
            spvc_compiler_set_decoration(
                cross->compiler, pair->combined_id, SpvDecorationBinding,
                spvc_compiler_get_decoration(cross->compiler, pair->image_id, SpvDecorationBinding));
        paired[pair->image_id] = true;
    }
}

static void configure_glsl(struct shader_translator *translator, struct cross_compiler *cross)
{
    cross_set_option(cross, SPVC_COMPILER_OPTION_GLSL_VERSION, (unsigned)translator->target.version);
    cross_set_option(cross, SPVC_COMPILER_OPTION_GLSL_ES, translator->target.es);
    cross_set_option(cross, SPVC_COMPILER_OPTION_GLSL_VULKAN_SEMANTICS, translator->target.api == API_VULKAN);
    cross_set_option(cross, SPVC_COMPILER_OPTION_GLSL_ENABLE_420PACK_EXTENSION, false);
    cross_set_option(cross, SPVC_COMPILER_OPTION_GLSL_ENABLE_ROW_MAJOR_LOAD_WORKAROUND, false);
    cross_set_option(cross, SPVC_COMPILER_OPTION_GLSL_SUPPORT_NONZERO_BASE_INSTANCE,
                     translator->request->from != LANGUAGE_HLSL);
    if (translator->target.api != API_VULKAN)
        combine_samplers(translator, cross);
}

/* SPIRV-Cross's error would give only the number of the built-in. */
static void check_hlsl_builtins(const struct shader_translator *translator)
{
    enum stage stage = translator->module->stage;
    if (stage != STAGE_VERTEX && stage != STAGE_FRAGMENT && stage != STAGE_COMPUTE)
        arena_fail(translator->arena, "geometry and tessellation shaders cannot be written as HLSL");
    ir_each (value, translator->module) {
        const struct ir_decoration *decoration =
            value->op == IR_ADDRESS ? ir_find_address_decoration(value, SpvDecorationBuiltIn) : nullptr;
        SpvBuiltIn builtin = decoration ? decoration->words[0] : SpvBuiltInPosition;
        if (builtin == SpvBuiltInPointCoord || builtin == SpvBuiltInSamplePosition ||
            builtin == SpvBuiltInBaseVertex || builtin == SpvBuiltInBaseInstance ||
            builtin == SpvBuiltInDrawIndex)
            arena_fail(translator->arena, "HLSL has no equivalent of %s",
                       ir_get_address_name(translator->module, value));
    }
}

static void configure_hlsl(struct shader_translator *translator, struct cross_compiler *cross)
{
    check_hlsl_builtins(translator);
    cross_set_option(cross, SPVC_COMPILER_OPTION_HLSL_SHADER_MODEL, (unsigned)translator->target.version);
    cross_set_option(cross, SPVC_COMPILER_OPTION_HLSL_POINT_SIZE_COMPAT, true);
    spvc_compiler_update_active_builtins(cross->compiler);
    if (translator->target.version >= 40 &&
        spvc_compiler_has_active_builtin(cross->compiler, SpvBuiltInPointSize, SpvStorageClassOutput))
        add_translation_note(translator, "gl_PointSize has no effect: Direct3D's points are one pixel wide");
    if (spvc_compiler_hlsl_remap_num_workgroups_builtin(cross->compiler))
        add_translation_note(translator,
                             "gl_NumWorkGroups is now in the constant buffer 'SPIRV_Cross_NumWorkgroups'");
    if (translator->target.version < 40)
        combine_samplers(translator, cross);
    array_each (variable, &translator->module->variables) {
        int64_t location = GET_DECORATION(*variable, SpvDecorationLocation);
        spvc_hlsl_vertex_attribute_remap remap = {(unsigned)location, get_raw_semantic(*variable)};
        if (remap.semantic && location >= 0 && (*variable)->storage == SpvStorageClassInput &&
            translator->module->stage == STAGE_VERTEX)
            cross_check_result(cross,
                               spvc_compiler_hlsl_add_vertex_attribute_remap(cross->compiler, &remap, 1));
    }
}

static void report_new_names(struct shader_translator *translator, const struct cross_compiler *cross,
                             const struct spirv *spirv)
{
    for (uint32_t id = 1; id < spirv->symbol_count; id++) {
        const struct spirv_symbol *symbol = &spirv->symbols[id];
        const ir_type *type = symbol->type;
        for (uint32_t i = 0; symbol->kind == SYMBOL_STRUCT && i < type->length; i++) {
            const char *old = type->members[i].name,
                       *name = spvc_compiler_get_member_name(cross->compiler, id, i);
            const char *separator =
                !strncmp(name, ANONYMOUS_BLOCK, strlen(ANONYMOUS_BLOCK)) ? strchr(name, '_') : nullptr;
            name = separator ? separator + 1 : name;
            if (old && *old != '@' && strncmp(old, "gl_", 3) != 0 && strcmp(old, name) != 0)
                add_translation_note(translator, "'%s' is now '%s'", old, name);
        }
        if (symbol->kind != SYMBOL_VARIABLE || !*symbol->name || is_block(type) ||
            HAS_DECORATION(symbol->variable, SpvDecorationBuiltIn))
            continue;
        const char *name = spvc_compiler_get_name(cross->compiler, id);
        if (*name && strncmp(name, "gl_", 3) != 0 && strcmp(name, symbol->name) != 0)
            add_translation_note(translator, "'%s' is now '%s'", symbol->name, name);
    }
}

/* Shortens floats, removes the temporary block names, and puts the licence after any #version. */
static const char *postprocess_text(const struct shader_translator *translator, const char *printed)
{
    struct text text = {.arena = translator->arena};
    const char *copied = translator->request->to == LANGUAGE_GLSL ? strchr(printed, '\n') + 1 : printed;
    text_add_bytes(&text, printed, (size_t)(copied - printed));
    verbatim_print_notices(&text, translator->request->lowered);
    struct lexer lexer = lexer_create(translator->arena, copied, 0);
    for (struct token token; (token = lexer_read_token(&lexer)).kind != TOKEN_END;) {
        const char *end = token.text + token.length;
        if (token.kind == TOKEN_NUMBER) {
            text_add_bytes(&text, copied, (size_t)(token.text - copied));
            code_print_number(&text, &token, true);
            copied = end;
        } else if (token_starts_with(&token, ANONYMOUS_BLOCK)) {
            text_add_bytes(&text, copied,
                           (size_t)(token.text - copied) -
                               (*end == ';' && token.text[-1] == ' ' && token.text[-2] == '}'));
            copied = token.text + strlen(ANONYMOUS_BLOCK);
            copied += strspn(copied, "0123456789");
            copied += *copied == '.' || (*copied == '_' && !isdigit((unsigned char)copied[1]));
        }
    }
    text_add(&text, copied);
    return text_get_string(&text);
}

const char *translate_to_source(struct shader_translator *translator)
{
    bool hlsl = translator->request->to == LANGUAGE_HLSL;
    name_locals(translator);
    translator->module->entry_name = "main";
    translator->spirv =
        ir_write(translator->module, &(struct write_options){.form = WRITE_SOURCE, .hlsl = hlsl});
    struct cross_compiler *cross = translator->cross =
        cross_open(translator->arena, &translator->spirv, hlsl ? SPVC_BACKEND_HLSL : SPVC_BACKEND_GLSL);
    choose_interface_names(translator);
    if (hlsl)
        configure_hlsl(translator, cross);
    else
        configure_glsl(translator, cross);
    const char *printed = cross_compile(cross);
    report_new_names(translator, cross, &translator->spirv);
    const char *text = postprocess_text(translator, printed);
    /* SPIRV-Cross prints some constructs for versions that lack them. glslang's error names the construct. */
    struct compiler_options options = {.stage = translator->module->stage,
                                       .vulkan = translator->target.api == API_VULKAN,
                                       .hlsl = hlsl,
                                       .dx9 = hlsl && translator->target.version < 40};
    const char *error = find_compile_error(translator->arena, options, text);
    if (error)
        arena_fail(translator->arena, "the target lacks something that the shader uses: %s", error);
    return text;
}
