// The maximum of SIDE x SIDE texels of one channel, or of all four.
// RULES: gather
// CASE four: SIDE=2
// CASE sixteen: SIDE=4
// CASE thirty-six: SIDE=6
// CASE cache-misses: SIDE=4 STRIDE=37
// CASE arithmetic-bound: SIDE=2 WORK=64
// CASE all-channels: SIDE=4 CHANNELS=4
// CASE sixty-four: SIDE=8
// CASE four-all-channels: SIDE=2 CHANNELS=4
// DEFAULTS: STRIDE=1 WORK=0 CHANNELS=1
#pragma shaderhone texture source in-bounds
uniform sampler2D source;
out vec4 color;

#define LARGEST(v) max(max(v.x, v.y), max(v.z, v.w))

void main()
{
    ivec2 at = ivec2(gl_FragCoord.xy) * STRIDE & 1023;
    color = vec4(0.0);
#if REWRITTEN
    vec2 texel = 1.0 / vec2(textureSize(source, 0));
    for (int y = 0; y < SIDE; y += 2) {
        for (int x = 0; x < SIDE; x += 2) {
            vec2 corner = (vec2(at) + vec2(x + 1, y + 1)) * texel;
            vec4 r = textureGather(source, corner, 0);
            color.r = max(color.r, LARGEST(r));
#if CHANNELS > 1
            vec4 g = textureGather(source, corner, 1), b = textureGather(source, corner, 2), a = textureGather(source, corner, 3);
            color.gba = max(color.gba, vec3(LARGEST(g), LARGEST(b), LARGEST(a)));
#endif
        }
    }
#else
    for (int y = 0; y < SIDE; y++) {
        for (int x = 0; x < SIDE; x++) {
#if CHANNELS > 1
            color = max(color, texelFetch(source, at + ivec2(x, y), 0));
#else
            color.r = max(color.r, texelFetch(source, at + ivec2(x, y), 0).r);
#endif
        }
    }
#endif
    for (int i = 0; i < WORK; i++)
        color = color * color.yzwx + 0.1;
}
