// glslang names the inputs after the parameters, which then shadow them.
// RUN: diff --only regroup-product
// FACT: varying *gains range 0 1
// CHECK: + return tint * (gains.x * gains.y);
float4 main(float4 tint : COLOR0, float2 gains : TEXCOORD0) : SV_Target
{
    return tint * gains.x * gains.y;
}
