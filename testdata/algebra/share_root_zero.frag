// The length of a zero vector stays zero.
// RUN: --only share-root --target ampere
// FACT: varying p range -9 9
// UNIFORM: k 0
// FIRES: share-root
// PIXEL: 0 0 0 0
#version 330
in vec3 p;
uniform float k;
out vec4 color;

void main()
{
    vec3 v = p * clamp(k, 0.0, 1.0);
    float size = length(v);
    color = vec4(size > 0.0 ? normalize(v) : vec3(0.0), size);
}
