// RUN: --link --only varyings
// FIRES: dead-varying
// FIRES: pack-varyings 1
// FIRES: affine-to-vertex 1
struct Output
{
    float4 position : SV_Position;
    float4 unread : COLOR0;
    float2 first : TEXCOORD0;
    float2 second : TEXCOORD1;
    float4 world : POSITION;
};

struct Input
{
    float4 corner : POSITION;
};

Output main(Input input)
{
    Output output;
    output.position = input.corner;
    output.unread = sin(input.corner);
    output.first = input.corner.xy * 2.0;
    output.second = input.corner.zw * 3.0;
    output.world = input.corner * 5.0;
    return output;
}
