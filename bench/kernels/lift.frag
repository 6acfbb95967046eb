// Texture fetches inside branches on a mask. The mask is constant over squares of CELL by CELL pixels.
// RULES: lift-fetch,flatten-branch
// CASE divergent: CELL=1 BRANCHES=1
// CASE coherent: CELL=64 BRANCHES=1
// CASE divergent-three: CELL=1 BRANCHES=3
// CASE coherent-three: CELL=64 BRANCHES=3
// CASE rarely-taken: CELL=64 BRANCHES=3 THRESHOLD=0.9
// CASE divergent-wide: CELL=1 BRANCHES=1 TAPS=4
// CASE coherent-wide: CELL=64 BRANCHES=1 TAPS=4
// CASE dependent: CELL=1 BRANCHES=3 DEPENDENT=1
// CASE cache-misses: CELL=1 BRANCHES=3 SCATTER=37.0
// CASE arithmetic-bound: CELL=8 BRANCHES=3 WORK=64
// CASE many-registers: CELL=8 BRANCHES=3 HELD=16
// CASE blocks: CELL=8 BRANCHES=1
// CASE usually-taken: CELL=16 BRANCHES=1 THRESHOLD=0.1
// CASE blocks-three-wide: CELL=8 BRANCHES=3 TAPS=4
// CASE one-cache-misses: CELL=4 BRANCHES=1 SCATTER=37.0
// DEFAULTS: THRESHOLD=0.5 TAPS=1 DEPENDENT=0 SCATTER=1.0 WORK=0 HELD=0
uniform sampler2D mask, layer;
in vec2 uv;
out vec4 color;

vec4 shade(int branch, vec4 masks)
{
    vec2 at = uv * SCATTER + 0.11 * float(branch);
#if DEPENDENT
    at += 0.01 * masks.xy;
#endif
    vec4 sum = textureLod(layer, at, 0.0);
#if TAPS > 1
    sum += textureLod(layer, at + 0.01, 0.0) + textureLod(layer, at + 0.02, 0.0) + textureLod(layer, at + 0.03, 0.0);
#endif
    return sum;
}

#if REWRITTEN
#define BRANCH(i) { vec4 early = shade(i, masks); color = masks[i] > THRESHOLD ? color * early + 0.1 : color; }
#else
#define BRANCH(i) if (masks[i] > THRESHOLD) color = color * shade(i, masks) + 0.1;
#endif

void main()
{
    vec4 masks = texelFetch(mask, ivec2(gl_FragCoord.xy) / CELL, 0);
#if HELD
    vec4 held[HELD];
    for (int i = 0; i < HELD; i++)
        held[i] = textureLod(mask, uv + 0.003 * float(i), 0.0);
    for (int i = 0; i < HELD; i++)
        masks += 0.001 * held[i];
#endif
    color = masks;
    BRANCH(0)
#if BRANCHES > 1
    BRANCH(1)
    BRANCH(2)
#endif
#if HELD
    for (int i = 0; i < HELD; i++)
        color = color * held[i] + 0.1;
#endif
    for (int i = 0; i < WORK; i++)
        color = color * color.yzwx + 0.1;
}
