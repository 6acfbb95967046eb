// RUN: --always-emit
// CHECK-COUNT: 1 #extension GL_EXT_draw_buffers
#extension GL_EXT_draw_buffers : require
precision mediump float;
varying vec2 uv;

void main()
{
    // CHECK: gl_FragData[1]
    gl_FragData[0] = uv.xyxy;
    gl_FragData[1] = uv.yxyx;
}
