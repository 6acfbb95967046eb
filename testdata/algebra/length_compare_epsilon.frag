// A length of 0 must stay below an epsilon whose square underflows to 0.
// RUN: --only length-compare --target apple
// UNIFORM: scale 0
// UNIFORM: epsilon 1e-30
// FIRES: length-compare 1
// PIXEL: 1 0 1 0
#version 330
in vec3 p;
uniform float scale, epsilon;
out vec4 color;

void main()
{
    color = vec4(length(p * scale) < epsilon, length(p.yx * scale) <= -epsilon, 1.0, 0.0);
}
