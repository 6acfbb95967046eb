// ES 300 has no gather.
// RUN: --only gather
// FIRES: gather 0
// FACT: texture image in-bounds
#version 300 es
precision highp float;
uniform sampler2D image;
out vec4 color;
#define TAP(x, y) texelFetch(image, (ivec2(gl_FragCoord.xy) & 3) + ivec2(x, y), 0).r

void main()
{
    color = vec4(TAP(0, 0), TAP(1, 0), TAP(0, 1), TAP(1, 1));
}
