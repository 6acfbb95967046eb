// RUN(intrinsics): --always-emit
// CHANGED(intrinsics)
// RUN(overridden): -DOWN --always-emit
// CHECK-NOT(overridden): ?
// NO-DRAW: glslang cannot parse the input
#ifdef OVERRIDDEN
float4 select(bool4 condition, float4 yes, float4 no) { return yes + no; }
#endif

float4 main(float4 shade : COLOR) : SV_Target
{
    const float4 known = float4(0, 1, 2, 3);
    // CHECK(intrinsics): float4(0.5f, 7.0f, 0.5f, 7.0f)
    return shade * select(or(and(known > 0, known < 2), known == 3), 7, 0.5);
}

#ifndef OVERRIDDEN
// CHECK-COUNT(intrinsics): 1 return select(shade > 0.5, shade, -shade);
float4 other(float4 shade : COLOR) : SV_Target { return select(shade > 0.5, shade, -shade); }
#endif
