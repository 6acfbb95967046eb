#version 300 es
precision highp float;
uniform vec3 gain;
in vec3 shade;
out vec4 color;

void main()
{
    color = vec4(shade * shade * (1.0 - shade) * sqrt(gain), 1.0);
}
