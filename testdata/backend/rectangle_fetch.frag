// A rectangle texture has no levels.
// RUN: --always-emit
// CHECK: texelFetch(image, pixel)
// CHECK: texelFetchOffset(image, pixel, ivec2(1, 0))
#version 330
uniform sampler2DRect image;
out vec4 color;

void main()
{
    ivec2 pixel = ivec2(gl_FragCoord.xy) & 3;
    color = texelFetch(image, pixel) + texelFetchOffset(image, pixel, ivec2(1, 0));
}
