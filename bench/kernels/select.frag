// Arithmetic that only one operand of a select uses: 4 * STEPS multiply-adds.
// RULES: branch-select
// CASE tiny-divergent: CELL=1 STEPS=1
// CASE tiny-coherent: CELL=64 STEPS=1
// CASE small-divergent: CELL=1 STEPS=3
// CASE small-coherent: CELL=64 STEPS=3
// CASE large-divergent: CELL=1 STEPS=16
// CASE large-coherent: CELL=64 STEPS=16
// CASE huge-divergent: CELL=1 STEPS=64
// CASE huge-coherent: CELL=64 STEPS=64
// CASE always-taken: CELL=64 STEPS=16 THRESHOLD=-1.0
// CASE large-blocks: CELL=8 STEPS=16
// CASE rarely-taken: CELL=16 STEPS=64 THRESHOLD=0.9
// DEFAULTS: THRESHOLD=0.5
uniform sampler2D mask;
out vec4 color;

#define STEP1 x = x * x.yzwx + 0.1;
#define STEP3 STEP1 STEP1 STEP1
#define STEP16 STEP3 STEP3 STEP3 STEP3 STEP3 STEP1
#define STEP64 STEP16 STEP16 STEP16 STEP16
#define PASTE(a, b) a##b
#define WORK(n) PASTE(STEP, n)

void main()
{
    vec4 masks = texelFetch(mask, ivec2(gl_FragCoord.xy) / CELL, 0), x = masks;
#if REWRITTEN
    color = masks;
    if (masks.x > THRESHOLD) {
        WORK(STEPS)
        color = x;
    }
#else
    WORK(STEPS)
    color = mix(masks, x, bvec4(masks.x > THRESHOLD));
#endif
}
