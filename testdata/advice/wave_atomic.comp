// With QUIET only one invocation of each workgroup runs the atomic, so contention is low.
// RUN(fires): check -DQUIET=0
// RUN(quiet): check -DQUIET=1
// FIRES(fires): wave-atomic 1
// FIRES(quiet): wave-atomic 0
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer Words { uint words[]; };

void main()
{
#if QUIET
    if (gl_LocalInvocationIndex == 0u)
#else
    if (words[gl_GlobalInvocationID.x + 1u] == 0u)
#endif
        atomicAdd(words[0], 1u);
}
