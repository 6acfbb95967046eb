// Direct3D 9 has no constant buffers, and ps_2_0 has 32 constant registers.
// RUN(free): --host --only hoist
// FIRES(free): hoist-value 1
// CHECK(free): uniform float4 hoisted_frag[1];
// CHECK-NOT(free): cbuffer
// RUN(bound): --host --only hoist --host-binding 0:20
// CHECK(bound): uniform float4 hoisted_frag[1] : register(c20);
// RUN(overlap): --host --only hoist --host-binding 0:3
// ERROR(overlap): since 'lights' may be there
// RUN(outside): --host --only hoist --host-binding 0:32
// ERROR(outside): past the 32 of this profile
// RUN(full): --always-emit --host --only hoist -DCOUNT=32
// FIRES(full): hoist-value 0
// NOTE(full): within the uniform limit
#ifndef COUNT
#define COUNT 4
#endif
float4 lights[COUNT];

float4 main(float4 normal : TEXCOORD0) : COLOR0
{
    return lights[0] * dot(normal, normalize(lights[COUNT - 1]));
}
