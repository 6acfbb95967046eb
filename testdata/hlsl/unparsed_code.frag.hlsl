// RUN(called): -DCALLED
// RUN(initializer): -DINITIALIZER
// RUN(argument): -DARGUMENT
// WARNING(called,initializer): this code has rare syntax
// WARNING(argument): glslang would miscompile
// UNCHANGED(called,initializer,argument)
// RUN(uncalled): --always-emit
// CHANGED(uncalled)
float rare(float x)
{
    if (float y = x)
        return y;
    return 1;
}
#ifdef INITIALIZER
static float start = rare(2);
#endif
#ifdef ARGUMENT
float second(bool2 less = float2(1, 5) < 3) { return less.y; }
#endif

float4 main(float4 shade : COLOR) : SV_Target
{
#ifdef CALLED
    shade.x = rare(shade.y);
#endif
    return shade;
}
