#include "driver/render/legalize.h"

#include <spirv-tools/optimizer.hpp>

#include <cstdlib>
#include <cstring>
#include <exception>
#include <vector>

uint32_t *legalize_spirv(const uint32_t *words, size_t *word_count)
{
    try {
        spvtools::Optimizer optimizer(SPV_ENV_VULKAN_1_1);
        optimizer.SetMessageConsumer(
            [](spv_message_level_t, const char *, const spv_position_t &, const char *) {});
        optimizer.RegisterLegalizationPasses();
        spvtools::OptimizerOptions options;
        options.set_run_validator(false);
        std::vector<uint32_t> legal;
        if (!optimizer.Run(words, *word_count, &legal, options))
            return nullptr;
        *word_count = legal.size();
        void *copy = std::malloc(legal.size() * sizeof *words);
        return copy ? static_cast<uint32_t *>(std::memcpy(copy, legal.data(), legal.size() * sizeof *words))
                    : nullptr;
    } catch (const std::exception &) {
        return nullptr;
    }
}
