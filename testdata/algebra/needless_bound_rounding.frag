// The dot product of unit vectors may round to more than 1.
// RUN: --only needless-bound
// FIRES: needless-bound 0
// UNCHANGED
#version 330
in vec3 p;
in vec3 q;
out vec4 color;

void main()
{
    color = vec4(acos(clamp(dot(normalize(p), normalize(q)), -1.0, 1.0)));
}
