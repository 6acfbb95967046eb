// The product overflows fp16, and `time` needs more mantissa bits than fp16 has.
// RUN: --only precision --target mali
// FACT: texture image format rgba8
// FACT: uniform time range 0 3600
// FIRES: half-precision 0
#version 300 es
precision highp float;
uniform highp sampler2D image;
uniform float time;
in vec2 uv;
out vec4 colour;

void main()
{
    vec4 large = texture(image, uv) * 400.0 + 100.0;
    colour = vec4(large.xy * large.zw / 250000.0, sin(large.xy + time));
}
