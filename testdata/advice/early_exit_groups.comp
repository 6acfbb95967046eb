// With QUIET the early return is a bounds check, which affects only the last workgroups.
// RUN(fires): check -DQUIET=0
// RUN(quiet): check -DQUIET=1
// FIRES(fires): early-exit-groups 1
// FIRES(quiet): early-exit-groups 0
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer Words { uint words[]; };

void main()
{
    uint i = gl_GlobalInvocationID.x;
#if QUIET
    if (i >= 1000u)
#else
    if (words[i] == 0u)
#endif
        return;
    for (int step = 0; step < 100; step++)
        words[i] = words[i] * 5u + 1u;
}
