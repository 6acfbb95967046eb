// RUN: --only precision --target mali --max-error 1/128
// FACT: texture * format rgba8
// FACT: uniform tint range 0 1
// FIRES: half-precision 1
#version 300 es
precision highp float;
uniform highp sampler2D image, overlay;
uniform vec4 tint;
in vec2 uv;
out vec4 colour;

// CHECK: for (
// CHECK: mediump vec4
void main()
{
    vec4 sum = vec4(0.0);
    for (int i = 0; i < 4; i++) {
        vec4 tap = texture(image, uv + 0.01 * float(i));
        sum += tap * tap * tint * 0.24;
    }
    colour = sum;
}
