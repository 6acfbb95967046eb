// An invariant position is not rewritten, even with --reorder-position.
// RUN: --only algebra --reorder-position
// FIRES: algebra 0
// UNCHANGED
#version 330
uniform mat4 A;
uniform mat4 B;
in vec4 position;

invariant gl_Position;

void main()
{
    gl_Position = A * B * position;
}
