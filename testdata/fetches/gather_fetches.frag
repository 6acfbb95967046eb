// texelFetch and the sampler give different results outside the texture.
// RUN(inside): --api gl --only gather
// RUN(unknown): --api gl --only gather
// FACT(inside): texture image in-bounds
// FIRES(inside): gather 1
// CHECK-COUNT(inside): 4 textureGather
// WAITS(unknown): gather texture image in-bounds
// UNCHANGED(unknown)
#version 400
uniform sampler2D image;
uniform vec2 texel;
in vec2 uv;
out vec4 color;

void main()
{
    ivec2 at = ivec2(gl_FragCoord.xy) & 1;
    color = vec4(0.0);
    for (int y = 0; y < 4; y++)
        for (int x = 0; x < 4; x++)
            color += vec4(x, y, x * y, 1) * texelFetch(image, at + ivec2(x, y), 0).g / 16.0;
}
