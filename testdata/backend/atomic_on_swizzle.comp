// glslang would apply the operation to a copy.
// RUN:
// WARNING: an atomic operation on a swizzle
// UNCHANGED
// NO-DRAW: the output is the input
#version 430
layout(local_size_x = 1) in;
layout(std430, binding = 0) buffer Counts { ivec2 counts; int side; };

void main()
{
    atomicAdd(counts.yx[side], 1);
}
