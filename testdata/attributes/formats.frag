#version 330
in vec3 facing, bright;
in vec4 moved, raised;
layout(location = 0) out vec4 results[4];

void main()
{
    results[0] = vec4(facing, 1.0);
    results[1] = vec4(bright, 1.0);
    results[2] = moved;
    results[3] = raised * 0.5;
}
