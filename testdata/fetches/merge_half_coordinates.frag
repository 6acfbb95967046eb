#version 300 es
// At mediump, each tap misses its texel center by a different rounding error.
// RUN(half): --only merge-taps -D COORDINATES=mediump
// WAITS(half): merge-taps full precision in the coordinates of image
// UNCHANGED(half)
// RUN(full): --only merge-taps -D COORDINATES=highp
// FIRES(full): merge-taps 1
// FACT: texture image size 800 600 format rgba8 filter linear wrap clamp single-level centred
precision mediump float;
uniform sampler2D image;
in COORDINATES vec2 uv;
out vec4 color;

void main()
{
    color = 0.25 * texture(image, uv - vec2(0.00125, 0.0)) + 0.5 * texture(image, uv) +
            0.25 * texture(image, uv + vec2(0.00125, 0.0));
}
