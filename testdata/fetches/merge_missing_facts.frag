// The finding names each missing fact.
// RUN(none): --api gl --only merge-taps
// RUN(nearest): --api gl --only merge-taps
// RUN(levels): --api gl --only merge-taps
// RUN(range): --api gl --only merge-taps
// RUN(centres): --api gl --only merge-taps
// UNCHANGED
// WAITS(none): merge-taps uniform texel texel-size-of image
// FACT(nearest,levels,range,centres): uniform texel texel-size-of image
// FACT(nearest): texture image format rgba8 filter nearest single-level centred
// WAITS(nearest): merge-taps texture image filter linear
// FACT(levels): texture image format rgba8 filter linear centred
// WAITS(levels): merge-taps texture image single-level
// FACT(range): texture image filter linear single-level centred
// WAITS(range): merge-taps texture image range
// FACT(centres): texture image format rgba8 filter linear single-level
// WAITS(centres): merge-taps texture image centred
#version 400
uniform sampler2D image;
uniform vec2 texel;
in vec2 uv;
out vec4 color;

void main()
{
    color = 0.7 * texture(image, uv) + 0.3 * texture(image, uv + vec2(texel.x, 0.0));
}
