// RUN: --always-emit --exact
// CHECK-NOT: pick(
#version 330
in float x;
in float y;
in float z;
uniform vec3 lights[16];
out vec4 color;

float pick(float t)
{
    if (t < 0.2)
        return 0.1;
    if (t < 0.6) {
        if (t < 0.4)
            return sin(t);
        t *= 2.0;
    }
    for (int i = 0; i < 4; i++)
        for (int j = 0; j < 3; j++)
            if (lights[i][j] > t)
                return lights[i].x;
    return t;
}

void main()
{
    color = vec4(pick(x), pick(y), pick(z), 1.0);
}
