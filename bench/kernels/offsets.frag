// The maximum of nine texels in a row, or in a square.
// RULES: texel-offset
// CASE row: SQUARE=0
// CASE square: SQUARE=1
#pragma shaderhone texture source filter linear single-level
#pragma shaderhone uniform texel texel-size-of source
uniform sampler2D source;
uniform vec2 texel;
in vec2 uv;
out vec4 color;

#define OFFSET(i) (SQUARE == 1 ? ivec2(i % 3 - 1, i / 3 - 1) : ivec2(i - 4, 0))
#if REWRITTEN
#define TAP(i) textureOffset(source, uv, OFFSET(i))
#else
#define TAP(i) texture(source, uv + vec2(OFFSET(i)) * texel)
#endif

void main()
{
    color = max(max(max(TAP(0), TAP(1)), max(TAP(2), TAP(3))), max(max(TAP(4), TAP(5)), max(TAP(6), max(TAP(7), TAP(8)))));
}
