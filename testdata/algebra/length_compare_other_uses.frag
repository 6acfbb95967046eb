// The length has another use, so the square root would remain.
// RUN: --only length-compare
// FIRES: length-compare 0
// UNCHANGED
#version 330
in vec3 p;
out vec4 color;

void main()
{
    float d = length(p);
    color = vec4(d < 1.5, d, 0.0, 1.0);
}
