#version 330
in float seed;
out vec4 result;

void main()
{
    result = vec4(fract(sin(seed * 12.9898) * 43758.5));
}
