// Shader Model 2 gets no new branch, and a shader that may be compiled for 4_0_level_9 gets no attribute on it.
// RUN(model2): --only flatten --always-emit -DTARGET=COLOR0 -DFETCH=tex2D(image,uv.xy)
// FIRES(model2): skip-zero 0
// RUN(model3): --only flatten -DTARGET=COLOR0 -DFETCH=tex2Dlod(image,uv)
// FIRES(model3): skip-zero 1
// CHECK(model3): [branch]
// RUN(level9): --only flatten -DMODERN -DTARGET=SV_Target -DFETCH=image.Sample(state,uv.xy)
// FIRES(level9): skip-zero 1
// CHECK-NOT(level9): [branch]
// RUN(model4): --only flatten -DMODERN -DTARGET=SV_Target -DFETCH=image.SampleLevel(state,uv.xy,0)
// CHECK(model4): [branch]
#ifdef MODERN
Texture2D image : register(t0);
SamplerState state : register(s1);
#else
sampler2D image : register(s0);
#endif

float4 main(float4 uv : TEXCOORD0, float3 normal : TEXCOORD1, float3 view : TEXCOORD2) : TARGET
{
    float facing = saturate(normal.z - 0.5);
    float3 shine = sin(view) * cos(view.yzx) * exp(normalize(view + normal)) * sin(normal);
    return FETCH + facing * float4(shine, 1);
}
