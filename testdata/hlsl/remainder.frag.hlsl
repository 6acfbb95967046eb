// RUN: --always-emit --only specialize
// A remainder has the sign of the dividend, folded or not. glslang draws the input wrongly.
// NO-DRAW: glslang floors the input's remainders
cbuffer Values { float x; int n; };

float4 main() : SV_Target
{
    // CHECK: float4(fmod(x, 3.0f), fmod(x, 2.0f), float(n % 5), fmod(-7.0f, 3.0f))
    return float4(fmod(x, 3.0), x % 2.0, n % 5, fmod(-7.0, 3.0));
}
