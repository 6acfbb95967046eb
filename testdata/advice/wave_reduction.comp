// With QUIET the loop copies values without combining them, so it is not a reduction.
// RUN(fires): check -DQUIET=0
// RUN(quiet): check -DQUIET=1
// FIRES(fires): wave-reduction 1
// FIRES(quiet): wave-reduction 0
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer Words { uint words[]; };
shared uint partial[64];

void main()
{
    uint i = gl_LocalInvocationIndex;
    partial[i] = words[i];
    for (uint step = 32u; step > 0u; step >>= 1) {
        barrier();
        if (i < step)
#if QUIET
            partial[i] = partial[i + step] + 1u;
#else
            partial[i] += partial[i + step];
#endif
    }
    words[i] = partial[i];
}
