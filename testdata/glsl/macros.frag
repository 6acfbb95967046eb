// RUN(plain): --always-emit
// RUN(fog): --always-emit -D FOG=0.5
#version 330
#extension GL_GOOGLE_include_directive : enable
// CHECK(plain): #if defined(FOG)
// CHECK(plain): #error
// CHECK-NOT(fog): #error
// CHECK: uniform vec4 ambient;
// NO-DRAW: GL drivers have no #include
#include "ambient.glsl"
out vec4 color;

void main()
{
    color = ambient;
#ifdef FOG
    // CHECK(fog): 0.5
    color *= FOG;
#endif
}
