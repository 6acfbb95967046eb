// Loops over uniforms are hoisted entirely: nested, with break and continue, with swapped values, and in a branch.
// RUN: --host --only hoist
// FIRES: hoist-value
// CHECK-NOT: for (
// CHECK-NOT: while (
#version 300 es
precision highp float;
uniform float gain, stride;
uniform int count;
uniform vec2 points[4];
in vec4 shade;
out vec4 color;

void main()
{
    float a = gain, b = 1.0, total = 0.0;
    for (int i = 0; i < 4; i++) {
        if (points[i].x < 0.3)
            continue;
        for (int j = 0; j <= i; j++)
            total += dot(points[i], points[j]);
        if (i > count)
            break;
        float swapped = a;
        a = b * 0.5;
        b = swapped;
    }
    float steps = 0.0;
    if (stride > 0.05)
        for (float x = 0.0; x < 1.0; x += stride)
            steps += x * x;
    color = shade * vec4(a, b, total, steps);
}
