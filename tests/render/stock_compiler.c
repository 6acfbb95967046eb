#include "tests/render/stock_compiler.h"

#include "tests/render/glsl_text.h"

#include <glslang/Include/glslang_c_interface.h>
#include <glslang/Public/resource_limits_c.h>

static const glslang_stage_t glslang_stages[STAGE_COUNT] = {
    GLSLANG_STAGE_VERTEX,   GLSLANG_STAGE_TESSCONTROL, GLSLANG_STAGE_TESSEVALUATION,
    GLSLANG_STAGE_GEOMETRY, GLSLANG_STAGE_FRAGMENT,    GLSLANG_STAGE_COMPUTE,
};

static void delete_shader(void *shader)
{
    glslang_shader_delete(shader);
}

static void delete_program(void *program)
{
    glslang_program_delete(program);
}

static glslang_input_t create_input(const char *text, enum stage stage, enum spirv_rules rules)
{
    static bool is_initialized;
    is_initialized = is_initialized || glslang_initialize_process();
    // NOLINTNEXTLINE(bugprone-invalid-enum-default-initialization): no client and no target have no version
    glslang_input_t input = {.language = GLSLANG_SOURCE_GLSL,
                             .stage = glslang_stages[stage],
                             .code = text,
                             .default_version = 100,
                             .default_profile = GLSLANG_ES_PROFILE,
                             .resource = glslang_default_resource()};
    if (rules != SPIRV_NO_RULES) {
        input.client = GLSLANG_CLIENT_VULKAN;
        input.client_version = GLSLANG_TARGET_VULKAN_1_1;
        input.target_language = GLSLANG_TARGET_SPV;
        input.target_language_version = GLSLANG_TARGET_SPV_1_3;
        input.messages = GLSLANG_MSG_SPV_RULES_BIT | GLSLANG_MSG_VULKAN_RULES_BIT;
    }
    return input;
}

static glslang_shader_t *create_shader(struct arena *arena, const glslang_input_t *input)
{
    glslang_shader_t *shader = glslang_shader_create(input);
    arena_defer(arena, delete_shader, shader);
    return shader;
}

[[noreturn]] static void fail_to_compile(struct arena *arena, enum stage stage, const char *log)
{
    arena_fail(arena, "the %s stage does not compile: %s", render_stage_names[stage], log);
}

const char *glslang_preprocess_glsl(struct arena *arena, const char *text, enum stage stage)
{
    /* Drivers accept line continuations and unknown required extensions, but glslang does not. */
    text = source_replace_matches(arena, source_strip_comments(arena, text), "\\\\\r?\n", "");
    text = source_replace_matches(arena, text, "(# *extension.*: *)require", "\\1enable");
    glslang_input_t input = create_input(text + strspn(text, " \t\r\n"), stage, SPIRV_NO_RULES);
    glslang_shader_t *shader = create_shader(arena, &input);
    if (!glslang_shader_preprocess(shader, &input))
        fail_to_compile(arena, stage, glslang_shader_get_info_log(shader));
    return glslang_shader_get_preprocessed_code(shader);
}

const char *glslang_check_webgl_limits(struct arena *arena, const char *text, enum stage stage)
{
    glslang_input_t input = create_input(text, stage, SPIRV_NO_RULES);
    glslang_resource_t limited = *input.resource;
    limited.limits = (glslang_limits_t){};
    input.resource = &limited;
    glslang_shader_t *shader = create_shader(arena, &input);
    bool is_valid = glslang_shader_preprocess(shader, &input) && glslang_shader_parse(shader, &input);
    return is_valid ? nullptr : glslang_shader_get_info_log(shader);
}

