// RUN: --only precision --target mali --max-error 1/128
// FIRES: half-precision 0
// WAITS: half-precision uniform tint range 0 1
// WAITS: half-precision texture image format rgba8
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
