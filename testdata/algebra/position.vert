// Arithmetic that feeds the position is rewritten only with --reorder-position.
// RUN(kept): --only algebra
// UNCHANGED(kept)
// RUN(free): --only algebra --reorder-position
// CHECK(free): A * (B * position)
#version 330
uniform mat4 A;
uniform mat4 B;
in vec4 position;

void main()
{
    gl_Position = A * B * position;
}
