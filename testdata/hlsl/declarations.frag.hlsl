// entry: shade
// RUN: --always-emit --only specialize
// CHECK: cbuffer Material : register(b2, space1)
// CHECK: row_major float3x4 turn : packoffset(c0);
// CHECK: float weights[3] : packoffset(c3);
// CHECK: bool lit_side : packoffset(c7.y);
// CHECK: Texture2D<float2> flow : register(t3);
cbuffer Material : register(b2, space1)
{
    row_major float3x4 turn : packoffset(c0);
    float weights[3] : packoffset(c3);
    half gain : packoffset(c7.x);
    bool lit_side : packoffset(c7.y);
};
Texture2D<float2> flow : register(t3);
SamplerState wrap : register(s1);

struct Pixel
{
    float4 position : SV_Position;
    noperspective float2 uv : TEXCOORD0;
};

// CHECK-NOT: weigh(
float weigh(float2 v)
{
    return v.x * weights[1] + v.y * weights[2];
}

// CHECK: float4 other(Pixel pixel) : SV_Target
float4 other(Pixel pixel) : SV_Target
{
    return pixel.uv.xyxy;
}

// CHECK: float4 shade(Pixel pixel) : SV_Target0
float4 shade(Pixel pixel) : SV_Target0
{
    float2 drift = flow.Sample(wrap, pixel.uv);
    float3 turned = mul(turn, float4(drift, pixel.uv));
    // CHECK: saturate(
    // CHECK: pixel.position.w
    // CHECK-NOT: 1.0f /
    float level = saturate(weigh(drift) * gain);
    return float4(lit_side ? turned : level, pixel.position.w * 0.5);
}
