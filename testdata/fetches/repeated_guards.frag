// One fetch has a different coordinate, and the other two are in branches that may not run.
// RUN: --api gl --only repeated-fetch --always-emit
// FIRES: repeated-fetch 0
#version 330
uniform sampler2D image;
uniform vec2 texel;
in vec2 uv;
out vec4 color;
#define TAP(image, at) textureLod(image, at * 2.0, 0.0)

void main()
{
    color = TAP(image, uv.yx);
    if (uv.x > 0.5)
        color += TAP(image, uv);
    if (uv.y > 0.5)
        color *= TAP(image, uv);
}
