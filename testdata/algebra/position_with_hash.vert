// The hash keeps its input as written, and the position is reordered as it would be without the hash.
// RUN: --only algebra --reorder-position
// CHECK: (B * C) * position
// CHECK: A * (B * (C * position))
#version 330
uniform mat4 A, B, C;
in vec4 position;
out vec4 color;

void main()
{
    vec4 view = B * C * position;
    color = fract(view * 4096.0);
    gl_Position = A * view;
}
