// UNCHANGED
#version 330
out vec4 result;

void main()
{
    result = gl_FragCoord * 0.01;
}
