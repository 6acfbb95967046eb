#include "bench/stock.h"

#include "driver/render/vulkan.h"
#include "tests/render/environment.h"
#include "tests/render/glsl_text.h"
#include "tests/render/stock_compiler.h"

#include <spirv_cross_c.h>

static struct raw_file run_spirv_opt(struct arena *arena, const struct raw_file *module)
{
    const char *path = arena_printf(arena, "%s/module.spv", system_create_temp_directory(arena));
    system_write_file(arena, path, module->bytes, module->size);
    struct render_string_list command = {};
    string_list_add(arena, &command, "spirv-opt", "--skip-validation", "-O", path, "-o", path, nullptr);
    struct command_result result = system_run_command(arena, nullptr, &command);
    if (result.status != 0)
        arena_fail(arena, "spirv-opt failed: %s", result.errors);
    return system_load_file(arena, path);
}

/* Compiles GL source, after rewriting what glslang and SPIRV-Cross cannot handle: ftransform(), which crashes
 * glslang, identifiers that glslang reserves for extensions, and blocks without offsets. */
static struct raw_file compile_gl(struct arena *arena, const char *text, enum stage stage)
{
    text = glslang_preprocess_glsl(arena, text, stage);
    text = source_replace_matches(arena, text, "#extension +GL_EXT_(gpu_shader4|draw_buffers).*", "");
    text = source_replace_matches(arena, text, "\\bftransform *\\( *\\)",
                                  "(gl_ModelViewProjectionMatrix * gl_Vertex)");
    text = source_replace_matches(arena, text, "\\b(average|sampler)\\b", "\\1_");
    text = source_replace_matches(arena, text, "\\buniform( +\\w+[[:space:]]*\\{)", "UNIFORM_BLOCK\\1");
    text = source_replace_matches(arena, text, "(\\)[[:space:]]*)UNIFORM_BLOCK", "\\1uniform");
    text = source_replace_matches(arena, text, "UNIFORM_BLOCK", "layout(std140) uniform");
    return glslang_compile_glsl(arena, text, stage, SPIRV_NO_RULES);
}

static void destroy_context(void *context)
{
    spvc_context_destroy(context);
}

static const char *run_spirv_cross(struct arena *arena, const struct raw_file *module,
                                   struct render_glsl_version version)
{
    spvc_context context;
    spvc_parsed_ir parsed;
    spvc_compiler compiler;
    spvc_compiler_options options;
    const char *text;
    if (spvc_context_create(&context))
        arena_fail(arena, "out of memory");
    arena_defer(arena, destroy_context, context);
    if (spvc_context_parse_spirv(context, module->bytes, module->size / sizeof(uint32_t), &parsed) ||
        spvc_context_create_compiler(context, SPVC_BACKEND_GLSL, parsed, SPVC_CAPTURE_MODE_TAKE_OWNERSHIP,
                                     &compiler) ||
        spvc_compiler_create_compiler_options(compiler, &options) ||
        spvc_compiler_options_set_uint(options, SPVC_COMPILER_OPTION_GLSL_VERSION,
                                       (unsigned)version.number) ||
        spvc_compiler_options_set_bool(options, SPVC_COMPILER_OPTION_GLSL_ES, version.es) ||
        spvc_compiler_install_compiler_options(compiler, options) || spvc_compiler_compile(compiler, &text))
        arena_fail(arena, "SPIRV-Cross failed: %s", spvc_context_get_last_error_string(context));
    return text;
}

struct render_program stock_optimize_program(struct arena *arena, const struct render_program *program)
{
    struct render_program result = *program;
    bool is_gl = render_is_gl_program(program);
    result.language = is_gl ? RENDER_GLSL : RENDER_SPIRV;
    for (int stage = 0; stage < STAGE_COUNT; stage++) {
        struct render_shader *shader = &result.shaders[stage];
        if (!shader->text)
            continue;
        struct raw_file module =
            is_gl ? compile_gl(arena, shader->text, (enum stage)stage)
                  : glslang_compile_stage(arena, program, (enum stage)stage, &(struct render_string_list){});
        module = run_spirv_opt(arena, &module);
        if (!is_gl) {
            *shader = (struct render_shader){shader->path, module.bytes, .size = module.size};
            continue;
        }
        const char *text = run_spirv_cross(arena, &module, source_parse_version(shader->text));
        /* glslang assigns binding 0 to every resource. */
        shader->text = source_replace_matches(arena, text, "layout\\(binding = 0\\) |binding = 0, ", "");
        shader->size = strlen(shader->text);
    }
    return result;
}

