// The sum feeds a comparison, which tolerates no error.
// RUN: --api gl --only merge-taps
// UNCHANGED
// FACT: texture * format rgba8 filter linear wrap clamp single-level
// FACT: uniform texel texel-size-of *
#version 330
uniform sampler2D image;
uniform vec2 texel;
in vec2 uv;
out vec4 color;
#define TAP(image, x) texture(image, (gl_FragCoord.xy + vec2(x, 0.0)) * texel)

void main()
{
    color = step(0.5, 0.7 * TAP(image, 0) + 0.3 * TAP(image, 1));
}
