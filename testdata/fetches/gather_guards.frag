// The taps of each texture violate one precondition, after which the texture is named.
// RUN: --api gl --only gather --always-emit
// FIRES: gather 0
// FACT: texture * filter nearest
// FACT: texture unsized in-bounds
#version 400
uniform sampler2D level, apart, channels, unsized;
uniform vec2 texel;
in vec2 uv;
out vec4 color;
#define FOUR(TAP) vec4(TAP(0, 0), TAP(1, 0), TAP(0, 1), TAP(1, 1))
#define LEVEL(x, y) textureLodOffset(level, uv, 1.0, ivec2(x, y)).r
#define APART(x, y) textureLodOffset(apart, uv, 0.0, 2 * ivec2(x, y)).r
#define CHANNELS(x, y) length(textureLodOffset(channels, uv, 0.0, ivec2(x, y)))
// Querying the texture size would cost more than one gather saves.
#define UNSIZED(x, y) texelFetch(unsized, (ivec2(gl_FragCoord.xy) & 1) + ivec2(x, y), 0).r

void main()
{
    color = FOUR(LEVEL) * FOUR(APART) * FOUR(CHANNELS) * FOUR(UNSIZED);
}
