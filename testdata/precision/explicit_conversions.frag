// Converting three uniforms and the result would cost more than two packed operations save.
// RUN: --only precision --target rdna2 --explicit-fp16
// FACT: texture * format rgba8
// FACT: uniform * range 0 0.5
// FIRES: half-precision 0
// UNCHANGED
#version 450
layout(set = 0, binding = 0) uniform sampler2D image;
layout(push_constant) uniform Constants { vec4 gain, lift, tint; };
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;

void main()
{
    colour = (texture(image, uv) * gain + lift) * tint;
}
