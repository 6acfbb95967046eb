#version 330
in float seed, glow;
out vec4 color;

void main()
{
    color = vec4(fract(seed * 43758.5), glow, 0.0, 1.0);
}
