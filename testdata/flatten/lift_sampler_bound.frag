// In a sampler-bound shader, a speculated fetch costs more than the latency that it hides.
// RUN: --api gl --only lift-fetch,flatten-branch
// UNCHANGED
#version 330
uniform sampler2D image, mask;
uniform bool enabled;
uniform int count;
in vec2 uv;
in vec4 tint;
out vec4 color;

void main()
{
    float lit = textureLod(mask, uv, 0.0).r;
    if (lit > 0.5)
        lit = textureLod(image, uv, 0.0).r + textureLod(image, uv.yx, 0.0).r;
    color = vec4(lit);
}
