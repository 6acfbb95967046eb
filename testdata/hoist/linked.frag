#version 300 es
precision highp float;
uniform vec3 sun;
in vec3 normal;
in float lit;
out vec4 color;

void main()
{
    color = vec4(normal * normalize(sun), lit);
}
