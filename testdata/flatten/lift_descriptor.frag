// The branch may guard against an out-of-bounds array index.
// RUN: --api gl --only lift-fetch,flatten-branch
// UNCHANGED
#version 400
uniform sampler2D image, mask;
uniform bool enabled;
uniform int count;
in vec2 uv;
in vec4 tint;
out vec4 color;
uniform sampler2D layers[2];

void main()
{
    float lit = textureLod(mask, uv, 0.0).r;
    if (lit > 0.5)
        lit = textureLod(layers[count], uv, 0.0).r;
    color = vec4(lit);
}
