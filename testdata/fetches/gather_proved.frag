// At texel centers of level 0, a gather equals a sample in every filter and wrap mode, so no fact is needed.
// RUN: --api gl --only gather
// FIRES: gather 1
#version 400
uniform sampler2D image;
uniform vec2 texel;
in vec2 uv;
out vec4 color;
#define TAP(x, y) textureLod(image, (floor(uv * size) + vec2(x, y) + 0.5) / size, 0.0).a

void main()
{
    vec2 size = vec2(textureSize(image, 0));
    color = vec4(TAP(0, 0), TAP(1, 0), TAP(0, 1), TAP(1, 1));
}
