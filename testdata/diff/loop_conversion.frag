// RUN: diff --only loop-invariant
// CHECK: + float stepsTerm = float(steps);
// CHECK: for (
#version 330
in vec3 a, b;
in vec2 uv;
out vec4 color;
flat in int steps;

void main()
{
    color = vec4(uv.x);
    for (int i = 0; i < steps; i++)
        color.x = max(color.x * 0.5, 1.0) - float(steps);
}
