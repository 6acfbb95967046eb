#version 420
// RUN: --always-emit --only specialize
// So many constructs are written in several parts, which share temporaries, variables and tables.
// CHECK: const float table[3] =
// CHECK-COUNT: 1 void
uniform int count;
in vec2 uv;
out vec4 color;

const float weights[3] = float[](0.25, 0.5, 0.125);

#define STEP(k) \
    if (x > early) x = x * weights[count & 1] + scratch[count & 1]; \
    for (i = 0; i < 2 && x < k; i++) scratch[i] = x * 0.5; \
    if (x < 0.4) unset = x * k; \
    x += float(i) * 0.01 + (x < 0.4 ? unset * 0.01 : 0.0);
#define FOUR(k) STEP(k) STEP(k * 0.9) STEP(k * 0.8) STEP(k * 0.7)
#define SIXTEEN(k) FOUR(k) FOUR(k * 1.1) FOUR(k * 1.2) FOUR(k * 1.3)

void main()
{
    float early = uv.x * uv.y, x = uv.x, unset, scratch[2] = float[](0.1, 0.2);
    int i;
    SIXTEEN(0.5) SIXTEEN(0.6) SIXTEEN(0.7)
    color = vec4(x, early, scratch[0], 1.0);
}
