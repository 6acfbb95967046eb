// The fetch uses implicit derivatives, so it stays outside the new branch.
// RUN: diff --only skip-zero
// CHECK-NOT: + vec3 texel
#version 330
in vec3 a, b;
in vec2 uv;
out vec4 color;
uniform vec3 sun;
uniform sampler2D image;

void main()
{
    color = vec4(0.1);
    float facing = max(dot(a, sun), 0.0);
    vec3 texel = texture(image, uv).rgb;
    vec3 wave = sin(exp(cos(b) + sqrt(abs(a))) + log(abs(b) + 1.0)) * cos(sin(a * texel)) + exp2(sin(cos(a + b)));
    color.rgb += wave * facing;
}
