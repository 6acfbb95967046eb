// Near the far plane 1 - depth is exact and tiny, and the division amplifies any earlier rounding error.
// RUN: --only algebra --always-emit
// FACT: uniform depth range 0 1
// FIRES: distribute 0
#version 330
in vec4 tint;
uniform vec4 depth;
out vec4 color;

void main()
{
    color = tint / ((1.0 - depth) * 0.3 + 1e-9);
}
