// A new branch gets an attribute, so that the compiler does not flatten it.
// RUN: --only branch-select
// FIRES: branch-select 1
// CHECK: [branch]
Buffer<float4> unused : register(t0); // Buffer rules out the 4_0_level_9 profiles

float4 main(float4 x : TEXCOORD0) : SV_Target
{
    float4 heavy = sin(x * 3.0) * cos(x.yzwx * 5.0) + exp2(-x * x) * sqrt(abs(x.wzyx));
    return x.x > 0.5 ? heavy : x;
}
