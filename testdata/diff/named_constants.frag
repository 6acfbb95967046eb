// GAIN may move, but must not be folded into 1.5, since it may be tuned later.
// RUN: diff --only regroup-product
// CHECK-NOT: 1.5
// CHECK: + color.rgb = a * ({{(GAIN \* uv.x|uv.x \* GAIN)}});
// CHECK-NOT: 1.5
#version 330
in vec3 a, b;
in vec2 uv;
out vec4 color;
#define GAIN 0.3

void main()
{
    color.rgb = a * GAIN * uv.x;
    color.a = uv.y * GAIN * 5.0;
}
