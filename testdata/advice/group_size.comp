// A workgroup of 32 warps is reported; with QUIET it has 4.
// RUN(fires): check -DQUIET=0
// RUN(quiet): check -DQUIET=1
// FIRES(fires): group-size 1
// FIRES(quiet): group-size 0
#version 450
#if QUIET
layout(local_size_x = 16, local_size_y = 8) in;
#else
layout(local_size_x = 32, local_size_y = 32) in;
#endif
layout(binding = 0) buffer Words { uint words[]; };

void main()
{
    words[gl_GlobalInvocationID.x] += 1u;
}
