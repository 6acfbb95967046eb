// An offset requires a whole number of texels, within the offset range, at a known mip level.
// RUN: --api gl --only texel-offset --always-emit
// FIRES: texel-offset 1
// CHECK-COUNT: 6 textureOffset(
// WAITS: texel-offset texture mipmapped single-level
// FACT: texture whole,fractions,distant single-level
// FACT: uniform texel texel-size-of *
#version 330
uniform sampler2D whole, fractions, distant, mipmapped;
uniform vec2 texel;
in vec2 uv;
out vec4 color;
#define TAP(x) texture(image, uv + x * away)

vec4 spread(sampler2D image, vec2 away)
{
    return max(max(TAP(-3.0), TAP(-2.0)), max(TAP(-1.0), TAP(0.0))) - min(min(TAP(1.0), TAP(2.0)), TAP(3.0));
}

void main()
{
    color = spread(whole, texel) + spread(fractions, 0.3 * texel) + spread(distant, 9.0 * texel) + spread(mipmapped, -texel);
}
