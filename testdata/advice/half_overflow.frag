// A squared distance in pixels overflows fp16; with QUIET it is highp.
// RUN(fires): check -DQUIET=0
// RUN(quiet): check -DQUIET=1
// FIRES(fires): half-overflow 1
// FIRES(quiet): half-overflow 0
#version 300 es
precision mediump float;
#if QUIET
uniform highp vec2 centre;
#define PIXEL highp
#else
uniform vec2 centre;
#define PIXEL mediump
#endif
out vec4 color;

void main()
{
    PIXEL vec2 pixel = gl_FragCoord.xy;
    color = vec4(length(pixel - centre) * 0.001);
}
