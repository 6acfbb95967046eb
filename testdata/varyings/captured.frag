#version 440
in vec2 uv;
in vec2 steady;
out vec4 result;

void main()
{
    result = vec4(uv, steady);
}
