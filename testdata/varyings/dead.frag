#version 330
in vec4 colour;
in vec4 history;
out vec4 result;

void main()
{
    result = vec4(colour.xz, 0.0, 1.0);
}
