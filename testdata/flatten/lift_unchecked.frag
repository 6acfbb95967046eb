// The branch may guard against an out-of-bounds texelFetch.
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
        lit = texelFetch(image, ivec2(gl_FragCoord.xy), 0).r;
    color = vec4(lit);
}
