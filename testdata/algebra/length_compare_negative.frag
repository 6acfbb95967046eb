// With a negative bound, the comparison must stay false for every length.
// RUN: --only length-compare --target apple
// FIRES: length-compare 1
// UNIFORM: k -3
// PIXEL: 0 0 0 0
#version 330
in vec3 p;
uniform float k;
out vec4 color;

void main()
{
    color = vec4(length(p) < k);
}
