// max turns the NaN of a negative x into 0.
// RUN: --only needless-bound
// FIRES: needless-bound 0
// UNCHANGED
#version 330
in float x;
out vec4 color;

void main()
{
    color = vec4(max(sqrt(x), 0.0));
}
