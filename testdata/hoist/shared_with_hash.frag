// The quotient stays on the GPU for the floor, and its other use is still hoisted.
// RUN: --host --only hoist
// FIRES: hoist-value 1
// CHECK: 1.0 / size
// CHECK-NOT: exp2
#version 300 es
precision highp float;
uniform vec2 size;
in vec2 uv;
out vec4 color;

void main()
{
    vec2 texel = 1.0 / size;
    color = vec4(floor(uv * texel), uv * exp2(-abs(texel)));
}
