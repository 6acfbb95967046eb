// RUN: --api gl --only hardware-bilinear
// FIRES: hardware-bilinear 1
// CHECK-COUNT: 1 texture(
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
    vec2 g = 1.0 - f;
    color = TAP(0, 0) * g.x * g.y + TAP(1, 0) * f.x * g.y + TAP(0, 1) * g.x * f.y + TAP(1, 1) * f.x * f.y;
}
