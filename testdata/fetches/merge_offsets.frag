// The source uses constant offsets, so the merged taps query the texture size.
// RUN: --api gl --only merge-taps --target ada
// FIRES: merge-taps 1
// CHECK-COUNT: 1 textureSize(
// CHECK-NOT: Offset(
// FACT: texture image format rgba8 filter linear wrap clamp single-level
#version 400
uniform sampler2D image;
uniform vec2 texel;
in vec2 uv;
out vec4 color;
#define TAP(x) textureOffset(image, uv, ivec2(x, 0))

void main()
{
    color = 0.05 * TAP(-4) + 0.05 * TAP(-3) + 0.1 * TAP(-2) + 0.15 * TAP(-1) + 0.3 * TAP(0) + 0.15 * TAP(1) +
            0.1 * TAP(2) + 0.05 * TAP(3) + 0.05 * TAP(4);
}