struct raw_file glslang_compile_glsl(struct arena *arena, const char *text, enum stage stage,
                                     enum spirv_rules rules)
{
    glslang_input_t input = create_input(text, stage, rules);
    glslang_shader_t *shader = create_shader(arena, &input);
    if (rules == SPIRV_VULKAN_RELAXED)
        glslang_shader_set_options(shader, GLSLANG_SHADER_AUTO_MAP_BINDINGS |
                                               GLSLANG_SHADER_AUTO_MAP_LOCATIONS |
                                               GLSLANG_SHADER_VULKAN_RULES_RELAXED);
    if (!glslang_shader_preprocess(shader, &input) || !glslang_shader_parse(shader, &input))
        fail_to_compile(arena, stage, glslang_shader_get_info_log(shader));
    glslang_program_t *program = glslang_program_create();
    arena_defer(arena, delete_program, program);
    glslang_program_add_shader(program, shader);
    if (!glslang_program_link(program, (int)input.messages) ||
        (rules == SPIRV_VULKAN_RELAXED && !glslang_program_map_io(program)))
        fail_to_compile(arena, stage, glslang_program_get_info_log(program));
    glslang_program_SPIRV_generate_with_options(program, input.stage,
                                                &(glslang_spv_options_t){.disable_optimizer = true});
    size_t count = glslang_program_SPIRV_get_size(program);
    uint32_t *words = arena_copy(arena, glslang_program_SPIRV_get_ptr(program), count * sizeof *words);
    /* Without a target, glslang leaves the version in the header at 0. */
    words[1] = MAX(words[1], 0x10000);
    return (struct raw_file){.bytes = words, .size = count * sizeof *words};
}

static bool is_direct3d_9(struct arena *arena, const char *directory, const char *text)
{
    static const char legacy_fetch_pattern[] = "\\btex(1D|2D|3D|CUBE)\\w*[ \t]*\\(";
    if (!source_find_match(arena, text, legacy_fetch_pattern))
        return false;
    struct render_string_list command = {};
    string_list_add(arena, &command, "glslangValidator", "-D", "-E", "-S", "frag", "in.hlsl", nullptr);
    const char *code = system_run_command(arena, directory, &command).output;
    return source_find_match(arena, code, legacy_fetch_pattern) && !source_has_word(code, "Texture2D");
}

/* Runs glslangValidator, because glslang's C interface cannot select an HLSL entry point. */
struct raw_file glslang_compile_hlsl(struct arena *arena, const char *text, enum stage stage,
                                     const char *entry)
{
    const char *directory = system_create_temp_directory(arena);
    system_write_file(arena, arena_printf(arena, "%s/in.hlsl", directory), text, strlen(text));
    struct render_string_list command = {};
    string_list_add(arena, &command, "glslangValidator", "-V", "-D", "--target-env", "vulkan1.1", "--aml",
                    "-fhlsl_functionality1", "-S", render_stage_names[stage], "-e", entry ? entry : "main",
                    "in.hlsl", "-o", "out.spv", nullptr);
    if (is_direct3d_9(arena, directory, text))
        array_push(arena, &command, "--hlsl-dx9-compatible");
    struct command_result result = system_run_command(arena, directory, &command);
    if (result.status != 0 || strstr(result.output, "Entry point not found"))
        fail_to_compile(arena, stage, result.output);
    return system_load_file(arena, arena_printf(arena, "%s/out.spv", directory));
}

struct raw_file glslang_compile_stage(struct arena *arena, const struct render_program *program,
                                      enum stage stage, const struct render_string_list *options)
{
    const struct render_shader *shader = &program->shaders[stage];
    if (program->language == RENDER_SPIRV)
        return system_load_file(arena, shader->path);
    const char *text =
        source_assemble_text(arena, shader->text, system_get_directory(arena, program->stem), options);
    if (program->language != RENDER_HLSL)
        return glslang_compile_glsl(arena, text, stage, SPIRV_VULKAN);
    const char *entry = shader->entry ? shader->entry : render_get_option(arena, options, "-E");
    return glslang_compile_hlsl(arena, text, stage, entry && source_has_word(text, entry) ? entry : "main");
}
