// RUN: --api gl --only merge-taps
// FIRES: merge-taps 1
// CHECK-COUNT: 3 texture(
// FACT: texture image format rgba8 filter linear wrap clamp single-level
// FACT: uniform texel texel-size-of image
#version 400
uniform sampler2D image;
uniform vec2 texel;
in vec2 uv;
out vec4 color;
#define TAP(x, y) texture(image, (gl_FragCoord.xy + vec2(x, y)) * texel)

void main()
{
    color = 0.06 * TAP(-2, 0) + 0.24 * TAP(-1, 0) + 0.4 * TAP(0, 0) + 0.24 * TAP(1, 0) + 0.06 * TAP(2, 0);
}
