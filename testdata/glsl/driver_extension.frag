// RUN: --always-emit
// CHECK: #if defined(GL_OES_standard_derivatives)
// CHECK: fwidth(
// CHECK: #else
// CHECK: float edge = 0.01;
#ifdef GL_OES_standard_derivatives
#extension GL_OES_standard_derivatives : enable
#endif
precision mediump float;
varying vec2 uv;

void main()
{
#ifdef GL_OES_standard_derivatives
    float edge = fwidth(uv.x);
#else
    float edge = 0.01;
#endif
    gl_FragColor = vec4(uv, edge, 1.0);
}
