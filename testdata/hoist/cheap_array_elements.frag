// The offsets cost less to compute than to load, so only the reciprocal is hoisted.
// RUN: --host --only hoist
// FIRES: hoist-array 0
// FIRES: hoist-value 1
#version 300 es
precision highp float;
uniform sampler2D image;
uniform vec2 size;
in vec2 uv;
out vec4 color;

void main()
{
    vec2 texel = 1.0 / size;
    color = vec4(0.0);
    for (int x = -1; x <= 1; x++)
        for (int y = -1; y <= 1; y++)
            color += texture(image, uv + vec2(x, y) * texel) / 9.0;
}
