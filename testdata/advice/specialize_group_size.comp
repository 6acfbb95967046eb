// With QUIET the workgroup size is already a specialization constant.
// RUN(fires): check --api vulkan --enable specialize-group-size -DQUIET=0
// RUN(quiet): check --api vulkan --enable specialize-group-size -DQUIET=1
// FIRES(fires): specialize-group-size 1
// FIRES(quiet): specialize-group-size 0
#version 450
#if QUIET
layout(local_size_x_id = 0) in;
#else
layout(local_size_x = 64) in;
#endif
layout(binding = 0) buffer Words { uint words[]; };

void main()
{
    words[gl_GlobalInvocationID.x] += 1u;
}
