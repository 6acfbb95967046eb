// RUN: --always-emit --exact
// CHECK: lights[
#version 330
uniform vec3 lights[16];
out vec4 color;

vec3 at(vec3 all[16], int index)
{
    return all[index];
}

void main()
{
    float weights[3];
    weights[0] = 0.2;
    weights[1] = 0.5;
    weights[2] = 0.3;
    vec3 sum = vec3(0.0);
    for (int i = 0; i < 3; i++)
        sum += weights[i] * at(lights, i);
    color = vec4(sum, 1.0);
}
