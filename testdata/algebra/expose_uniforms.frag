// RUN(host): --only expose-uniforms,hoist --host --api gl
// FIRES(host): expose-uniforms
// CHECK-NOT(host): smoothstep
// RUN(plain): --only expose-uniforms
// UNCHANGED(plain)
#version 330
in float x;
uniform float k;
uniform float m;
out vec4 color;

void main()
{
    color = vec4(smoothstep(k, k + m, x));
}
