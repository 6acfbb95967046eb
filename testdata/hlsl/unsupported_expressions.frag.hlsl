// RUN(equal): -DEQUAL
// RUN(bools): -DBOOLS
// RUN(condition): -DCONDITION
// RUN(arm): -DARM
// RUN(sizes): -DSIZES
// RUN(global): -DGLOBAL
// RUN(product): -DPRODUCT
// RUN(scalar): -DSCALAR
// WARNING(equal,bools): glslang does not compare matrices element by element
// WARNING(condition,arm,sizes,global,scalar): {{glslang drops this expression|no operation .:. exists}}
// WARNING(product): treats unsigned integers as signed
// UNCHANGED(equal,bools,condition,arm,sizes,global,product,scalar)
// RUN(harmless): --always-emit
// CHANGED(harmless)
cbuffer Values { float2x2 turn, other; uint2 cell; };
static const bool is_long = false;
#ifdef GLOBAL
static float side = normalize(dot(turn[0], turn[1]));
#endif

float4 main(float4 shade : COLOR) : SV_Target
{
#if defined(EQUAL)
    float2x2 result = turn == other;
#elif defined(BOOLS)
    float2x2 result = any(turn);
#elif defined(CONDITION)
    float2x2 result = turn ? other : 5.0;
#elif defined(ARM)
    float2x2 result = shade.x > 0 ? turn == other : 0.5;
#elif defined(SIZES)
    float2 pair = shade.xyz > 0 ? shade.xy : 9;
    float2x2 result = pair.y;
#elif defined(PRODUCT)
    float2x2 result = mul(cell, cell);
#elif defined(SCALAR)
    float2x2 result = normalize(dot(shade, shade));
#else
    bool same = shade.x > 0 ? all(turn[0] == other[0]) : dot(mul(turn, cell % 4), shade.xy) > 0;
    float length_or_one = is_long ? length(shade) : 1;
    float2x2 result = turn[0][1] ? other : turn + same * length_or_one;
#endif
    return float4(result[0], result[1]);
}
