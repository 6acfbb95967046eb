// Other uses of A * B do not affect how the position is rewritten.
// RUN: --only algebra --reorder-position
// CHECK: A * (B * position)
#version 330
uniform mat4 A;
uniform mat4 B;
in vec4 position;
out vec4 color;

void main()
{
    mat4 both = A * B;
    gl_Position = both * position;
    color = max(max(both[0], both[1]), max(both[2], both[3]));
}
