// RUN: --only specialize
// FACT: uniform uTaps constant 3
// FACT: uniform uFog constant false
// FACT: uniform light.tint constant 0.5 0.25 1
// FIRES: constant-uniform 4
#version 330
#pragma shaderhone uniform uMode constant 2.0
struct Light { vec3 tint; float power; };
// CHECK: uniform int uTaps;
uniform int uTaps;
uniform bool uFog;
uniform float uMode;
uniform Light light;
uniform sampler2D image;
in vec2 uv;
out vec4 colour;

// CHECK: main()
// CHECK-NOT: exp(
// CHECK: < 3
// CHECK-NOT: uMode
// CHECK-NOT: light.tint
// CHECK-NOT: exp(
void main()
{
    vec3 sum = vec3(0.0);
    for (int i = 0; i < uTaps; i++)
        sum += texture(image, uv + 0.01 * float(i)).rgb * 0.3;
    if (uFog)
        sum *= exp(-uv.x);
    if (uMode == 2.0)
        sum *= light.tint;
    colour = vec4(sum * light.power, 1.0);
}
