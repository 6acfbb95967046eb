// An image may change between two loads.
// RUN: --api gl --only fetches
// FIRES: repeated-fetch 0
#version 450
layout(local_size_x = 1) in;
layout(binding = 0, r32f) uniform image2D image;

void main()
{
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    imageStore(image, at, imageLoad(image, at) + 1.0);
    imageStore(image, at, imageLoad(image, at) * 2.0);
}
