/* The hardware properties that passes may use. The unit of cost is one fp32 multiply-add. */
#ifndef SHADERHONE_TARGET_H
#define SHADERHONE_TARGET_H

#include <stddef.h>

struct target {
    const char *name, *description, *source;
    double half_rate;         /* fp16 over fp32 speed; at most 1 means that lowering gains nothing */
    double low_rate;          /* likewise for fixed-point `lowp`; 0 where it is only fp16 */
    double conversion_cost;   /* of one component between fp16 and fp32 */
    double special_cost;      /* reciprocal, sqrt, exp2, log2, sine */
    double fetch_cost;        /* issuing one filtered fetch */
    double fetch_latency;     /* the memory latency that other waves do not hide */
    double branch_cost;       /* one test and jump */
    double varying_cost;      /* interpolating one fp32 component */
    double half_varying_rate; /* fp16 over fp32 interpolation speed */
    double min_gain;          /* the smallest relative gain to trust; 0 means the default */
    unsigned wave_size;       /* invocations in lockstep; 0 for GPUs without waves */
    unsigned register_count;  /* scalars per invocation before occupancy falls */
    bool half_in_pairs;       /* half_rate needs two components in one instruction */
    bool widens_in_operands;  /* arithmetic reads an fp16 operand as fp32 without a conversion */
    bool has_slow_saturate;   /* max(x, 0) is cheaper than a clamp to [0, 1] */
    bool vector_alu;          /* one instruction computes four components */
    bool uniform_preamble;    /* the driver runs uniform math once per draw */
    bool depth_disables_early_z;
};

extern const struct target targets[];
extern const size_t target_count;

/* Returns the target `name`, or null. A null `name` selects `generic`. */
const struct target *target_find(const char *name);

#endif
