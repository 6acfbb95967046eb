// A bilinear filter written by hand.
// RULES: hardware-bilinear
// CASE magnified: SCALE=0.3
// CASE cache-misses: SCALE=37.3
#pragma shaderhone texture source format rgba8 filter linear wrap repeat single-level
#pragma shaderhone uniform texel texel-size-of source
uniform sampler2D source;
uniform vec2 texel;
in vec2 uv;
out vec4 color;

#define TAP(x, y) texture(source, (floor(at) + vec2(x, y) + 0.5) * texel)

void main()
{
    vec2 at = uv * SCALE / texel - 0.5, f = fract(at);
#if REWRITTEN
    color = texture(source, (floor(at) + f + 0.5) * texel);
#else
    color = mix(mix(TAP(0, 0), TAP(1, 0), f.x), mix(TAP(0, 1), TAP(1, 1), f.x), f.y);
#endif
}
