// The new constant buffer gets a free register. The manifest describes matrices in the HLSL convention.
// RUN: --host --only hoist
// FIRES: hoist-value 1
// CHECK: register(b12)
// MANIFEST: "type": "mat3x4"
cbuffer Frame : register(b13)
{
    float4x3 basis;
    float3 sun;
};

struct Output
{
    float4 position : SV_Position;
    float4 shade : TEXCOORD0;
};

Output main(float4 position : POSITION)
{
    Output result;
    result.position = position;
    result.shade = position * normalize(mul(basis, sun) + 0.1);
    return result;
}
