#version 300 es
// Another value of GAIN would magnify the error of half precision.
// RUN: diff --target mali --only half-precision --max-error 1/128 -DGAIN=0.5
// FACT: texture * format rgba8
// UNCHANGED
// REPORT: [half-precision]
precision highp float;
uniform mediump sampler2D image, detail;
in vec2 uv;
out vec4 color;

void main()
{
    vec4 base = texture(image, uv);
    vec4 grain = texture(detail, uv);
    vec4 lit = base * grain + base * 0.25;
    color = lit * lit * GAIN + grain * 0.125;
}
