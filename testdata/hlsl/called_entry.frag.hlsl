// RUN: --always-emit --only specialize
// CHECK: float4 main_original(
float4 main(float2 uv : TEXCOORD0) : SV_Target
{
    return uv.xyxy * 0.5;
}

float4 brighter(float2 uv : TEXCOORD0) : SV_Target
{
    // CHECK: main_original(uv) * 2
    return main(uv) * 2;
}
// CHECK: float4 main(float2 uv : TEXCOORD0) : SV_Target
