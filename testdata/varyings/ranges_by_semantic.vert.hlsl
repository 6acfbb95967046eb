// Direct3D matches varyings by semantic, so the range of the first output does not apply to the first input.
// RUN: --link --only needless-bound
// FIRES: needless-bound 1
// NO-DRAW: Vulkan would match these by their order
struct Out {
    nointerpolation float bounded : SHADE;
    nointerpolation float wild : HEAT;
    float4 position : SV_Position;
};

Out main(float4 position : POSITION)
{
    Out result;
    result.bounded = saturate(position.x);
    result.wild = position.y;
    result.position = position;
    return result;
}
