// RUN(read): --always-emit
// RUN(written): -DWRITE
// WARNING(written): non-simple matrix swizzle
// UNCHANGED(written)
// NO-DRAW: glslang cannot compile the input
struct Object { float3x3 frames[2]; };

float4 main() : SV_Target
{
    Object object;
    object.frames[0] = (float3x3)0;
    object.frames[1] = float3x3(1, 2, 3, 4, 5, 6, 7, 8, 9);
    object.frames[1]._m00_m01_m02 = float3(10, 20, 30);
#ifdef WRITE
    object.frames[1]._m00_m11 += 1;
#endif
    // CHECK(read): float4(30.0f, 6.0f, 7.0f, 5.0f)
    return float4(object.frames[1]._m02_m12, object.frames[2 - 1]._31_22);
}

// CHECK-COUNT(read): 1 return frame._11_22_33_44;
float4 other(float4x4 frame : TEXCOORD0) : SV_Target { return frame._11_22_33_44; }
