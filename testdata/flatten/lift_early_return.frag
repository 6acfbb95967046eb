// RUN: --api gl --only lift-fetch,flatten-branch
// FIRES: lift-fetch 1
// FIRES: flatten-branch 1
#version 330
uniform sampler2D image, mask;
uniform bool enabled;
uniform int count;
in vec2 uv;
in vec4 tint;
out vec4 color;

float lit()
{
    if (textureLod(mask, uv, 0.0).r < 0.5)
        return 0.25;
    return textureLod(image, uv, 0.0).r;
}

void main()
{
    color = vec4(lit());
}
