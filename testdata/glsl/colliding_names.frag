#version 300 es
// RUN: --always-emit
// CHECK: uniform float addSaturate;
// CHECK-NOT: escapedName
precision highp float;
uniform float addSaturate;
in vec3 tint;
out vec4 color;

float average(vec3 v) { return dot(v, vec3(0.333)); }

void main()
{
    color = vec4(tint, average(tint) * addSaturate);
}
