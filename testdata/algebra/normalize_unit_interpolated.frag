// A sum of unit vectors is not a unit vector.
// RUN: --only normalize-unit
// FIRES: normalize-unit 0
// UNCHANGED
#version 330
in vec3 p;
in vec3 q;
out vec4 color;

void main()
{
    color = vec4(normalize(normalize(p) + normalize(q)), 1.0);
}
