// `precise` covers what a callee computes.
// RUN: --always-emit
// CHECK: precise float
// CHECK: coarse.x + fine.x
float recover(float large, float small) { return (large + small) - large; }

float4 main(float3 coarse : TEXCOORD0, float3 fine : TEXCOORD1) : SV_Target
{
    precise float kept = recover(coarse.x, fine.x);
    return float4(kept, 0, 0, 1);
}
