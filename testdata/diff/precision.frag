#version 300 es
// RUN: diff --target mali --only half-precision --max-error 1/128
// FACT: texture * format rgba8
// CHECK: + mediump vec4 base
precision highp float;
uniform mediump sampler2D image, detail;
in vec2 uv;
out vec4 color;

void main()
{
    vec4 base = texture(image, uv);
    vec4 grain = texture(detail, uv);
    vec4 lit = base * grain + base * 0.25;
    color = lit * lit * 0.5 + grain * 0.125;
}
