// Adding and then subtracting 2^23 rounds to an integer.
// RUN: --only algebra
// FIRES: algebra 0
// UNCHANGED
#version 330
in vec3 p;
out vec4 color;

void main()
{
    color = vec4((p * 8.0 + 8388608.0) - 8388608.0, 1.0);
}
