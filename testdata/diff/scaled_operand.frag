// RUN: diff --only regroup-product
// CHECK: - gradient *= uv.x;
// CHECK: + color = vec4(dot(gradient, b) * uv.x);
#version 330
in vec3 a, b;
in vec2 uv;
out vec4 color;

void main()
{
    vec3 gradient = fract(a * 3.0);
    gradient *= uv.x;
    color = vec4(dot(gradient, b));
}
