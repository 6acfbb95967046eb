// The sampler can replace the coordinate clamp only if its wrap mode is clamp.
// RUN(clamp): --api gl --only hardware-bilinear
// RUN(repeat): --api gl --only hardware-bilinear
// FIRES(clamp): hardware-bilinear 1
// CHECK-COUNT(clamp): 1 textureLod(
// UNCHANGED(repeat)
// FACT: texture * format rgba8 filter linear wrap clamp single-level
// FACT: uniform texel texel-size-of *
// FACT(repeat): texture image wrap repeat
#version 330
uniform sampler2D image;
uniform vec2 texel;
in vec2 uv;
out vec4 color;
#define TAP(x, y) texelFetch(image, clamp(ivec2(floor(at)) + ivec2(x, y), ivec2(0), textureSize(image, 0) - 1), 0)

void main()
{
    vec2 at = fract(uv) / texel - 0.5, f = fract(at);
    color = mix(mix(TAP(0, 0), TAP(1, 0), f.x), mix(TAP(0, 1), TAP(1, 1), f.x), f.y);
}
