#version 300 es
// RUN: --always-emit --only specialize
precision mediump float;
in vec2 uv;
out vec4 color;

void main()
{
    // With both operands mediump or literal, the products would overflow.
    // CHECK: highp float
    // CHECK: * 512.0
    highp float scale = 512.0;
    highp float area = (uv.x * scale) * (uv.y * scale + 300.0);
    // CHECK-NOT: vec2(uv.x, 100000.0)
    highp vec2 pair;
    pair.x = uv.x;
    pair.y = 100000.0;
    color = vec4(log2(abs(area) + 1.0) / 20.0, length(pair) * 1e-6, 0.0, 1.0);
}
