// Constant tables and whole-array assignments become assignments to elements.
// RUN: --emit glsl --emit-version 100
// CHECK-NOT: [](
#version 300 es
precision highp float;
in vec3 shade;
out vec4 color;
const vec2 taps[3] = vec2[](vec2(0.1, 0.2), vec2(0.3, 0.1), vec2(0.2, 0.4));

void main()
{
    float weights[3] = float[](shade.x, shade.y, shade.z), copy[3] = weights;
    color = vec4(0.0);
    for (int i = 0; i < 3; i++) {
        copy[i] *= 0.5;
        color.xy += taps[i] * weights[i] + copy[2 - i];
    }
}
