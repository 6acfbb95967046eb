// RUN: --host --pack-attributes --only pack-attributes
// FIRES: merge-attributes 2
// MANIFEST: "semantic": "TEXCOORD1"
// CHECK: packed0 : TEXCOORD1
struct Input
{
    float4 position : POSITION;
    float4 colour : TEXCOORD0;
    float2 uv : TEXCOORD3;
    float2 lightmap : LIGHTMAP;
};

struct Output
{
    float4 position : SV_Position;
    float4 colour : COLOR0;
};

Output main(Input input)
{
    Output output;
    output.position = input.position;
    output.colour = input.colour * float4(input.uv, input.lightmap);
    return output;
}
