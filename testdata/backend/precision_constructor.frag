#version 300 es
// RUN: --always-emit --only specialize
precision mediump float;
uniform highp float limit;
in vec2 uv;
out vec4 color;

void main()
{
    // The constructor is highp, and so is everything that it goes into.
    // CHECK-NOT: = limit;
    // CHECK: highp vec2 capped = min(uv, limit) * 0.5
    highp vec2 capped = min(uv, vec2(limit)) * 0.5;
    // CHECK: ; vec2 narrow = uv * uv.x;
    vec2 narrow = uv * vec2(uv.x);
    color = vec4(capped + capped.yx, narrow + narrow.yx);
}
