// RUN(valid):
// WARNING(valid): glslang does not support Sample with a clamp
// UNCHANGED(valid)
// RUN(broken): -DSOURCE_ERROR
// ERROR(broken): missing
// NO-DRAW: glslang cannot parse the input
Texture2D image;
SamplerState smooth_sampler;

float4 main(float2 uv : TEXCOORD0) : SV_Target
{
#ifdef SOURCE_ERROR
    return image.Sample(smooth_sampler, uv, missing);
#else
    return image.Sample(smooth_sampler, uv, int2(0, 0), 2.0);
#endif
}
