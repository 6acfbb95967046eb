// RUN: diff --only gather
// FACT: texture image filter nearest
// CHECK-COUNT: 1 textureGather
#version 400
uniform sampler2D image;
in vec2 uv;
out vec4 color;

void main()
{
    color.x = textureLodOffset(image, uv, 0.0, ivec2(0, 0)).r;
    color.y = textureLodOffset(image, uv, 0.0, ivec2(1, 0)).r;
    color.z = textureLodOffset(image, uv, 0.0, ivec2(0, 1)).r;
    color.w = textureLodOffset(image, uv, 0.0, ivec2(1, 1)).r;
}
