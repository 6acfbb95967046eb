#version 330
#include "include/lighting.glsl"

uniform vec3 lightPositions[4];
uniform vec3 lightColours[4];
in vec3 position;
in vec3 normal;
out vec4 colour;

void main()
{
    vec3 light = vec3(0.0);
    for (int i = 0; i < 4; i++)
        light += lightColours[i] * diffuse(normal, lightPositions[i] - position);
    colour = vec4(light, 1.0);
}
