// glslang folds this product as mul(), so it generates no instruction.
// RUN:
// UNCHANGED
// WARNING: between matrices
static const float2x2 weights = {1, 2, 3, 4};

float4 main(float2 uv : TEXCOORD0) : SV_Target
{
    return mul(weights * float2x2(0.1, 0.2, 0.3, 0.4), uv).xyxy;
}
