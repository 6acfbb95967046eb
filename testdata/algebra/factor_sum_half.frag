// Two bright texels overflow fp16 if they are added before they are scaled.
// RUN(bright): --only factor-sum --always-emit -DIMAGE=bright
// RUN(bounded): --only factor-sum --always-emit -DIMAGE=bounded
// FACT: texture bounded format rgba8
// FIRES(bright): factor-sum 0
// FIRES(bounded): factor-sum 1
#version 300 es
precision mediump float;
uniform mediump sampler2D bright, bounded;
in highp vec2 uv;
in vec4 weight;
out vec4 color;

void main()
{
    vec4 gain = clamp(weight, 0.0, 1.0);
    vec4 left = abs(texture(IMAGE, uv)), right = abs(texture(IMAGE, uv.yx));
    color = left.x * gain + right.x * gain + left.y * gain;
}
