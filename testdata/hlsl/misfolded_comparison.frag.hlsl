// RUN: --always-emit
// NO-DRAW: glslang orders the input's constant vectors by their first components
static const float4 steps = float4(0, 1, 2, 3);
static const bool4 is_late = steps >= 2;
// Scalars must still fold, or these could not size an array.
static const int2 sizes = int2(2, 3);
static const int count = sizes.x > sizes.y ? sizes.x : sizes.y;
cbuffer Values { float4 weights[count]; };

struct Targets { float4 a : SV_Target0; float4 b : SV_Target1; float4 c : SV_Target2; float4 d : SV_Target3; };

Targets main()
{
    Targets targets;
    // CHECK: .a = float4(0.0f, 1.0f, 1.0f, 1.0f)
    targets.a = steps > 0;
    // CHECK: .b = float4(0.0f, 0.0f, 1.0f, 1.0f)
    targets.b = is_late;
    // CHECK: .c = float4(1.0f, 0.0f, 1.0f, 0.0f)
    targets.c = 1.5 < 1 + int4(1, 0, 1, 0);
    // CHECK: .d = 1.0f
    targets.d = any(steps.zyx <= 0);
    return targets;
}
