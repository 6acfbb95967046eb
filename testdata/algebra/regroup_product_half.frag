#version 300 es
precision mediump float;
// At mediump, k * m could overflow.
// RUN: --only regroup-product
// FIRES: regroup-product 0
// UNCHANGED
in vec3 p;
uniform float k;
uniform float m;
out vec4 color;

void main()
{
    color = vec4(p * k * m, 1.0);
}
