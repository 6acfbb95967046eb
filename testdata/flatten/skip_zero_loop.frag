// The whole inner loop is skipped, inside an outer loop that accumulates the sum.
// RUN: --api gl --only skip-zero
// FIRES: skip-zero 1
// CHECK: for (
// CHECK: != 0.0
// CHECK: for (
#version 330
uniform sampler2D image, mask;
uniform bool enabled;
uniform int count;
in vec2 uv;
in vec4 tint;
out vec4 color;

vec4 heavy(vec4 x)
{
    return sin(x * 3.0) * cos(x.yzwx * 5.0) + exp2(-x * x) * sqrt(abs(x.wzyx));
}

void main()
{
    color = tint;
    for (int light = 0; light < (count & 3); light++) {
        vec4 march = uv.xyxy + float(light);
        for (int i = 0; i < 3; i++)
            march = 0.25 * heavy(march);
        color += march * clamp(uv.x - 0.25 * float(light), 0.0, 1.0);
    }
}
