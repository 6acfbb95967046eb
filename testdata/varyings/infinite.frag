#version 330
uniform vec4 plane;
uniform float width;
in vec4 world;
out vec4 result;

void main()
{
    // If width is 0 the quotient is infinite, and interpolating an infinity gives NaN.
    result = vec4(clamp(dot(world, plane) / width, 0.0, 1.0));
}
