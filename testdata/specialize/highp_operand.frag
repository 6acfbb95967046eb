// Only the highp uniform makes the product highp, and a literal in its place would have no precision.
// RUN: --only specialize
// FACT: uniform gain constant 400
// FIRES: constant-uniform 1
#version 300 es
precision mediump float;
uniform highp float gain;
in vec2 uv;
out vec4 colour;

void main()
{
    vec2 t = 1.25 + 0.25 * sin(5.0 * uv);
    colour = vec4(0.3 * (log2((t.x * gain) * (t.y * gain)) - 16.5));
}
