// RUN: --only fold-constants,regroup-product
// FIRES: fold-constants 1
// CHECK-NOT: sqrt(
#version 450
layout(location = 0) in vec3 p;
layout(location = 1) in float x;
layout(push_constant) uniform Draw { float k; };
layout(location = 0) out vec4 color;

void main()
{
    float four = 4.0;
    color = vec4(p * x * k * sqrt(four), 1.0);
}
