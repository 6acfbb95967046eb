// RUN: --always-emit
// CHECK: #if defined(GL_ES)
// CHECK: precision mediump float;
// CHECK: #endif
// CHECK-COUNT: 1 void main()
#ifdef GL_ES
precision mediump float;
#endif
varying vec2 uv;

void main()
{
    gl_FragColor = vec4(uv, uv.x * uv.y, 1.0);
}
