#include "passes/program/target.h"

#include "passes/support/arena.h"

#include <string.h>

/* special_cost is the issue slot plus the share of the slower unit that ordinary shaders cannot overlap, so
 * it lies below the ratio of the two units' rates. fetch_cost is the ratio of multiply-add lanes to
 * texture units on NVIDIA, and the lowest such ratio elsewhere. NVIDIA's latency and branch costs are fitted
 * to bench/kernels on an H200; the others are estimates. */
#define DESKTOP .half_varying_rate = 1, .conversion_cost = 1
#define NVIDIA \
    DESKTOP, .fetch_cost = 32, .fetch_latency = 64, .branch_cost = 3, .wave_size = 32, .register_count = 40, \
        .varying_cost = 1, .has_slow_saturate = true, \
        .source = "CUDA C++ Programming Guide, arithmetic instruction throughput"
#define AMD \
    DESKTOP, .fetch_cost = 8, .fetch_latency = 16, .branch_cost = 2, .varying_cost = 2, \
        .half_in_pairs = true, .source = "Mesa's ACO: aco_statistics.cpp and the code that it emits"
#define MOBILE \
    .fetch_cost = 8, .fetch_latency = 12, .branch_cost = 2, .varying_cost = 1, .uniform_preamble = true
#define EARLY_GEFORCE \
    .fetch_cost = 1, .fetch_latency = 1, .half_varying_rate = 1, .special_cost = 1, .vector_alu = true, \
    .depth_disables_early_z = true, .source = "NVIDIA GPU Programming Guide"

const struct target targets[] = {
    {"generic", "only what helps on all current GPUs", .source = "the most cautious value of the other rows",
     DESKTOP, .fetch_cost = 8, .fetch_latency = 16, .branch_cost = 2, .half_rate = 1, .special_cost = 1.25,
     .varying_cost = 2, .wave_size = 32, .register_count = 32, .has_slow_saturate = true},
    {"geforce-fx", "NVIDIA GeForce FX", EARLY_GEFORCE, .half_rate = 1.5, .low_rate = 3, .branch_cost = 0,
     .register_count = 8},
    {"geforce-6", "NVIDIA GeForce 6 and 7", EARLY_GEFORCE, .half_rate = 1.25, .branch_cost = 4,
     .register_count = 16},
    {"pascal", "NVIDIA GeForce 10", NVIDIA, .half_rate = 1.0 / 64, .special_cost = 2},
    {"turing", "NVIDIA GeForce 16 and 20", NVIDIA, .half_rate = 2, .half_in_pairs = true, .special_cost = 2},
    {"ampere", "NVIDIA GeForce 30", NVIDIA, .half_rate = 1, .special_cost = 3},
    {"ada", "NVIDIA GeForce 40", NVIDIA, .half_rate = 1, .special_cost = 3},
    {"hopper", "NVIDIA H100 and H200", NVIDIA, .half_rate = 2, .half_in_pairs = true, .special_cost = 1.25,
     .min_gain = 0.05},
    {"gcn", "AMD GCN 4 and older", AMD, .half_rate = 1, .special_cost = 4, .wave_size = 64,
     .register_count = 32},
    {"rdna2", "AMD RDNA 1 and 2", AMD, .half_rate = 2, .special_cost = 1.25, .wave_size = 64,
     .register_count = 32},
    {"rdna3", "AMD RDNA 3", AMD, .half_rate = 1, .special_cost = 2, .wave_size = 64, .register_count = 48},
    {"intel", "Intel Gen9 and later", "Intel Processor Graphics Gen9 API Developer's Guide", DESKTOP,
     .fetch_cost = 8, .fetch_latency = 16, .branch_cost = 2, .half_rate = 2, .special_cost = 2,
     .varying_cost = 1, .wave_size = 16, .register_count = 48},
    {"mali", "Arm Mali Bifrost and Valhall", "Arm GPU Best Practices", MOBILE, .half_rate = 2,
     .half_in_pairs = true, .widens_in_operands = true, .conversion_cost = 0.5, .half_varying_rate = 2,
     .special_cost = 3, .wave_size = 16, .register_count = 32},
    {"adreno", "Qualcomm Adreno 5xx and 6xx", "Mesa's ir3", MOBILE, .half_rate = 2, .conversion_cost = 0.25,
     .half_varying_rate = 1, .special_cost = 3, .wave_size = 64, .register_count = 32},
    {"powervr", "Imagination PowerVR Rogue", "PowerVR Performance Recommendations", MOBILE, .half_rate = 2,
     .half_varying_rate = 1, .special_cost = 2, .wave_size = 32, .register_count = 32},
    {"apple", "Apple A14 and later", "philipturner/metal-benchmarks", MOBILE, .half_rate = 2,
     .half_varying_rate = 1, .special_cost = 3, .wave_size = 32, .register_count = 52},
};
const size_t target_count = COUNT_OF(targets);

const struct target *target_find(const char *name)
{
    for (size_t i = 0; i < target_count; i++)
        if (!name || !strcmp(name, targets[i].name))
            return &targets[i];
    return nullptr;
}
