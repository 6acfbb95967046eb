// RUN: --only factor-loop
// FACT: uniform lights range -9 9
// FIRES: factor-loop 1
// CHECK: for (
// CHECK: }
// CHECK: tint
#version 330
in vec3 p;
uniform vec3 tint;
uniform vec3 shade;
uniform vec3 lights[16];
out vec4 color;

void main()
{
    vec3 sum = vec3(0.0);
    for (int i = 0; i < 16; i++)
        sum += lights[i] * tint * max(dot(p, lights[i]), 0.0);
    color = vec4(shade + sum, 1.0);
}
