// RUN: --only specialize
// FACT: uniform params.zw constant 0.75 0.125
// FIRES: constant-uniform 1
#version 300 es
precision highp float;
layout(std140) uniform Settings { vec4 params; };
in vec2 uv;
out vec4 colour;

// CHECK: main()
// CHECK: params.x
// CHECK-COUNT: 0 params.z
// CHECK-COUNT: 1 0.75
void main()
{
    colour = vec4(uv * params.xy, uv.x * params.z, uv.y + params.w);
}
