// RUN: --always-emit --only specialize
// NO-DRAW: the harness feeds inputs by name
cbuffer Values { float2 scale; };

float2 scaled(float2 v)
{
    return v * scale;
}

// The parameter would hide the uniform from the inlined code.
// CHECK: float4 main(float2 scale_1 : TEXCOORD0) : SV_Target
// CHECK: scale_1 * scale
float4 main(float2 scale : TEXCOORD0) : SV_Target
{
    return scaled(scale).xyxy;
}
