// A hash amplifies any error.
// RUN: --only precision --target mali
// FACT: texture * format rgba8
// FACT: uniform tint range 0 1
// FIRES: half-precision 0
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
    vec4 lit = base * tint * 0.5 + detail * detail * 0.25;
    colour = fract(sin(lit) * 43758.5453);
}
