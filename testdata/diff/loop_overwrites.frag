// From the second iteration on, `v` no longer has the value that `n` was computed from.
// RUN: diff --only normalize-dot
// FACT: varying b range -1 1
// CHECK-NOT: += dot(v, b)
#version 330
in vec3 a, b;
in vec2 uv;
out vec4 color;

void main()
{
    vec3 v = a + 2.0;
    vec3 n = normalize(v);
    color = vec4(0.0);
    for (int i = 0; i < 2; i++) {
        color.x += dot(n, b);
        v = b * float(i);
        color.yzw += v;
    }
}
