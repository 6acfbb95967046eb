// RUN: diff --only skip-zero
// CHECK: + if (facing != 0.0) {
// CHECK: + vec3 wave =
// CHECK: + color.rgb += wave * facing;
// CHECK: + }
#version 330
in vec3 a, b;
in vec2 uv;
out vec4 color;
uniform vec3 sun;

void main()
{
    color = vec4(0.1);
    float facing = max(dot(a, sun), 0.0);
    vec3 wave = sin(exp(cos(b) + sqrt(abs(a))) + log(abs(b) + 1.0)) * cos(sin(a * b)) + exp2(sin(cos(a + b)));
    color.rgb += wave * facing;
}
