#version 330
// RUN: --always-emit --only specialize
// PIXEL: 0.2 0.3 0.1 0.4
// UNIFORM: count 4
uniform int count;
out vec4 color;

void main()
{
    float a = 0.1, b = 0.2, c = 0.3;
    int i = 0;
    for (; i < count; i++) {
        float t = a;
        a = b;
        b = c;
        c = t;
    }
    color = vec4(a, b, c, float(i) * 0.1);
}
