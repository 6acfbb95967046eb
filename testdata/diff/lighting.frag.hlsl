// RUN: diff --only normalize-dot,matrix-chain
// FACT: uniform *first,*second range -4 4
// FACT: varying *tint range 0 1
// CHECK: + float lambert = saturate(dot(input.normal, toLight) * rsqrt(dot(input.normal, input.normal)));
// CHECK: + return mul(mul(input.tint, first), second) * lambert;
cbuffer Scene : register(b0)
{
    float4x4 first, second;
    float3 toLight;
};

struct Input
{
    float3 normal : NORMAL;
    float4 tint : COLOR0;
};

float4 main(Input input) : SV_Target
{
    float lambert = saturate(dot(normalize(input.normal), toLight));
    return mul(input.tint, mul(first, second)) * lambert;
}
