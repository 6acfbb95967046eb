#version 330
// RUN: --always-emit --only specialize
// CHECK: switch (
in vec2 uv;
out vec4 color;

void main()
{
    vec3 sum = vec3(0.0);
    float x = uv.x;
    int n = 0;
    do {
        switch (int(x * 9.0) & 3) {
        case 0: sum.x += 0.1;
        case 1: sum.y += 0.1; break;
        case 2: x += 0.13; continue;
        default: sum.z += 0.1;
        }
        x = fract(x + uv.y);
    } while (++n < 5);
    while (sum.x < sum.y)
        sum.x += 0.25;
    color = vec4(sum, 1.0);
}
