// The rewrite saves scalar work but takes more vector instructions, of which ps_2_0 allows 64.
// RUN(model2): -DFETCH=tex2D
// UNCHANGED(model2)
// RUN(model3): -DFETCH=tex2Dlod
// CHANGED(model3)
sampler2D heights : register(s0);
float scale : register(c0);

float3 get_normal(float2 slope)
{
    return 0.5 * normalize(float3(slope.x * 0.3, slope.y * 0.7, scale)) + 0.5;
}

float4 main(float4 uv : TEXCOORD0) : COLOR0
{
    float4 a = tex2D(heights, uv.xy), b = FETCH(heights, uv.wzyx);
    return float4(get_normal(a.xy - b.xy) * get_normal(a.zw - b.zw) * get_normal(a.xy - b.zw) * get_normal(a.zw - b.xy), 1);
}
