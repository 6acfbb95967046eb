// RUN: --always-emit --exact
// CHECK: for
#version 330
in float x;
in float y;
out vec4 color;

void main()
{
    float a = x, b = y;
    int i = 0;
    do {
        float t = a;
        a = b;
        if (t > 0.7)
            continue;
        b = t * 1.1;
    } while (++i < 5);
    color = vec4(a, b, 0.0, 1.0);
}
