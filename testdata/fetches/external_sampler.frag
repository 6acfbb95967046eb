// An external sampler has no textureOffset. The ordinary sampler beside it still gets offsets.
// RUN: --only fetches
// FIRES: texel-offset 1
// CHECK-NOT: Offset(video
// CHECK-COUNT: 3 textureOffset(image
// FACT: texture * single-level
// NO-DRAW: the renderer has no external images
#version 300 es
#extension GL_OES_EGL_image_external_essl3 : require
precision highp float;
uniform samplerExternalOES video;
uniform sampler2D image;
in vec2 uv;
out vec4 color;
#define TAP(T, x, y) texture(T, uv + vec2(x, y) / vec2(textureSize(T, 0)))
#define TAPS(T) max(max(TAP(T, 0, 0), TAP(T, 1, 2)), max(TAP(T, 2, 1), TAP(T, 3, 3)))

void main()
{
    color = TAPS(video) * TAPS(image);
}
