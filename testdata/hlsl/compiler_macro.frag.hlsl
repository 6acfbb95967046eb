// RUN:
// UNCHANGED
// WARNING: __HLSL_VERSION
float4 main() : SV_Target
{
#if __HLSL_VERSION >= 2021
    return 1;
#else
    return 0.5;
#endif
}
