// RUN: --always-emit
// CHECK-COUNT: 1 abs(
// NO-DRAW: glslang treats the input's unsigned number as signed
float4 main(nointerpolation uint2 u : TEXCOORD0, nointerpolation int2 i : TEXCOORD1) : SV_Target
{
    return float4(abs(u - 6), abs(i));
}
