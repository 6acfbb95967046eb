#version 300 es
precision mediump float;
// The host would round the step differently, and one ULP of a mediump coordinate is half a texel.
// RUN: --host
// FIRES: hoist-value 1
// CHECK: 1.0 / size
// CHECK-NOT: sqrt(
uniform sampler2D image;
uniform vec2 size;
uniform vec4 gain;
in vec2 uv;
out vec4 color;

void main()
{
    color = texture(image, uv + 1.0 / size) * sqrt(gain);
}
