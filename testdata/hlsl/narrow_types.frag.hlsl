// RUN: --always-emit --only specialize
cbuffer Values { float far; };

float4 main(float2 uv : TEXCOORD0) : SV_Target
{
    // CHECK: min16float x = uv.x;
    min16float x = (min16float)uv.x;
    min16float squared = x * x;
    // CHECK: squared = x * x
    // One float operand makes the operation float.
    // CHECK: ; float wide = squared * far;
    float wide = squared * far;
    return float4(wide * wide, squared, wide, 1);
}
