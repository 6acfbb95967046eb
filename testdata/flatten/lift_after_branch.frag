// An unconditional fetch after the branch is hoisted above it.
// RUN: --api gl --only lift-fetch,flatten-branch
// FIRES: lift-fetch 1
// CHECK: textureLod(image
// CHECK: if (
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
        lit = textureLod(mask, vec2(lit), 0.0).r;
    lit += textureLod(image, uv, 0.0).r;
    color = vec4(lit);
}
