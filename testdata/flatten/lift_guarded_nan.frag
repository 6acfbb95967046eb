// The arm that is not taken gives NaN. A select discards the NaN, but a multiplication by 0 would not.
// RUN: --api gl --only lift-fetch,flatten-branch
// FIRES: lift-fetch 1
// FIRES: flatten-branch 1
// PIXEL: 0.25 0.25 0.25 0.25
// UNIFORM: zero 0
#version 330
uniform sampler2D image, mask;
uniform bool enabled;
uniform int count;
in vec2 uv;
in vec4 tint;
out vec4 color;
uniform float zero;

void main()
{
    float lit = 0.25;
    if (textureLod(mask, uv, 0.0).r * zero > 0.5)
        lit = textureLod(image, uv, 0.0).r * (zero / zero);
    color = vec4(lit);
}
