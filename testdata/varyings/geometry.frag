#version 330
uniform vec4 weights;
in vec4 shade;
out vec4 result;

void main()
{
    result = vec4(dot(shade, weights));
}
