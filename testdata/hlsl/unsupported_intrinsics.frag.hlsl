// RUN(frexp):
// WARNING(frexp): frexp() cannot be regenerated from SPIR-V
// RUN(msad4): -DMSAD
// WARNING(msad4): glslang does not support msad4
// RUN(noise): -DNOISE
// WARNING(noise): glslang does not support noise
// RUN(double): --always-emit -DDOUBLE
// ERROR(double): drops a cast of bits
// RUN(wave): --always-emit -DWAVE
// ERROR(wave): WaveActiveAllEqual() of a vector
// UNCHANGED(frexp,msad4,noise)
// NO-DRAW: glslang crashes on msad4
float4 main(float4 shade : COLOR) : SV_Target
{
#if defined(MSAD)
    return msad4(1, (uint2)shade.xy, (uint4)shade);
#elif defined(NOISE)
    return noise(shade.xy);
#elif defined(DOUBLE)
    return asdouble((uint)shade.x, (uint)shade.y);
#elif defined(WAVE)
    return all(WaveActiveAllEqual(shade));
#else
    float exponent;
    return frexp(shade.x, exponent) + exponent;
#endif
}
