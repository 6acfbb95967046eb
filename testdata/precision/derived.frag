// The host computes the weight, whose range is derived from the ranges of its uniforms.
// RUN: --only hoist,precision --host --target turing
// FACT: texture * format rgba8
// FACT: uniform tint,fade range 0 1
// FIRES: half-precision 1
#version 300 es
precision highp float;
uniform highp sampler2D image, overlay;
uniform vec4 tint;
uniform float fade;
in vec2 uv;
out vec4 colour;

// CHECK: main()
// CHECK-NOT: exp(
// CHECK: {{mediump vec4 .* = hoisted}}
void main()
{
    vec4 weight = 0.5 * exp(-tint * fade);
    vec4 base = texture(image, uv) * weight, detail = texture(overlay, uv) * 0.25;
    vec4 lit = base * base + detail;
    lit = lit * lit + base * 0.25;
    colour = (lit * detail + base) * lit * 0.5 + detail * detail;
}
