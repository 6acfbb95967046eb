// RUN: diff --only sink-into-branch
// CHECK: - vec3 wave
// CHECK: if (uv.x > 0.5) {
// CHECK: + vec3 wave
#version 330
in vec3 a, b;
in vec2 uv;
out vec4 color;
uniform sampler2D image;

void main()
{
    color = vec4(0.1);
    vec3 wave = sin(exp(cos(b) + sqrt(abs(a)))) * cos(sin(a * b));
    if (uv.x > 0.5) {
        color.rgb += wave * texture(image, vec2(0.5)).rgb;
    }
}
