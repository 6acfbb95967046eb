// RUN(unsized): -DSIZE=
// WARNING(unsized,computed,rows,mixed): glslang makes each scalar of this list a separate element
// RUN(computed): -DCOMPUTED
// RUN(rows): -DROWS
// RUN(mixed): -DMIXED
// RUN(sized): -DSIZE=2
// WARNING(sized): glslang does not support flat lists of scalars
// UNCHANGED(unsized,computed,rows,mixed,sized)
// RUN(nested): --always-emit
// CHANGED(nested)
float4 main(float2 shift : TEXCOORD0) : SV_Target
{
    float weights[] = {1, 2};
#ifdef SIZE
    float2 offsets[SIZE] = {-1, 2, 3, 4};
#elif defined(COMPUTED)
    float2 offsets[] = {sqrt(weights[0]) / 2, 2, 3, 4};
#elif defined(ROWS)
    float offsets[][2] = {1, 2, 3, 4};
#elif defined(MIXED)
    float2 offsets[] = {float2(1, 2), 3, 4};
#else
    float2 named[] = {shift, shift * 2};
    float2 offsets[] = {{-1, 2}, float2(3, 4)};
#endif
    return offsets[1][0] * weights[1];
}
