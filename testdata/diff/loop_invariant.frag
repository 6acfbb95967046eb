// RUN: diff --only loop-invariant
// CHECK: + vec3 {{[A-Za-z]+}} = sin(exp(a));
// CHECK: for (
#version 330
in vec3 a, b;
in vec2 uv;
out vec4 color;
uniform int count;

void main()
{
    color = vec4(0.1);
    for (int i = 0; i < min(count, 40); i++) {
        color.rgb = color.gbr * 0.5 + sin(exp(a));
    }
}
