// With QUIET the indices have no stride, so the buffer does not hold structures.
// RUN(fires): check -DQUIET=0
// RUN(quiet): check -DQUIET=1
// FIRES(fires): raw-buffer 1
// FIRES(quiet): raw-buffer 0
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer Words { uint words[]; };

void main()
{
    uint i = gl_GlobalInvocationID.x;
#if QUIET
    words[i] = words[i + 1u] + words[i + 2u];
#else
    words[4u * i] = words[4u * i + 1u] + words[4u * i + 2u];
#endif
}
