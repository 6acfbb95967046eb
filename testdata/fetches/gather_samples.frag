// RUN(nearest): --api gl --only gather
// RUN(linear): --api gl --only gather
// RUN(unknown): --api gl --only gather
// FACT(nearest): texture image filter nearest wrap repeat
// FACT(linear): texture image filter linear
// FIRES(nearest): gather 1
// CHECK-NOT(nearest): Offset
// WAITS(linear): gather texture image centred
// WAITS(unknown): gather texture image filter nearest
// UNCHANGED(linear,unknown)
#version 400
uniform sampler2D image;
uniform vec2 texel;
in vec2 uv;
out vec4 color;
#define TAP(x, y) textureLodOffset(image, uv * 3.0, 0.0, ivec2(x - 1, y + 2)).r

void main()
{
    color = vec4(TAP(0, 0), TAP(1, 0), TAP(0, 1), TAP(1, 1));
}
