// cs_4_0 has structured buffers, but no gather.
// RUN: --only gather
// FIRES: gather 0
// FACT: sampler nearest filter nearest
// FACT: uniform texel texel-size-of image
Texture2D image : register(t0);
SamplerState nearest : register(s1);
RWStructuredBuffer<float4> results : register(u3);
cbuffer Sizes : register(b2) { float2 texel; float2 uv; };
#define TAP(x, y) image.SampleLevel(nearest, uv + float2(x, y) * texel, 0).r

[numthreads(1, 1, 1)]
void main(uint3 id : SV_DispatchThreadID)
{
    results[id.x] = float4(TAP(0, 0), TAP(1, 0), TAP(0, 1), TAP(1, 1));
}
