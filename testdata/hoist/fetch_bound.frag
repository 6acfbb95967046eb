// The shader is bound by its fetches, so two products are not worth a new uniform.
// RUN: --host --only hoist
// UNCHANGED
#version 300 es
precision highp float;
uniform sampler2D image;
uniform vec2 direction, texel;
in vec2 uv;
out float color;

void main()
{
    color = 0.0;
    for (int i = 0; i < 24; i++)
        color += texture(image, uv + direction * texel * float(i)).x;
}
