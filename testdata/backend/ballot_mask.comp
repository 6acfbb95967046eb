// The mask is a 64-bit integer, although SPIR-V declares a vector.
// RUN: --always-emit
// CHECK: unpackUint2x32(gl_SubGroupGeMaskARB)
// NO-DRAW: the result depends on the size of a subgroup
#version 450
#extension GL_ARB_shader_ballot : require
#extension GL_ARB_gpu_shader_int64 : require
layout(local_size_x = 8) in;
layout(std430, binding = 0) buffer Masks { uint masks[]; };

void main()
{
    masks[gl_LocalInvocationIndex] = uint(gl_SubGroupGeMaskARB);
}
