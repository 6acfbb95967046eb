// RUN: --only precision --target adreno
// FACT: texture * format rgba8
// FACT: uniform tint range 0 1
// FIRES: half-precision 1
// CHECK: float4 tint;
// CHECK: min16float4
Texture2D image : register(t0);
SamplerState filtering : register(s0);
cbuffer Settings : register(b0) { float4 tint; };

float4 main(float2 uv : TEXCOORD0) : SV_Target
{
    float4 base = image.Sample(filtering, uv);
    float4 lit = base * tint * 0.5 + 0.125;
    return lit + base * (1.0 - lit) * 0.25;
}
