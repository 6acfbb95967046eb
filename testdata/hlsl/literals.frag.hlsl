// RUN(read): --always-emit
// RUN(huge): -DHUGE
// WARNING(huge): numeric literal too big
// UNCHANGED(huge)
// NO-DRAW: glslang wraps the input's large literals to negative numbers
struct Targets { float4 a : SV_Target0; float4 b : SV_Target1; };

Targets main()
{
    int negative = -1;
    Targets targets;
    // CHECK(read): .a = float4(4.2949673e+09f, 3e+09f, 3e+09f, -2.1474836e+09f)
    targets.a = float4(float(0xffffffff), 3000000000, 3000000000L, -2147483648);
    // CHECK(read): .b = float4(-1.0f, 0.5f, 31.0f, 1.0f)
    targets.b = float4((negative & 0x80000000) >> 31, 1f / 2h, 0x1f, sign(0x80000000u));
#ifdef HUGE
    targets.a /= 4294967296;
#endif
    return targets;
}
