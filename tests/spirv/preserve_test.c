/* Each feature of a SPIR-V module is either written back, or makes the reader reject the module. */
#include "driver/backend/translate/translate.h"
#include "driver/frontend/spirv/spirv_input.h"
#include "passes/support/text.h"
#include "tests/check.h"

/* The header defines this constant, which would clash with the library's copy. */
#define kDefaultMaxIdBound test_max_id_bound
#include <spirv-tools/libspirv.h>

/* Assembly that goes into the sections of a compute shader, which stores %result in a buffer. */
struct module_parts {
    const char *capabilities, *imports, *memory_model, *modes, *debug, *decorations, *globals, *code,
        *functions;
};

static struct arena *arena;

static const char *get_section(const char *text, const char *fallback)
{
    return text ? text : fallback;
}

static const char *format_module(const struct module_parts *parts)
{
    return arena_printf(
        arena,
        "OpCapability Shader %s %s OpMemoryModel Logical %s OpEntryPoint GLCompute %%main \"main\" "
        "OpExecutionMode %%main LocalSize 1 1 1 %s %s OpName %%data \"data\" OpName %%counter \"counter\" %s "
        "OpDecorate %%Block Block OpMemberDecorate %%Block 0 Offset 0 OpDecorate %%data DescriptorSet 0 "
        "OpDecorate %%data Binding 0 OpDecorate %%counter DescriptorSet 0 OpDecorate %%counter Binding 1 "
        "%%void = OpTypeVoid %%signature = OpTypeFunction %%void %%float = OpTypeFloat 32 %%int = OpTypeInt "
        "32 1 "
        "%%bool = OpTypeBool %%zero = OpConstant %%int 0 %%scope = OpConstant %%int 5 %%two = OpConstant "
        "%%float 2 "
        "%%Block = OpTypeStruct %%float %%BlockPointer = OpTypePointer StorageBuffer %%Block "
        "%%Pointer = OpTypePointer StorageBuffer %%float %%counter = OpVariable %%BlockPointer StorageBuffer "
        "%%data = OpVariable %%BlockPointer StorageBuffer %s "
        "%%main = OpFunction %%void None %%signature %%entry = OpLabel "
        "%%address = OpAccessChain %%Pointer %%data %%zero %%x = OpLoad %%float %%address %s "
        "OpStore %%address %%result OpReturn OpFunctionEnd %s",
        get_section(parts->capabilities, ""), get_section(parts->imports, ""),
        get_section(parts->memory_model, "GLSL450"), get_section(parts->modes, ""),
        get_section(parts->debug, ""), get_section(parts->decorations, ""), get_section(parts->globals, ""),
        get_section(parts->code, "%result = OpFMul %float %x %two"), get_section(parts->functions, ""));
}

struct round_trip {
    spv_binary input;
    struct translation_result output;
};

static void run_round_trip(void *data)
{
    struct round_trip *round_trip = data;
    struct lowered *lowered =
        spirv_lower(arena, &(struct lower_request){.file = {"a.spv", (const char *)round_trip->input->code,
                                                            round_trip->input->wordCount * 4}});
    if (lowered->status != LOWER_OK)
        arena_fail(arena, "bad test input: %s", lowered_get_first_error(lowered)->message);
    struct translation_request request = {.from = LANGUAGE_SPIRV, .to = LANGUAGE_SPIRV, .lowered = lowered};
    request.modules[STAGE_COMPUTE] = ir_read(arena, lowered->words, lowered->word_count,
                                             &(struct ir_read_options){.dialect = lowered->dialect});
    round_trip->output = translate_shader(&request);
}

/* Returns the disassembly of the module after a round trip, or the reason why it was rejected. */
static const char *regenerate_module(struct module_parts parts)
{
    const char *assembly = format_module(&parts), *result = "bad test input: it does not assemble";
    spv_context context = spvContextCreate(SPV_ENV_UNIVERSAL_1_3);
    struct round_trip round_trip = {};
    spv_text text = nullptr;
    if (!spvTextToBinary(context, assembly, strlen(assembly), &round_trip.input, nullptr))
        result = arena_try(arena, run_round_trip, &round_trip);
    if (!result)
        spvBinaryToText(context, round_trip.output.bytes, round_trip.output.size / 4,
                        SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES, &text, nullptr);
    result = arena_printf(arena, "%s", text ? text->str : result);
    spvTextDestroy(text);
    spvBinaryDestroy(round_trip.input);
    spvContextDestroy(context);
    return result;
}

#define REGENERATE(...) regenerate_module((struct module_parts){__VA_ARGS__})

static void test_memory_operands_are_kept(void)
{
    const char *output =
        REGENERATE(.capabilities =
                       "OpCapability VulkanMemoryModel OpExtension \"SPV_KHR_vulkan_memory_model\"",
                   .memory_model = "Vulkan",
                   .code = "%unused = OpLoad %float %address Volatile "
                           "%result = OpLoad %float %address MakePointerVisible|NonPrivatePointer %scope "
                           "OpStore %address %x MakePointerAvailable|NonPrivatePointer %scope "
                           "OpCopyMemory %counter %data Nontemporal");
    CHECK_CONTAINS(output, " Volatile\n");
    CHECK_CONTAINS(output, "MakePointerVisible|NonPrivatePointer %int_5");
    CHECK_CONTAINS(output, "MakePointerAvailable|NonPrivatePointer %int_5");
    CHECK_CONTAINS(output, "OpCopyMemory %counter %data Nontemporal");
}

