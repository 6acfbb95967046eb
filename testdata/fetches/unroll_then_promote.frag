// The constant index lets `sum` be promoted to an SSA value right after its loop is unrolled.
// RUN: --api gl
// FIRES: merge-taps 1
// CHECK-NOT: for (
// FACT: texture image format rgba8 filter linear wrap clamp single-level
// FACT: uniform channel constant 2
#version 330
uniform sampler2D image;
uniform int channel;
in vec2 uv;
out vec4 color;

void main()
{
    vec4 sum = vec4(0.0);
    for (int y = -1; y <= 1; y++)
        for (int x = -1; x <= 1; x++)
            sum += texture(image, uv + vec2(x, y) / vec2(textureSize(image, 0))) * 0.11;
    color = vec4(sum[channel]);
}
