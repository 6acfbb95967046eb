// Only Vulkan and Direct3D 10 guarantee that sRGB is decoded before filtering.
// RUN(gl): --api gl --only merge-taps
// FIRES(gl): merge-taps 0
// RUN(vulkan): --api vulkan --only merge-taps
// FIRES(vulkan): merge-taps 1
// FACT: texture image format srgba8 filter linear
#version 450
layout(binding = 0) uniform sampler2D image;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
#define TAP(x, y) textureLod(image, (floor(uv * size) + vec2(x, y) + 0.5) / size, 0.0)

void main()
{
    vec2 size = vec2(textureSize(image, 0));
    color = (TAP(0, 0) + TAP(1, 0) + TAP(0, 1) + TAP(1, 1)) * 0.25;
}
