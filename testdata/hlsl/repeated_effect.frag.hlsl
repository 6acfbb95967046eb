// RUN(sincos): -DSINCOS
// RUN(load): -DLOAD
// RUN(matrix): -DMATRIX
// WARNING(sincos,load,matrix): glslang would repeat this operand's side effects
// UNCHANGED(sincos,load,matrix)
// RUN(harmless): --always-emit
// CHANGED(harmless)
Texture2D<float4> image;

float draw(inout float seed) { seed = frac(seed * 3); return seed; }
float twice(float x) { return x * 2; }

float4 main(float4 shade : COLOR) : SV_Target
{
    float seed = shade.w, s = 0, c = 0;
    int2 cell = 0;
#if defined(SINCOS)
    sincos(6.28 * draw(seed), s, c);
#elif defined(LOAD)
    s = image.Load(int3(cell.x++, 0, 0)).x;
#elif defined(MATRIX)
    float2x2 turn = seed++;
    s = turn[1].y;
#else
    sincos(twice(seed), s, c);
    shade.xy = -(shade.zw = draw(seed) + draw(seed));
    for (int i = 0; i < 2; i++, cell.yx += 1)
        s += cell.x++;
#endif
    return shade + float4(s, c, seed, cell.x);
}
