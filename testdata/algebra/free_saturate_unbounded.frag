// This dot product may exceed 1.
// RUN: --only free-saturate --target rdna2
// FIRES: free-saturate 0
// UNCHANGED
#version 330
in vec3 p;
in vec3 q;
out vec4 color;

void main()
{
    color = vec4(max(dot(normalize(p), q), 0.0));
}
