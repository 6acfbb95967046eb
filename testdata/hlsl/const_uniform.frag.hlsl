// RUN: --always-emit --only specialize
// Without `static`, a const global is a uniform that the application may set.
const float exposure = 0.5;
static const float gamma = 0.25;

float4 main(float2 uv : TEXCOORD0) : SV_Target
{
    // CHECK: uv.x * exposure
    // CHECK: uv.y * 0.25f
    return float4(uv.x * exposure, uv.y * gamma, 0, 1);
}
