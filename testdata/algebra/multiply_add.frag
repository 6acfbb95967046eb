// RUN: --only multiply-add
// FACT: varying * range 0 inf
// FACT: uniform * range 0 inf
// FIRES: multiply-add 1
#version 330
in vec3 p;
in vec3 q;
in vec3 r;
uniform vec3 tint;
uniform vec3 shade;
out vec4 color;

void main()
{
    color = vec4(p * q + r * tint + shade, 1.0);
}
