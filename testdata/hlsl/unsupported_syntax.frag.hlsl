// RUN(status): -DSTATUS
// RUN(states): -DSTATES
// RUN(const): -DCONST
// RUN(duplicate): -DDUPLICATE
// WARNING(duplicate): block instance name redefinition
// WARNING(status): glslang does not support Load with a clamp or a status
// WARNING(states): glslang does not support effect state blocks
// WARNING(const): {{`const` after a type|rare syntax}}
// UNCHANGED
// NO-DRAW: glslang cannot parse the input
Texture2DMS<float4> image;
#if defined(DUPLICATE)
struct Values { float4 tint; };
ConstantBuffer<Values> Values;
#elif defined(STATES)
SamplerState smooth_sampler : register(s0) { Filter = MIN_MAG_MIP_LINEAR; };
#endif

float4 main(float4 position : SV_Position) : SV_Target
{
#if defined(STATUS)
    uint status;
    position = image.Load(position.xy, 0, int2(0, 0), status);
#elif defined(CONST)
    float const one = 1;
#endif
    return position;
}
