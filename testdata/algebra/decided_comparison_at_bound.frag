// The clamped value can equal the bound, so the comparison is not constant.
// RUN: --only decided-comparison
// FIRES: decided-comparison 0
// UNCHANGED
#version 330
in vec3 p;
in float x;
in vec2 uv;
uniform sampler2D image;
out vec4 color;

void main()
{
    color = vec4(p, 1.0);
    if (clamp(x, 0.0, 1.0) >= 1.0)
        color = texture(image, uv);
}
