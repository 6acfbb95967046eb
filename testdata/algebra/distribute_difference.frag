// Distributing k would round p * k and tint * k before they cancel.
// RUN: --only algebra --host --api gl --always-emit
// FIRES: distribute 0
// CHECK: p - tint
#version 330
in vec3 p;
uniform vec3 tint;
uniform vec3 shade;
uniform float k;
out vec4 color;

void main()
{
    color = vec4((p - tint) * k + shade, 1.0);
}
