// RUN: diff --only normalize-dot
// FACT: varying toLight range -1 1
// CHECK: + return dot(normal, toLight) * inversesqrt(dot(normal, normal));
#version 330
in vec3 normal, toLight;
out vec4 color;

float diffuse(vec3 normal, vec3 toLight)
{
    return dot(normalize(normal), toLight);
}

void main()
{
    color = vec4(diffuse(toLight, normal));
}
