#include "driver/frontend/spirv/spirv_input.h"

#include "driver/frontend/source/instructions.h"
#include "driver/frontend/source/size_limits.h"
#include "passes/support/text.h"

#include <spirv-tools/libspirv.h>
#include <stdio.h>

enum { SPIRV_1_3 = 0x10300, SPIRV_1_5 = 0x10500 };

/* The validator's time grows with the cube of the nesting depth. */
static void check_nesting_depth(struct arena *arena, const uint32_t *words, size_t count)
{
    struct map merges = {.arena = arena};
    int depth = 0;
    for (const uint32_t *at = words + HEADER_WORDS; at < words + count && spirv_get_size(at) > 0;
         at += spirv_get_size(at)) {
        if (spirv_get_size(at) < 2)
            continue;
        if (spirv_get_opcode(at) == SpvOpSelectionMerge || spirv_get_opcode(at) == SpvOpLoopMerge) {
            *map_get_slot(&merges, at + 1, sizeof *at) = &merges;
            depth++;
        } else if (spirv_get_opcode(at) == SpvOpLabel && map_get(&merges, at + 1, sizeof *at)) {
            depth--;
        }
        if (depth > LIMIT_SPIRV_DEPTH)
            arena_fail(arena, "over the limit of %d nested branches and loops in SPIR-V", LIMIT_SPIRV_DEPTH);
    }
}

const char *spirv_find_error(struct arena *arena, const uint32_t *words, size_t count, bool for_vulkan)
{
    check_nesting_depth(arena, words, count);
    uint32_t version = words[1];
    spv_context context = spvContextCreate(!for_vulkan            ? SPV_ENV_UNIVERSAL_1_6
                                           : version <= SPIRV_1_3 ? SPV_ENV_VULKAN_1_1
                                           : version <= SPIRV_1_5 ? SPV_ENV_VULKAN_1_2
                                                                  : SPV_ENV_VULKAN_1_3);
    spv_validator_options options = spvValidatorOptionsCreate();
    /* Which layouts are legal depends on the device's features. */
    spvValidatorOptionsSetScalarBlockLayout(options, true);
    spvValidatorOptionsSetSkipBlockLayout(options, !for_vulkan);
    spv_diagnostic diagnostic = nullptr;
    spv_result_t result =
        spvValidateWithOptions(context, options, &(spv_const_binary_t){words, count}, &diagnostic);
    char error[512];
    const char *message = diagnostic ? diagnostic->error : "no reason given";
    snprintf(error, sizeof error, "%.*s", (int)strcspn(message, "\n"), message);
    spvDiagnosticDestroy(diagnostic);
    spvValidatorOptionsDestroy(options);
    spvContextDestroy(context);
    return result == SPV_SUCCESS ? nullptr : arena_printf(arena, "%s", error);
}

struct spirv_input {
    struct lowered lowered;
    const struct lower_request *request;
};

static void read_words(struct lowered *lowered, const struct raw_file *file)
{
    struct sources *sources = &lowered->sources;
    struct source_location location = {.file = file->name};
    uint32_t *words = arena_copy(sources->arena, file->bytes, file->size);
    size_t count = file->size / sizeof *words;
    if (!count || (words[0] != SpvMagicNumber && words[0] != __builtin_bswap32(SpvMagicNumber)))
        sources_fail(sources, location, "this is not a SPIR-V module: it lacks the magic number");
    for (size_t at = count; words[0] != SpvMagicNumber; at--)
        words[at - 1] = __builtin_bswap32(words[at - 1]);
    size_t at = HEADER_WORDS, last = 0;
    for (; at < count && spirv_get_size(words + at); at += spirv_get_size(words + at))
        last = at;
    bool ends_early = at == count && spirv_get_opcode(words + last) != SpvOpFunctionEnd;
    const char *error =
        at > count || file->size % sizeof *words ? "" : spirv_find_error(sources->arena, words, count, false);
    if (error && (!*error || ends_early))
        sources_fail(sources, location, "the SPIR-V module is truncated after %zu bytes", file->size);
    if (error)
        sources_fail(sources, location, "invalid SPIR-V: %s", error);
    lowered->words = words;
    lowered->word_count = count;
}

static void read_module(void *data)
{
    struct spirv_input *input = data;
    struct lowered *lowered = &input->lowered;
    const struct lower_request *request = input->request;
    struct source_location location = {.file = request->file.name};
    array_push(lowered->sources.arena, &lowered->sources.files,
               (struct source_file){.raw = request->file, .text = ""});
    read_words(lowered, &request->file);

    const uint32_t *entry = nullptr;
    unsigned entry_count = 0;
    each_instruction (at, lowered->words, lowered->word_count) {
        if (spirv_get_opcode(at) != SpvOpEntryPoint)
            continue;
        entry_count++;
        if (!entry && (!request->entry_point || !strcmp((const char *)(at + 3), request->entry_point)))
            entry = at;
    }
    if (!entry)
        sources_fail(&lowered->sources, location, "the module has no entry point%s%s",
                     request->entry_point ? " called " : "",
                     request->entry_point ? request->entry_point : "");

    /* The stages are numbered as SPIR-V's first execution models. */
    lowered->stage = entry[1] < STAGE_COUNT ? (enum stage)entry[1] : STAGE_COMPUTE;
    if (entry[1] >= STAGE_COUNT)
        lowered->cause = "only the graphics stages and compute shaders are rewritten";
    else if (entry_count > 1 && !request->keep_layouts)
        lowered->cause = "the module has several entry points, and only one would be written";
    else if (entry_count > 1 && !request->entry_point)
        sources_fail(&lowered->sources, location, "the module has %u entry points; name one with FILE:ENTRY",
                     entry_count);
    lowered->cause_location = location;
    lowered->status = lowered->cause ? LOWER_PASS_THROUGH : LOWER_OK;
}

struct lowered *spirv_lower(struct arena *arena, const struct lower_request *request)
{
    struct spirv_input *input = arena_new(arena, struct spirv_input, 1);
    input->request = request;
    input->lowered = (struct lowered){
        .sources = {.arena = arena},
        .dialect = {.api = API_VULKAN, .version = 450, .flow_hints = true},
        .highp_float = true,
        .highp_int = true,
    };
    if (!sources_try(&input->lowered.sources, read_module, input))
        input->lowered.status = LOWER_FAILED;
    return &input->lowered;
}
