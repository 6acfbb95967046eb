// Comparing a value with its own clamp is only a range test. Any other equality test is sensitive to
// the last bit.
// RUN: --host
// FIRES: hoist-value 1
// CHECK-NOT: sqrt(centre)
// CHECK: sqrt(shift)
#version 300 es
precision highp float;
uniform vec2 centre, shift;
in vec2 uv;
out vec4 color;

void main()
{
    vec2 at = uv - sqrt(centre);
    color = vec4(at, at == clamp(at, 0.0, 1.0), uv + sqrt(shift) == clamp(uv, 0.0, 1.0));
}
