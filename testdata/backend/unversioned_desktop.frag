// A file without #version that only desktop GLSL accepts gets no function or extension of ES.
// RUN: --always-emit
// CHECK-NOT: GL_OES
// CHECK-NOT: EXT(
// CHECK: texture2DGradARB(
#extension GL_ARB_shader_texture_lod : require
uniform sampler2D image;
varying vec2 uv;

void main()
{
    gl_FragColor = texture2DGradARB(image, uv, dFdx(uv), dFdy(uv)) + texture2DLod(image, uv, 0.0);
}
