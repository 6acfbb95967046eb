// The fetch is speculated, and the discard stays in its branch.
// RUN: --api gl --only lift-fetch,flatten-branch
// FIRES: lift-fetch 1
// FIRES: flatten-branch 0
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
    if (lit > 0.5) {
        lit = textureLod(image, uv, 0.0).r;
        if (lit > 0.6)
            discard;
    }
    color = vec4(lit);
}
