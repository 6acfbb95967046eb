// Both loops are unrolled, and 25 taps become 9. Filter weights of 0.5 are exact, so no range is needed.
// RUN: --only merge-taps
// FIRES: merge-taps 1
// CHECK-COUNT: 9 texture2D(
// FACT: texture image filter linear wrap repeat single-level
// FACT: uniform size size-of image
#version 100
precision highp float;
uniform sampler2D image;
uniform vec2 size;

void main()
{
    float sum = 0.0;
    for (int y = -2; y <= 2; y++)
        for (int x = -2; x <= 2; x++)
            sum += texture2D(image, (gl_FragCoord.xy + vec2(float(x), float(y))) / size).r;
    gl_FragColor = vec4(sum / 25.0);
}
