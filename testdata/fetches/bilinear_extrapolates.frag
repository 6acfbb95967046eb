// f may exceed 1, and a sampler cannot give a texel a negative weight.
// RUN: --api gl --only hardware-bilinear
// UNCHANGED
// FACT: texture * format rgba8 filter linear wrap clamp single-level
// FACT: uniform texel texel-size-of *
#version 330
uniform sampler2D image;
uniform vec2 texel;
in vec2 uv;
out vec4 color;
#define TAP(x, y) texture(image, (floor(at) + vec2(x, y) + 0.5) * texel)

void main()
{
    vec2 at = fract(uv) / texel - 0.5, f = fract(at);
    f *= 2.0;
    color = mix(mix(TAP(0, 0), TAP(1, 0), f.x), mix(TAP(0, 1), TAP(1, 1), f.x), f.y);
}
