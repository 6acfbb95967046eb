// RUN: --always-emit --only specialize
// CHECK: sampler2D image : register(s1);
// CHECK: float4 tint : register(c3);
sampler2D image : register(s1);
float4 tint : register(c3);

// CHECK: float4 main(float2 uv : TEXCOORD0, float2 at : VPOS) : COLOR0
float4 main(float2 uv : TEXCOORD0, float2 at : VPOS) : COLOR0
{
    // CHECK: tex2D(image, uv)
    // CHECK: tex2Dlod(image,
    return tex2D(image, uv) * tint + tex2Dlod(image, float4(at * 0.01, 0, 0)) * 0.1;
}
