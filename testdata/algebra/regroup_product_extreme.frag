// The product of the two scalars would overflow.
// RUN: --only regroup-product --always-emit
// CHECK: main()
// CHECK-NOT: a * b
// CHECK-NOT: x * y
#version 330
in vec3 p;
in float x;
in float y;
out vec4 color;

void main()
{
    float a = x * 1.0e25, b = y * 1.0e25;
    vec3 tiny = max(p, 0.1) * 1.0e-30;
    color = vec4(log2(tiny * a * b) / 100.0, log2(a + b) / 100.0);
}
