// The taps of each texture violate one precondition, after which the texture is named.
// RUN: --api gl --only merge-taps --always-emit
// FIRES: merge-taps 0
// FACT: texture * format rgba8 filter linear wrap clamp single-level
// FACT: uniform texel texel-size-of *
#version 400
uniform sampler2D signs, apart, reused, swizzled, squared, exact;
uniform vec2 texel;
in vec2 uv;
out vec4 color;
#define TAP(image, x) texture(image, (gl_FragCoord.xy + vec2(x, 0.0)) * texel)

void main()
{
    color = 0.7 * TAP(signs, 0) - 0.3 * TAP(signs, 1);
    color *= 0.7 * TAP(apart, 0) + 0.3 * TAP(apart, 2);
    vec4 b = TAP(reused, 1);
    color *= (0.7 * TAP(reused, 0) + 0.3 * b) * b.a;
    color *= 0.7 * TAP(swizzled, 0) + 0.3 * TAP(swizzled, 1).bgra;
    vec4 a = TAP(squared, 0);
    color *= 0.7 * a * a + 0.3 * TAP(squared, 1);
    precise vec4 sum = 0.7 * TAP(exact, 0) + 0.3 * TAP(exact, 1);
    color *= sum;
}
