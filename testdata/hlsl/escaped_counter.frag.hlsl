// RUN(hides): -DOUTER -DUSE
// WARNING(hides): before HLSL 2021 this names the counter of an earlier loop
// RUN(alone): -DUSE
// WARNING(alone): glslang does not support the use of a loop counter after its loop
// UNCHANGED(hides,alone)
// RUN(redeclared): --always-emit
// RUN(enclosed): -DOUTER -DUSE -DENCLOSED --always-emit
// CHANGED(redeclared,enclosed)
// NO-DRAW(alone): glslang cannot parse the input
float4 main(float4 shade : COLOR) : SV_Target
{
#ifdef OUTER
    int i = 1;
#endif
#ifdef ENCLOSED
    {
#endif
    for (int i = 0; i < 3; i++)
        shade *= shade;
    for (int i = 0; i < 2; i++)
        shade.x += i;
#ifdef ENCLOSED
    }
#endif
#ifdef USE
    shade.y = i;
#endif
    return shade;
}
