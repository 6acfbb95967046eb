#version 330
precision highp float;
uniform vec4 limit;
uniform mat4 scale;
in vec4 world;
out vec4 color;

void main()
{
    color = clamp(scale * (limit - world), 0.0, 1.0);
}
