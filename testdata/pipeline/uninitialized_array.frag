// If the branch is not taken, the array holds zeros and not the constants.
// RUN: --always-emit
// CHECK: if (
// CHECK: float[](1.0, 2.0)
#version 300 es
precision highp float;
in vec2 shade;
out vec4 color;

void main()
{
    float steps[2];
    if (shade.y > 0.5)
        steps = float[](1.0, 2.0);
    color = vec4(steps[int(shade.x)]);
}
