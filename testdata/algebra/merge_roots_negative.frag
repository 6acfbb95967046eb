// The radicands may be negative, or their product too large.
// RUN: --only merge-roots
// FIRES: merge-roots 0
// UNCHANGED
#version 330
in float x;
in float y;
out vec4 color;

void main()
{
    color = vec4(sqrt(x) * sqrt(y));
}
