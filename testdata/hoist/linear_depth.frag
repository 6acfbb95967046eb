// At mediump the divisor cancels, so the host's different rounding would be visible. At highp it would not.
// RUN(medium): --host --only hoist
// RUN(high): --host --only hoist -DPRECISION=highp
// FIRES(medium): hoist-value 0
// CHECK(medium): far + near
// FIRES(high): hoist-value 3
#version 300 es
#ifndef PRECISION
#define PRECISION mediump
#endif
precision PRECISION float;
uniform float near, far;
in float depth;
out vec4 color;

void main()
{
    color = vec4(2.0 * near * far / (far + near - depth * (far - near)));
}
