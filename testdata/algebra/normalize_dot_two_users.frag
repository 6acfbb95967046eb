// Rewriting one use of n saves nothing, but rewriting both does.
// RUN: --only normalize-dot
// FACT: uniform * range -1 1
// FIRES: normalize-dot 2
// CHECK-NOT: normalize(
#version 330
in vec3 p;
uniform vec3 tint;
uniform vec3 shade;
out vec4 color;

void main()
{
    vec3 n = normalize(p);
    color = vec4(dot(n, tint), dot(n, shade), 0.0, 1.0);
}
