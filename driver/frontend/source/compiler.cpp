#include "driver/frontend/source/compiler.h"

/* glslang declares its HLSL switches only under this macro. */
#define ENABLE_HLSL
#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include <cstdlib>
#include <cstring>
#include <exception>
#include <string>
#include <vector>

namespace
{

constexpr int DEFAULT_VERSION = 100;
constexpr uint32_t SPIRV_1_0 = 0x10000;

EShLanguage get_language(enum stage stage)
{
    static const EShLanguage languages[STAGE_COUNT] = {EShLangVertex,         EShLangTessControl,
                                                       EShLangTessEvaluation, EShLangGeometry,
                                                       EShLangFragment,       EShLangCompute};
    return languages[stage];
}

/* glslang's default limits are those of an old GPU. The driver checks the real ones. */
TBuiltInResource get_resource_limits()
{
    TBuiltInResource resources = *GetDefaultResources();
    resources.maxCombinedTextureImageUnits = resources.maxCombinedImageUniforms = resources.maxImageUnits =
        4096;
    resources.maxAtomicCounterBindings = 256;
    resources.maxComputeWorkGroupSizeZ = 1024;
    resources.maxDualSourceDrawBuffersEXT = 1;
    resources.minProgramTexelOffset = -64;
    resources.maxProgramTexelOffset = 63;
    return resources;
}

/* glslang's built-in symbol tables are never freed, since building one costs more than most shaders. */
void initialize_glslang()
{
    [[maybe_unused]] static const bool initialized = glslang::InitializeProcess();
}

EShMessages configure_shader(glslang::TShader &shader, const compiler_options &options)
{
    unsigned messages = EShMsgSuppressWarnings;
    if (options.vulkan || options.hlsl) {
        shader.setEnvInput(options.hlsl ? glslang::EShSourceHlsl : glslang::EShSourceGlsl, shader.getStage(),
                           glslang::EShClientVulkan, DEFAULT_VERSION);
        shader.setEnvClient(glslang::EShClientVulkan, glslang::EShTargetVulkan_1_1);
        shader.setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_3);
        messages |= EShMsgSpvRules | EShMsgVulkanRules;
    }
    if (options.hlsl) {
        shader.setAutoMapLocations(true);
        shader.setEntryPoint(options.entry_point ? options.entry_point : "main");
        shader.setDxPositionW(options.dx_position_w);
        if (options.semantics)
            shader.setEnvTargetHlslFunctionality1();
        messages |= EShMsgReadHlsl;
        messages |= options.dx9 ? EShMsgHlslDX9Compatible : EShMsgDefault;
        messages |= options.hlsl_offsets ? EShMsgHlslOffsets : EShMsgDefault;
    }
    return static_cast<EShMessages>(messages);
}

std::vector<uint32_t> compile_shader(const compiler_options &options, const char *text, std::string &log,
                                     bool &linked)
{
    glslang::TShader shader(get_language(options.stage));
    glslang::TProgram program;
    shader.setStrings(&text, 1);
    EShMessages messages = configure_shader(shader, options);
    TBuiltInResource resources = get_resource_limits();
    if (options.webgl_limits) {
        resources.limits = {};
        resources.limits.generalUniformIndexing = options.stage == STAGE_VERTEX;
    }
    bool parsed = shader.parse(&resources, DEFAULT_VERSION, false, messages);
    log = shader.getInfoLog();
    if (!parsed)
        return {};

    program.addShader(&shader);
    linked = program.link(messages);
    log += program.getInfoLog();
    if (!linked || options.skip_codegen)
        return {};

    std::vector<uint32_t> words;
    glslang::SpvOptions spirv_options;
    spirv_options.generateDebugInfo = true;
    spv::SpvBuildLogger logger;
    glslang::GlslangToSpv(*program.getIntermediate(shader.getStage()), words, &logger, &spirv_options);
    /* Constructs that glslang cannot translate are logged and left out of `words`. */
    std::string codegen_log = logger.getAllMessages();
    if (codegen_log.contains("Missing functionality") || codegen_log.contains("error: ")) {
        log += "ERROR: " + codegen_log;
        return {};
    }
    /* Without a target environment, the version in the header is 0. */
    if (words.size() > 1 && !words[1])
        words[1] = SPIRV_1_0;
    return words;
}

} // namespace

compiler_output compiler_run(const compiler_options *options, const char *text)
{
    try {
        initialize_glslang();
        std::string log;
        bool linked = false;
        std::vector<uint32_t> words = compile_shader(*options, text, log, linked);
        compiler_output output = {nullptr, words.size(), strdup(log.c_str()), linked};
        if (!words.empty())
            output.words = static_cast<uint32_t *>(std::malloc(words.size() * sizeof(uint32_t)));
        if (output.words)
            std::memcpy(output.words, words.data(), words.size() * sizeof(uint32_t));
        return output;
    } catch (const std::exception &) {
        return {};
    }
}

bool compiler_defines_macro(const compiler_options *options, const char *version_line, const char *macro)
{
    try {
        initialize_glslang();
        std::string probe = std::string(version_line) + "\n#ifndef " + macro + "\n#error\n#endif\n", output;
        const char *text = probe.c_str();
        glslang::TShader shader(get_language(options->stage));
        shader.setStrings(&text, 1);
        TBuiltInResource resources = get_resource_limits();
        glslang::TShader::ForbidIncluder includer;
        return shader.preprocess(&resources, DEFAULT_VERSION, ENoProfile, false, false,
                                 configure_shader(shader, *options), &output, includer);
    } catch (const std::exception &) {
        return false;
    }
}
