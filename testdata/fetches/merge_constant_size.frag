// A step of 1/16 is one texel only if the texture is 16 texels wide.
// RUN(same): --api gl --only merge-taps --target ada
// RUN(other): --api gl --only merge-taps --target ada
// FACT(same): texture image size 16 8
// FACT(other): texture image size 24 8
// FIRES(same): merge-taps 1
// FIRES(other): merge-taps 0
// FACT: texture image format rgba8 filter linear wrap clamp single-level
#version 400
uniform sampler2D image;
uniform vec2 texel;
in vec2 uv;
out vec4 color;
#define TAP(x) texture(image, uv + vec2(x / 16.0, 0.0))

void main()
{
    color = 0.25 * TAP(-1.0) + 0.5 * TAP(0.0) + 0.25 * TAP(1.0);
}
