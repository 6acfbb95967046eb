// Both unit vectors have other uses, so the rewrite saves nothing.
// RUN: --only normalize-dot
// FIRES: normalize-dot 0
// UNCHANGED
#version 330
in vec3 p;
in vec3 q;
out vec4 color;

void main()
{
    vec3 a = normalize(p), b = normalize(q);
    color = vec4(max(a, b), dot(a, b));
}
