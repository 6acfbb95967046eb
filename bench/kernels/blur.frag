// A box blur of TAPS texels, on their centres or anywhere between them.
// RULES: merge-taps
// CASE three: TAPS=3
// CASE five: TAPS=5
// CASE seventeen: TAPS=17
// CASE cache-misses: TAPS=9 STRIDE=37.0
// CASE arithmetic-bound: TAPS=5 WORK=64
// CASE between-three: TAPS=3 CENTRED=0
// CASE between-nine: TAPS=9 CENTRED=0
// CASE between-arithmetic-bound: TAPS=3 CENTRED=0 WORK=64
// CASE thirty-one: TAPS=31
// CASE between-five: TAPS=5 CENTRED=0
// DEFAULTS: STRIDE=1.0 WORK=0 CENTRED=1
#pragma shaderhone texture source format rgba8 filter linear wrap repeat single-level
#pragma shaderhone uniform texel texel-size-of source
uniform sampler2D source;
uniform vec2 texel;
in vec2 uv;
out vec4 color;

#define TAP(x) texture(source, at + vec2(x, 0.0) * texel)

void main()
{
    vec2 at = CENTRED == 1 ? gl_FragCoord.xy * STRIDE * texel : uv * 0.9;
    color = vec4(0.0);
#if !REWRITTEN
    for (int i = 0; i < TAPS; i++)
        color += TAP(float(i));
#elif CENTRED
    for (int i = 0; i < TAPS - 1; i += 2)
        color += 2.0 * TAP(float(i) + 0.5);
    color += TAP(float(TAPS - 1));
#else
    float f = fract(at.x / texel.x - 0.5);
    color += (2.0 - f) * TAP(1.0 / (2.0 - f) - f);
    for (int i = 2; i < TAPS - 1; i += 2)
        color += 2.0 * TAP(float(i) + 0.5 - f);
    color += (1.0 + f) * TAP(float(TAPS - 1) + f / (1.0 + f) - f);
#endif
    color /= float(TAPS);
    for (int i = 0; i < WORK; i++)
        color = color * color.yzwx + 0.1;
}
