// RUN: --only algebra
// FIRES: share-product
#version 330
in vec3 p;
in vec3 q;
in vec3 r;
uniform vec3 tint;
uniform vec3 shade;
out vec4 color;

void main()
{
    vec3 a = q + vec3(0.1, 0.2, 0.3) * tint * p;
    vec3 b = r + vec3(0.4, 0.5, 0.6) * tint * p;
    vec3 c = shade + vec3(0.7, 0.8, 0.9) * tint * p;
    color = vec4(max(a, min(b, c)), 1.0);
}
