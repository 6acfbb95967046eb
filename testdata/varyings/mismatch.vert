// RUN: --link
#version 300 es
in vec4 position;
out vec3 colour;
flat out float level;

void main()
{
    colour = position.xyz;
    level = position.w;
    gl_Position = position;
}
