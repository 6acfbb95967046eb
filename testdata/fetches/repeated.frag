// RUN: --api gl --only repeated-fetch
// FIRES: repeated-fetch 2
// CHECK-COUNT: 2 textureLod(
#version 330
uniform sampler2D arms, later;
uniform vec2 texel;
in vec2 uv;
out vec4 color;
#define TAP(image, at) textureLod(image, at * 2.0, 0.0)

void main()
{
    if (uv.x > 0.5)
        color = sin(TAP(arms, uv)) + TAP(later, uv);
    else
        color = cos(TAP(arms, uv));
    color *= TAP(later, uv);
}
