// RUN: --link --only affine-to-vertex
// FIRES: affine-to-vertex 0
// UNCHANGED
#version 400
in vec4 position;
out vec4 a, b, c, d, e, f, h;
noperspective out vec4 g;
flat out vec4 corner;
sample out vec4 fine;

void main()
{
    a = position, b = position * 2.0, c = position * 3.0, d = position * 4.0, e = position * 5.0;
    f = position * 6.0, g = position * 7.0, h = position * 0.5, corner = position * 0.25, fine = position * 0.125;
    gl_Position = position;
}
