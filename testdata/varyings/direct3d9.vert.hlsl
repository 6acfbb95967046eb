// RUN: --link --only varyings
// UNCHANGED
// NO-DRAW: Vulkan has no equivalent of Direct3D 9's position
struct Output
{
    float4 position : POSITION;
    float4 uv : TEXCOORD0;
};

Output main(float4 position : POSITION)
{
    Output output;
    output.position = position;
    output.uv = position * 0.5;
    return output;
}
