// The factor 50 amplifies the sampler's rounding of the filter weights.
// RUN(default): --api gl --only merge-taps
// RUN(loose): --api gl --only merge-taps --max-error 0.1
// WAITS(default): merge-taps --max-error
// UNCHANGED(default)
// FIRES(loose): merge-taps 1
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
    color = (0.7 * TAP(image, 0) + 0.3 * TAP(image, 1)) * 50.0 - 25.0;
}