static void test_loop_controls_are_kept(void)
{
    CHECK_CONTAINS(
        REGENERATE(.code = "OpBranch %head %head = OpLabel "
                           "%result = OpPhi %float %x %entry %next %head "
                           "%next = OpFMul %float %result %two %more = OpFOrdLessThan %bool %next %two "
                           "OpLoopMerge %end %head DontUnroll|DependencyLength 7 "
                           "OpBranchConditional %more %head %end %end = OpLabel"),
        "DontUnroll|DependencyLength 7");
}

static void test_line_information_is_kept(void)
{
    const char *output = REGENERATE(
            .debug =
                "%file = OpString \"a.comp\" %header = OpString \"b.h\" OpSource GLSL 450 %file \"first\" "
                "OpSourceContinued \"second\" OpSourceExtension \"GL_A\"",
            .decorations = "OpModuleProcessed \"tool\"",
            .code = "OpLine %header 12 3 %y = OpFMul %float %x %two OpLine %file 30 5 %result = OpFAdd "
                    "%float %y %x "
                    "OpNoLine");
    static const char *const expected[] = {"OpString \"b.h\"",
                                           "\"first\"",
                                           "OpSourceContinued \"second\"",
                                           "OpSourceExtension \"GL_A\"",
                                           "OpModuleProcessed \"tool\"",
                                           "OpNoLine"};
    for (size_t i = 0; i < COUNT_OF(expected); i++)
        CHECK_CONTAINS(output, expected[i]);
    const char *product = strstr(output, " 12 3\n"), *sum = strstr(output, " 30 5\n");
    REQUIRE(product && sum);
    CHECK(product < strstr(output, "OpFMul") && strstr(output, "OpFMul") < sum &&
          sum < strstr(output, "OpFAdd"));
}

static void test_decorations_are_kept(void)
{
    CHECK_CONTAINS(REGENERATE(.capabilities = "OpExtension \"SPV_GOOGLE_hlsl_functionality1\"",
                              .decorations = "OpDecorateId %data CounterBuffer %counter"),
                   "OpDecorateId %data CounterBuffer %counter");
    CHECK_CONTAINS(REGENERATE(.decorations = "OpDecorate %result NoContraction"), "NoContraction");
    CHECK_CONTAINS(REGENERATE(.decorations = "OpDecorate %scale RelaxedPrecision",
                              .globals = "%scale = OpSpecConstant %float 3",
                              .code = "%result = OpFMul %float %x %scale"),
                   "RelaxedPrecision");
}

static void test_float_controls_are_rejected(void)
{
    static const char *const modes[] = {"DenormPreserve", "DenormFlushToZero", "SignedZeroInfNanPreserve",
                                        "RoundingModeRTE", "RoundingModeRTZ"};
    for (size_t i = 0; i < COUNT_OF(modes); i++)
        CHECK_CONTAINS(
            REGENERATE(.capabilities = arena_printf(
                           arena, "OpCapability %s OpExtension \"SPV_KHR_float_controls\"", modes[i]),
                       .modes = arena_printf(arena, "OpExecutionMode %%main %s 32", modes[i])),
            "float controls");
}

static void test_unknown_features_are_rejected(void)
{
    CHECK_CONTAINS(REGENERATE(.decorations = "OpDecorate %result Uniform"), "decoration 26 on instruction");
    CHECK_CONTAINS(REGENERATE(.decorations = "OpDecorate %group Restrict %group = OpDecorationGroup "
                                             "OpGroupDecorate %group %data"),
                   "decoration groups");
    CHECK_CONTAINS(REGENERATE(.capabilities = "OpExtension \"SPV_KHR_non_semantic_info\"",
                              .imports = "%set = OpExtInstImport \"NonSemantic.Shader.DebugInfo.100\""),
                   "NonSemantic.Shader.DebugInfo.100 cannot be kept");
    CHECK_CONTAINS(REGENERATE(.code = "%result = OpFMul %float %x %two %call = OpFunctionCall %void %helper",
                              .functions =
                                  "%helper = OpFunction %void DontInline %signature %start = OpLabel "
                                  "OpReturn OpFunctionEnd"),
                   "forbids inlining");
    CHECK_CONTAINS(REGENERATE(.code = "%result = OpFMul %float %x %two %low = OpFOrdLessThan %bool %x %two "
                                      "OpSelectionMerge %end None OpBranchConditional %low %arm %end 9 1 "
                                      "%arm = OpLabel OpBranch %end %end = OpLabel"),
                   "branch weights");
    CHECK_CONTAINS(REGENERATE(.capabilities = "OpCapability VariablePointersStorageBuffer",
                              .code = "%low = OpFOrdLessThan %bool %x %two "
                                      "%chosen = OpSelect %Pointer %low %address %address "
                                      "%result = OpLoad %float %chosen"),
                   "pointers that are computed at run time");
}

int main(void)
{
    arena = arena_create();
    RUN_TEST(test_memory_operands_are_kept);
    RUN_TEST(test_loop_controls_are_kept);
    RUN_TEST(test_line_information_is_kept);
    RUN_TEST(test_decorations_are_kept);
    RUN_TEST(test_float_controls_are_rejected);
    RUN_TEST(test_unknown_features_are_rejected);
    arena_destroy(arena);
    return check_finish();
}
