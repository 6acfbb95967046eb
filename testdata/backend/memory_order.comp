#version 430
// RUN: --always-emit --only specialize
// CHECK: barrier();
layout(local_size_x = 8) in;
layout(std430, binding = 0) buffer Data { uint total; uint values[64]; };
shared uint cache[8];

void main()
{
    uint i = gl_LocalInvocationIndex;
    uint before = values[gl_GlobalInvocationID.x];
    values[gl_GlobalInvocationID.x] = 7u;
    cache[i] = before;
    barrier();
    values[gl_GlobalInvocationID.x] += cache[7u - i];
    atomicAdd(total, before & 15u);
}
