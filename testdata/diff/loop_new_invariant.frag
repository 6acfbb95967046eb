// Reassociation creates a loop-invariant product, which is declared before the loop.
// RUN: diff --only regroup-product,loop-invariant
// FACT: varying a range 0 1
// CHECK: + vec3 aScaled = a * b;
// CHECK: for (
// CHECK: + color.rgb += aScaled * float(i);
#version 330
in vec3 a, b;
in vec2 uv;
out vec4 color;
uniform int steps;

void main()
{
    color = vec4(0.0);
    for (int i = 0; i < steps; i++)
        color.rgb += a * float(i) * b;
}
