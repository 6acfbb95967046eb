// RUN: --always-emit --only specialize
// NO-DRAW: glslang multiplies by the exponent in the input's lit()
cbuffer Values { float3 v; };

float4 main() : SV_Target
{
    // CHECK: pow(v.y, v.z)
    // CHECK: exp2(v.y)
    return lit(v.x, v.y, v.z) + ldexp(v.x, v.y);
}
