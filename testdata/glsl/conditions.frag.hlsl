// In HLSL, #if follows C++: true is 1, and an unsigned operand makes a comparison unsigned.
// RUN: --always-emit -DFOG=true
// CHECK: float4(0.125{{f?}}, 0.375{{f?}}, 0.0{{f?}}, 1.0{{f?}})
// CHECK-NOT: defined(true)
// NO-DRAW: the renderer's glslang evaluates these conditions as GLSL
float4 main() : SV_Target
{
    float4 color = float4(0, 0, 0, 1);
#if FOG
    color.r = 0.125;
#endif
#if -1 > 0u
    color.g = 0.375;
#endif
#if false
    color.b = 0.5;
#endif
    return color;
}
