// 100 invocations leave a wave partly empty; with QUIET, 96 fill three waves.
// RUN(fires): check --target ada -DQUIET=0
// RUN(quiet): check --target ada -DQUIET=1
// FIRES(fires): partial-wave 1
// FIRES(quiet): partial-wave 0
#version 450
#if QUIET
layout(local_size_x = 96) in;
#else
layout(local_size_x = 100) in;
#endif
layout(binding = 0) buffer Words { uint words[]; };

void main()
{
    words[gl_GlobalInvocationID.x] += 1u;
}
