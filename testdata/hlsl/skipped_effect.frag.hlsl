// RUN(output): -DOUTPUT
// RUN(global): -DGLOBAL
// RUN(clip): -DCLIP
// RUN(step): -DSTEP
// WARNING(output,global,clip,step): HLSL 2021 may skip this operand
// UNCHANGED(output,global,clip,step)
// RUN(harmless): --always-emit
// CHANGED(harmless)
static float seed = 0.25;

bool advance(float by, inout float t) { t += by; return t > 0.5; }
float draw() { seed = frac(seed * 3); return seed; }
float next() { return draw(); }
bool cut(float x) { clip(x); return true; }
float own_variables(float x)
{
    float s, c;
    sincos(x, s, c);
    advance(c, s);
    return s;
}
float WaveHeight(float x) { return x * x; }
bool never_called(float t) { return t > 0 && advance(1, t); }

float4 main(float4 shade : COLOR) : SV_Target
{
    float t = shade.w;
#if defined(OUTPUT)
    bool hit = shade.x > 0.5 && advance(shade.y, t);
#elif defined(GLOBAL)
    bool hit = (shade.x > 0.5 ? 0.0 : next()) > 0.5;
#elif defined(CLIP)
    bool hit = shade.x > 0.5 || cut(shade.y);
#elif defined(STEP)
    bool hit = shade.x > 0.5 && t++ > 0.5;
#else
    bool hit = advance(shade.y, t) && own_variables(shade.x) > WaveHeight(shade.z);
#endif
    return float4(hit, t, seed, 1);
}
