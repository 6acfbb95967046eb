// RUN: --only gather
// FIRES: gather 1
// CHECK: .Gather
// FACT: texture image single-level
// FACT: sampler nearest filter nearest
// FACT: uniform texel texel-size-of image
Texture2D image : register(t0);
SamplerState nearest : register(s1);
RWTexture2D<float4> unused : register(u3); // Shader Model 5
cbuffer Sizes : register(b2) { float2 texel; };
#define TAP(x, y) image.Sample(nearest, uv + float2(x, y) * texel).r

float4 main(float2 uv : TEXCOORD0) : SV_Target
{
    return float4(TAP(0, 0), TAP(1, 0), TAP(0, 1), TAP(1, 1));
}
