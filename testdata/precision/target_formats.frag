// A render target with more than 8 bits, or with extra precision in dark colors, exposes the fp16 error.
// RUN: --only precision --target mali
// FACT: texture * format rgba8
// FACT: uniform tint range 0 1
// FACT: target colour format rgba16
// UNCHANGED
#version 300 es
precision highp float;
uniform highp sampler2D image, overlay;
uniform vec4 tint;
in vec2 uv;
out vec4 colour;

void main()
{
    vec4 base = texture(image, uv), detail = texture(overlay, uv);
    vec4 lit = base * tint * 0.5 + detail * 0.25;
    vec4 screened = lit + base * (1.0 - lit) * 0.25;
    colour = screened * detail.a + lit * 0.125;
}
