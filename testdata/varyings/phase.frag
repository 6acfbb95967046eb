#version 330
precision highp float;
uniform mat4 waves;
uniform float time;
in vec4 world;
out vec4 color;

void main()
{
    color = sin(waves * world + time);
}