/* Compiles GL source for Vulkan, which is the only API that RADV accepts. SPIRV-Cross converts it to GLSL
 * 460, and glslang's relaxed rules gather its uniforms into a block. */
static struct raw_file compile_gl_for_vulkan(struct arena *arena, const char *text, enum stage stage)
{
    struct raw_file module = compile_gl(arena, text, stage);
    text = run_spirv_cross(arena, &module, (struct render_glsl_version){.number = 460});
    text = source_replace_matches(arena, text, "layout\\(location = [0-9]+\\) uniform", "uniform");
    text = source_replace_matches(arena, text, "binding = 0(, )?", "");
    text = source_replace_matches(arena, text, "layout\\(\\) ", "");
    return glslang_compile_glsl(arena, text, stage, SPIRV_VULKAN_RELAXED);
}

static void read_statistics(struct arena *arena, VkPipeline pipeline, double cycles[STAGE_COUNT])
{
    enum { MAX_ITEM_COUNT = 32 };
    VkDevice device = vk.device;
    PFN_vkGetPipelineExecutablePropertiesKHR get_properties =
        (PFN_vkGetPipelineExecutablePropertiesKHR)vk.GetDeviceProcAddr(
            device, "vkGetPipelineExecutablePropertiesKHR");
    PFN_vkGetPipelineExecutableStatisticsKHR get_statistics =
        (PFN_vkGetPipelineExecutableStatisticsKHR)vk.GetDeviceProcAddr(
            device, "vkGetPipelineExecutableStatisticsKHR");
    VkPipelineExecutablePropertiesKHR *executables =
        arena_new(arena, VkPipelineExecutablePropertiesKHR, MAX_ITEM_COUNT);
    VkPipelineExecutableStatisticKHR *statistics =
        arena_new(arena, VkPipelineExecutableStatisticKHR, MAX_ITEM_COUNT);
    uint32_t executable_count = MAX_ITEM_COUNT;
    get_properties(device, &(VkPipelineInfoKHR){VK_STRUCTURE_TYPE_PIPELINE_INFO_KHR, nullptr, pipeline},
                   &executable_count, executables);
    for (uint32_t index = 0; index < executable_count; index++) {
        uint32_t count = MAX_ITEM_COUNT;
        get_statistics(device,
                       &(VkPipelineExecutableInfoKHR){VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR, nullptr,
                                                      pipeline, index},
                       &count, statistics);
        /* The stage bits have the order of enum stage. A merged stage counts as its first stage. */
        for (uint32_t i = 0; i < count; i++)
            if (are_strings_equal(statistics[i].name, "Inverse Throughput"))
                cycles[__builtin_ctz(executables[index].stages)] += (double)statistics[i].value.u64;
    }
}

void stock_count_cycles(struct arena *arena, const struct render_program *program,
                        const struct render_string_list *options, bool optimized, double cycles[STAGE_COUNT])
{
    struct spirv_shader shaders[STAGE_COUNT] = {};
    if (!program->shaders[STAGE_COMPUTE].text &&
        (!program->shaders[STAGE_VERTEX].text || !program->shaders[STAGE_FRAGMENT].text))
        arena_fail(arena, "only complete pipelines can be measured");
    for (enum stage stage = 0; stage < STAGE_COUNT; stage++) {
        const char *text = program->shaders[stage].text;
        if (!text)
            continue;
        struct raw_file module =
            render_is_gl_program(program)
                ? compile_gl_for_vulkan(
                      arena,
                      source_assemble_text(arena, text, system_get_directory(arena, program->stem), options),
                      stage)
                : glslang_compile_stage(arena, program, stage, options);
        shaders[stage] =
            spirv_load_module(arena, optimized ? run_spirv_opt(arena, &module) : module, nullptr, stage);
    }
    if (render_is_gl_program(program) || program->language == RENDER_HLSL)
        spirv_match_varyings(shaders);
    select_radv_compiler();
    /* Bounds checks would add to the cycle counts. */
    vulkan_open_device(arena, false);
    read_statistics(arena, vulkan_build_pipeline(arena, shaders, VULKAN_FOR_STATISTICS).handle, cycles);
}
