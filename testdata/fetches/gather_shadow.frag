// RUN: --api gl --only gather
// FIRES: gather 1
// CHECK-COUNT: 4 textureGather
// FACT: texture image filter nearest wrap clamp single-level
// FACT: uniform texel texel-size-of image
#version 400
uniform sampler2DShadow image;
uniform vec2 texel;
in vec2 uv;
out vec4 color;

void main()
{
    color = vec4(0.0);
    for (int y = 0; y < 4; y++)
        for (int x = 0; x < 4; x++)
            color += vec4(x, y, x * y, 1) * texture(image, vec3(uv + vec2(x, y) * texel, 0.5)) / 16.0;
}
