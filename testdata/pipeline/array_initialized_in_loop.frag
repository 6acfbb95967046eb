// Each iteration writes the elements that it reads, so Mesa draws the input as WebGL does.
// RUN:
// FIRES: normalize-dot
#version 300 es
precision highp float;
uniform int trips, chosen;
in vec3 normal, light;
out vec4 color;

void main()
{
    color = vec4(dot(normalize(normal), normalize(light)));
    float outside[4];
    outside[0] = light.x;
    for (int i = 0; i < (trips & 3); i++) {
        float whole[2] = float[2](normal.x, float(i));
        color.x += whole[chosen & 1];

        vec2 parts[2];
        parts[0] = normal.xy;
        parts[1].x = normal.z;
        parts[1].y = float(i);
        color.xy += parts[chosen & 1];

        float swept[4];
        swept[0] = light.y;
        for (int j = 1; j < 4; j++)
            swept[j] = normal.y * float(i + j);
        color.z += swept[chosen & 3];

        float same[4];
        same[i] = normal.z;
        color.w += same[i];

        outside[i + 1] = outside[i] * 0.5;
        color.w += outside[i];
    }
}
