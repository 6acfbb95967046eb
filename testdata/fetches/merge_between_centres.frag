// A 3x3 shadow filter at an arbitrary position between texels needs four fetches.
// RUN: --api gl --only merge-taps
// FIRES: merge-taps 1
// CHECK-COUNT: 4 texture(
// FACT: texture image filter linear wrap clamp single-level
// FACT: uniform texel texel-size-of image
#version 400
uniform sampler2DShadow image;
uniform vec2 texel;
in vec2 uv;
out vec4 color;

void main()
{
    float lit = 0.0;
    for (int y = -1; y <= 1; y++)
        for (int x = -1; x <= 1; x++)
            lit += texture(image, vec3(uv + vec2(x, y) * texel, 0.5));
    color = vec4(lit / 9.0);
}
