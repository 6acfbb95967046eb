// HLSL initializes a static variable to 0.
// RUN: --always-emit
// CHECK: ? 2.0f : 0.0f
// NO-DRAW: glslang leaves the original's variable undefined
static float gain;

float4 main(float4 shade : TEXCOORD0) : SV_Target
{
    if (shade.x > 0.5)
        gain = 2;
    return shade * gain;
}
