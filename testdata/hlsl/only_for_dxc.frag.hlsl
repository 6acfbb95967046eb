// RUN:
// WARNING: @+6 glslang does not support ResourceDescriptorHeap
// UNCHANGED
// NO-DRAW: only DXC compiles it
SamplerState smooth_sampler;
float4 main(float2 uv : TEXCOORD0, nointerpolation uint index : TEXCOORD1) : SV_Target
{
    Texture2D image = ResourceDescriptorHeap[NonUniformResourceIndex(index)];
    return image.Sample(smooth_sampler, uv);
}
