// With QUIET the view is unordered, so fragments are not serialized.
// RUN(fires): check -DQUIET=0
// RUN(quiet): check -DQUIET=1
// FIRES(fires): pixel-interlock 1
// FIRES(quiet): pixel-interlock 0
#if QUIET
RWTexture2D<float4> target : register(u1);
#else
RasterizerOrderedTexture2D<float4> target : register(u1);
#endif

float4 main(float4 position : SV_Position) : SV_Target
{
    target[int2(position.xy)] += 0.5;
    return position;
}
