// Drivers compute pow(x, 2.0) as x * x, so a negative base gives a finite result.
// RUN: --only nested-power
// FIRES: nested-power 0
// UNCHANGED
#version 330
in float x;
out vec4 color;

void main()
{
    color = vec4(pow(pow(x, 2.0), 0.3));
}
