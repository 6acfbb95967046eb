// Merging reassociates the sum, which needs ranges if terms may cancel or weights may overflow.
// RUN(world): --only merge-taps
// FACT(world): texture image filter linear
// WAITS(world): merge-taps a range for each texture and weight
// RUN(far): --only merge-taps
// FACT(far): texture image filter linear range 0 100000
// WAITS(far): merge-taps --max-error
// RUN(unit): --only merge-taps
// FACT(unit): texture image filter linear format rgba8
// FIRES(unit): merge-taps 1
// RUN(product): --always-emit --only merge-taps -DPRODUCT
// FACT(product,bounded): texture image filter linear format rgba8
// WAITS(product): merge-taps a range for each texture and weight
// RUN(bounded): --only merge-taps -DPRODUCT
// FACT(bounded): uniform gain range 0.5 2
// FIRES(bounded): merge-taps 1
#version 330
uniform sampler2D image;
uniform vec2 gain;
in vec2 uv;
out vec4 color;
#define TAP(x, y) textureLod(image, (floor(uv * size) + vec2(x, y) + 0.5) / size, 0.0)

void main()
{
    vec2 size = vec2(textureSize(image, 0));
#ifdef PRODUCT
    color = TAP(0, 0) * gain.x / gain.y + TAP(1, 0) * gain.x / gain.y;
#else
    color = (TAP(0, 0) - TAP(0, 2)) + (TAP(1, 0) - TAP(1, 2));
#endif
}
